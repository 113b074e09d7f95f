#include "cli/options.h"

#include "base/platform.h"
#include "cli/table.h"
#include "lessons/lesson.h"

#include <string.h>
#include <strings.h>

/* Finds the option that an argument names, and any value that is part of the argument. */
static bool find_option(const char *argument, OptionId *id, const char **value, Problem *problem) {
    const bool is_long = argument[1] == '-';
    const char *name = argument + 1 + is_long;
    const Phrase typed = phrase("%.*s", (int)strcspn(name, "="), name);
    const char *equals = strchr(name, '=');
    *value = equals ? equals + 1 : NULL;
    *id = option_named(typed.text);
    for (OptionId other = 0; !is_long && *id == OPTION_COUNT && other < OPTION_COUNT; other++) {
        if (option_at(other).letter == *name && (option_at(other).value || !name[1])) {
            *id = other;
            *value = name[1] ? name + 1 + (name[1] == '=') : NULL;
        }
    }
    if (*id < OPTION_COUNT)
        return true;
    const char *near = nearest_name(typed.text, option_name);
    return near ? complain(problem, "there is no option %.60s; did you mean --%s?", argument, near)
                : complain(problem, "there is no option %.60s; wsviz --help lists them", argument);
}

/* Suggests the nearest of `names`, or else of `others`, or else lists `names`. */
static bool refuse_word(const char *what, const char *word, NameOf names, NameOf others,
                        Problem *problem) {
    const char *near = nearest_name(word, names);
    near = near || !others ? near : nearest_name(word, others);
    return near ? complain(problem, "there is no %s '%.60s'; did you mean %s?", what, word, near)
                : complain(problem, "there is no %s '%.60s'; try %s", what, word,
                           list_names(names).text);
}

static bool take_word(Request *request, const char *word, Problem *problem) {
    const int command = find_name(word, command_name);
    const int workload = find_name(word, workload_name);
    if (FOR_FILES >> request->command & 1) {
        if (request->file)
            return complain(problem, "'%.60s' is one file too many", word);
        request->file = word;
    } else if (request->command == COMMAND_LESSON) {
        if (request->lesson >= 0)
            return complain(problem, "'%.60s' is one word too many", word);
        request->lesson = find_name(word, lesson_name);
        return request->lesson >= 0 || refuse_word("lesson", word, lesson_name, NULL, problem);
    } else if (strcasecmp(word, "help") == 0) {
        request->given[OPTION_HELP] = true;
    } else if (command >= 0 && request->command == COMMAND_SHOW) {
        request->command = (Command)(command + 1);
    } else if (workload >= 0 && !request->workload) {
        request->workload = workloads[workload];
    } else if (command >= 0 || workload >= 0 || request->workload) {
        return complain(problem, "'%.60s' is one word too many", word);
    } else if (strchr(word, '/') && !strstr(word, ".wst")) {
        return complain(problem, "to run your own program, put -- before it: wsviz %s -- %.100s",
                        request->command == COMMAND_RUN ? "run" : "watch", word);
    } else if (strstr(word, ".wst")) {
        return complain(problem, "to replay a recording, use: wsviz open %s", word);
    } else {
        return refuse_word("workload or command", word, workload_name, command_name, problem);
    }
    return true;
}

static bool scan(Request *request, char *const *arguments, Problem *problem) {
    while (*arguments) {
        const char *argument = *arguments++;
        const bool ends_options = strcmp(argument, "--") == 0;
        if (ends_options && FOR_FILES >> request->command & 1)
            return !*arguments || (take_word(request, *arguments, problem) &&
                                   scan(request, arguments + 1, problem));
        if (ends_options || (request->command == COMMAND_WATCH && argument[0] != '-')) {
            request->program = arguments - !ends_options;
            return true;
        }
        if (argument[0] != '-' || !argument[1]) {
            if (!take_word(request, argument, problem))
                return false;
            continue;
        }
        const char *value = NULL;
        OptionId id = OPTION_COUNT;
        if (!find_option(argument, &id, &value, problem))
            return false;
        const Option option = option_at(id);
        if (value && !option.value)
            return complain(problem, "--%s takes no value", option.name);
        if (!value && option.value && (!*arguments || strncmp(*arguments, "--", 2) == 0))
            return complain(problem, "--%s needs a value", option.name);
        if (id == OPTION_VARY && request->given[id])
            return complain(problem, "only one option can vary at a time");
        request->texts[id] = value || !option.value ? value : *arguments++;
        request->given[id] = true;
    }
    return true;
}

