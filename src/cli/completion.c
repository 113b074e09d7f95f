/* Writes bash's completion from the tables of commands and options. The build installs it. */
#include "cli/table.h"
#include "lessons/lesson.h"

static void print_names(NameOf name_of, FILE *out) {
    for (size_t i = 0; name_of(i); i++) {
        if (*name_of(i) != '(')
            fprintf(out, " %s", name_of(i));
    }
}

/* What may follow an option that takes a value. With no words, bash offers files. */
static void print_values(FILE *out) {
    fputs("    case $previous in\n", out);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const Option option = option_at(id);
        if (!option.value)
            continue;
        fprintf(out, option.letter ? "    --%s | -%c) words='" : "    --%s) words='", option.name,
                option.letter);
        if (option.names)
            print_names(option.names, out);
        for (size_t i = 0; id == OPTION_VARY && variable_name(i); i++)
            fprintf(out, " %s=", variable_name(i));
        fprintf(out, "%s'%s ;;\n", option.zero ? option.zero : "",
                id == OPTION_OUTPUT ? ""
                : id == OPTION_VARY ? "; compopt -o nospace 2>/dev/null"
                                    : "; compopt +o default 2>/dev/null");
    }
}

static void print_words(Command command, FILE *out) {
    fprintf(out, "        %s) flags='", command == COMMAND_SHOW ? "*" : commands[command].name);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const Option option = option_at(id);
        if (option.help && (unsigned)option.commands >> command & 1 &&
            !(command == COMMAND_WATCH && option.of_workload))
            fprintf(out, " --%s", option.name);
    }
    fputs("' words='", out);
    if (command == COMMAND_SHOW)
        print_names(command_name, out);
    if (command == COMMAND_LESSON)
        print_names(lesson_name, out);
    else if (FOR_RUNS >> command & 1 && command != COMMAND_WATCH)
        print_names(workload_name, out);
    fputs("' ;;\n", out);
}

void print_completion(FILE *out) {
    fputs("# Made by wsviz from its own tables.\n"
          "_wsviz() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words "
          "flags\n"
          "    COMPREPLY=()\n"
          "    [[ $previous != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- \"$word\")\n"
          "    [[ \" ${COMP_WORDS[*]:0:COMP_CWORD} \" != *' -- '* ]] || return 0\n"
          "    [[ $word != = ]] || word=\n"
          "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n",
          out);
    print_values(out);
    fputs("    *)\n        case ${COMP_WORDS[1]} in\n", out);
    for (Command command = COMMAND_RUN; commands[command].usage; command++)
        print_words(command, out);
    print_words(COMMAND_SHOW, out);
    fputs("        esac\n"
          "        [[ $word != -* ]] || words=$flags ;;\n"
          "    esac\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
          "}\n"
          "complete -o default -F _wsviz wsviz\n",
          out);
}