void request_choose(Request *request, const Workload *workload) {
    request->workload = workload;
    request->values[OPTION_SIZE] = workload->default_size;
    request->values[OPTION_THRESHOLD] = workload->default_threshold;
    for (OptionId id = OPTION_OWN; option_at(id).own; id++)
        request->values[id] = option_at(id).own->preset;
    request->has_list = false;
}

static bool check_program(const Request *request, Problem *problem) {
    const Command command = request->command;
    if (!request->program || !*request->program)
        return complain(problem, "name a program to run: wsviz %s -- PROGRAM [ARG...]",
                        command == COMMAND_RUN ? "run" : "watch");
    if (command != COMMAND_SHOW && command != COMMAND_WATCH && command != COMMAND_RUN)
        return complain(problem, "a program goes only with watch and run");
    if (request->workload)
        return complain(problem, "choose either the workload %s or a program",
                        request->workload->name);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (request->given[id] && (option_at(id).of_workload || id == OPTION_SCHEDULER))
            return complain(problem, "--%s does not go with a program, which chooses its own",
                            option_at(id).name);
    }
    return true;
}

/* What is missing, and what does not go together. */
static bool check_whole(const Request *request, Problem *problem) {
    const bool *given = request->given;
    const char *name = commands[request->command].name;
    if (given[OPTION_HELP] || given[OPTION_VERSION])
        return true;
    if ((request->program || request->command == COMMAND_WATCH) && !check_program(request, problem))
        return false;
    if (FOR_FILES >> request->command & 1 && (!request->file || request->workload))
        return complain(problem, "%s needs a recording, and no workload: wsviz %s FILE", name,
                        name);
    if (request->command == COMMAND_LESSON && request->workload)
        return complain(problem, "a lesson has its own workload");
    if (request->command == COMMAND_COMPARE && !given[OPTION_VARY])
        return complain(problem, "compare needs --vary, such as --vary workers=1,2,4");
    if (given[OPTION_CSV] && given[OPTION_JSON])
        return complain(problem, "choose one of --csv and --json");
    if (request->command == COMMAND_EXPORT && !given[OPTION_FORMAT])
        return complain(problem, "export needs --format csv or --format perfetto");
    return !(given[OPTION_OUTPUT] && given[OPTION_NO_TRACE]) ||
           complain(problem, "--no-trace leaves nothing for --output to record");
}

unsigned default_workers(Clock clock) {
    const unsigned workers = clock == CLOCK_PACED ? PACED_WORKERS : platform_cpus();
    return workers < MAX_WORKERS ? workers : MAX_WORKERS;
}

static bool read_steer(Request *request, Problem *problem) {
    if (request->values[OPTION_CLOCK] != CLOCK_PACED || request->given[OPTION_NO_TRACE])
        return complain(problem, "--steer needs --clock paced, and a run that is traced");
    return read_steering(request->texts[OPTION_STEER],
                         request->program ? MAX_WORKERS : (unsigned)request->values[OPTION_WORKERS],
                         &request->steering, problem);
}

bool request_parse(Request *request, char *const *arguments, Problem *problem) {
    *request = (Request){.command = COMMAND_SHOW, .lesson = -1, .columns = 80, .rows = 24};
    if (!scan(request, arguments, problem) || !check_whole(request, problem))
        return false;
    request_choose(request, request->workload ? request->workload : workloads[0]);
    request->values[OPTION_CLOCK] =
        request->command == COMMAND_RUN || request->program ? CLOCK_REAL : CLOCK_PACED;
    request->values[OPTION_SEED] = 1;

    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (request->given[id] && !((unsigned)option_at(id).commands >> request->command & 1))
            return complain(problem, "--%s does not go with %s", option_at(id).name,
                            request->command == COMMAND_SHOW ? "the dashboard"
                                                             : commands[request->command].name);
        if (request->texts[id] && !request_read(request, id, request->texts[id], problem))
            return false;
    }
    if (!request->given[OPTION_WORKERS])
        request->values[OPTION_WORKERS] = default_workers((Clock)request->values[OPTION_CLOCK]);
    return !request->texts[OPTION_STEER] || read_steer(request, problem);
}

bool request_parse_line(Request *request, char *line, Problem *problem) {
    char *arguments[2 * OPTION_COUNT + 4];
    return split_words(line, arguments, COUNT_OF(arguments))
               ? request_parse(request, arguments, problem)
               : complain(problem, "there are too many arguments");
}
