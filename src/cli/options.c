#include "cli/options.h"

#include "probe/platform.h"
#include "ui/playback.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { PACED_WORKERS = 6 };

/* The commands that take an option, a bit each. Those of COMMAND_WORK shape the run. */
typedef enum {
    FOR_SHOW = 1 << COMMAND_SHOW,
    FOR_RUN = 1 << COMMAND_RUN,
    FOR_RUNS = FOR_SHOW | FOR_RUN | 1 << COMMAND_WORK,
    FOR_ALL = ~0,
} Commands;

typedef struct {
    const char *name;
    const char *value; /* as the help calls it; NULL for a flag */
    const char *help;
    Commands commands;
    char letter;
    Has needs;            /* of the workload */
    NameOf names;         /* if the value is a name */
    uint64_t least, most; /* if it is a number */
    const char *zero;     /* a word that stands for 0 */
} Option;

static const char *clock_name(size_t index) {
    return index < CLOCK_COUNT ? clock_names[index] : NULL;
}

static const Option options[OPTION_COUNT] = {
    [OPTION_WORKERS] = {"workers", "N", "1 to 256; default 6 when paced, the usable CPUs when real",
                        FOR_RUNS, 'w', .least = 1, .most = MAX_WORKERS},
    [OPTION_SIZE] = {"size", "N", "how much work there is", FOR_RUNS, 'n', HAS_SIZE,
                     .most = UINT64_MAX},
    [OPTION_THRESHOLD] = {"threshold", "N", "how small a task must be not to fork", FOR_RUNS, 't',
                          HAS_THRESHOLD, .most = INT64_MAX},
    [OPTION_CLOCK] = {"clock", "NAME", "paced (model time, repeatable) or real (run's default)",
                      FOR_RUNS, .names = clock_name},
    [OPTION_SEED] = {"seed", "N", "picks victims and breaks ties; default 1", FOR_RUNS,
                     .most = UINT64_MAX},
    [OPTION_PAUSED] = {"paused", NULL, "start held at event 0", FOR_SHOW},
    [OPTION_SPEED] = {"speed", "N|auto", "events a second; default auto", FOR_SHOW, .least = 1,
                      .most = FASTEST_SPEED, .zero = "auto"},
    [OPTION_JSON] = {"json", NULL, "print the report as JSON", FOR_SHOW | FOR_RUN},
    [OPTION_NO_TRACE] = {"no-trace", NULL, "with run: only status, result and elapsed time",
                         FOR_RUN},
    [OPTION_ASCII] = {"ascii", NULL, "use no characters above 127", FOR_ALL},
    [OPTION_HELP] = {"help", NULL, "print this help", FOR_ALL, 'h'},
    [OPTION_VERSION] = {"version", NULL, "print the version", FOR_ALL, 'V'},
};

static const struct {
    const char *name, *usage, *help;
} commands[] = {
    [COMMAND_SHOW] = {"", "[WORKLOAD] [OPTION...]", "watch it live; sum by default"},
    [COMMAND_RUN] = {"run", "[WORKLOAD] [OPTION...]", "no dashboard: print the report"},
    [COMMAND_WORK] = {WORK_COMMAND, NULL, NULL},
};

static const char *option_name(size_t index) {
    return index < OPTION_COUNT ? options[index].name : NULL;
}

static const char *workload_name(size_t index) {
    return workloads[index] ? workloads[index]->name : NULL;
}

/* From the first that has a name. */
static const char *command_name(size_t index) {
    return index + 1 < COUNT_OF(commands) ? commands[index + 1].name : NULL;
}

/* ---- Values ---- */

bool request_set(Request *request, OptionId id, uint64_t value, Problem *problem) {
    const Option *option = &options[id];
    const Workload *workload = request->workload;
    if (option->needs && !(workload->has & option->needs))
        return complain(problem, "%s has no --%s", workload->name, option->name);
    if (id == OPTION_SIZE && value > workload->largest_size)
        return complain(problem, "--size of %s can be at most %s: past that, %s", workload->name,
                        with_commas(workload->largest_size).text, workload->past_largest);
    if (value < option->least || value > option->most)
        return complain(problem, "--%s must be from %s to %s, not %s", option->name,
                        with_commas(option->least).text, with_commas(option->most).text,
                        with_commas(value).text);
    request->values[id] = value;
    return true;
}

static bool read_name(Request *request, OptionId id, const char *text, Problem *problem) {
    const Option *option = &options[id];
    const int index = find_name(text, option->names);
    const char *near = nearest_name(text, option->names);
    if (index < 0 && near)
        return complain(problem, "--%s cannot be '%s'; did you mean %s?", option->name, text, near);
    if (index < 0)
        return complain(problem, "--%s must be %s, not '%s'", option->name,
                        list_names(option->names).text, text);
    request->values[id] = (uint64_t)index;
    return true;
}

static bool read_value(Request *request, OptionId id, const char *text, Problem *problem) {
    static const char *const faults[] = {
        [NUMBER_NOT_ONE] = "is not a number",
        [NUMBER_NEGATIVE] = "is negative",
        [NUMBER_FRACTION] = "is not a whole number",
        [NUMBER_AMBIGUOUS] = "is ambiguous: write thousands as 1,000 or 1000, and parts as 1.5k",
        [NUMBER_TOO_LARGE] = "is too large",
    };
    const Option *option = &options[id];
    if (option->needs && !(request->workload->has & option->needs))
        return request_set(request, id, 0, problem);
    if (option->names)
        return read_name(request, id, text, problem);
    if (option->zero && strcasecmp(text, option->zero) == 0)
        return true;
    uint64_t number = 0;
    const NumberReading reading = read_whole_number(text, &number);
    if (reading != NUMBER_OK)
        return complain(problem, "--%s: '%.60s' %s", option->name, text, faults[reading]);
    return request_set(request, id, number, problem);
}

Phrase request_argument(const Request *request, OptionId id) {
    const Option *option = &options[id];
    if (option->commands != FOR_RUNS ||
        (option->needs && !(request->workload->has & option->needs)))
        return phrase("%s", "");
    if (option->names)
        return phrase("--%s=%s", option->name, option->names(request->values[id]));
    return phrase("--%s=%" PRIu64, option->name, request->values[id]);
}

/* ---- Words and options, as typed ---- */

/* Finds the option that an argument names, and any value that is part of the argument. */
static int find_option(const char *argument, const char **value, Problem *problem) {
    const bool is_long = argument[1] == '-';
    const char *name = argument + 1 + is_long;
    const Phrase typed = phrase("%.*s", (int)strcspn(name, "="), name);
    const char *equals = strchr(name, '=');
    *value = equals ? equals + 1 : NULL;
    const int named = find_name(typed.text, option_name);
    if (named >= 0)
        return named;
    for (int id = 0; !is_long && id < OPTION_COUNT; id++) {
        if (options[id].letter == *name && (options[id].value || !name[1])) {
            *value = name[1] ? name + 1 + (name[1] == '=') : NULL;
            return id;
        }
    }
    const char *near = nearest_name(typed.text, option_name);
    if (near)
        complain(problem, "there is no option %.60s; did you mean --%s?", argument, near);
    else
        complain(problem, "there is no option %.60s; wsviz --help lists them", argument);
    return -1;
}

static bool take_word(Request *request, const char *word, Problem *problem) {
    const int command = find_name(word, command_name);
    const int workload = find_name(word, workload_name);
    if (strcasecmp(word, "help") == 0) {
        request->given[OPTION_HELP] = true;
    } else if (command >= 0 && request->command == COMMAND_SHOW) {
        request->command = (Command)(command + 1);
    } else if (workload >= 0 && !request->workload) {
        request->workload = workloads[workload];
    } else if (command >= 0 || workload >= 0 || request->workload) {
        return complain(problem, "'%.60s' is one word too many", word);
    } else {
        const char *near = nearest_name(word, workload_name);
        near = near ? near : nearest_name(word, command_name);
        if (near)
            return complain(problem, "there is no workload or command '%.60s'; did you mean %s?",
                            word, near);
        return complain(problem, "there is no workload or command '%.60s'; try %s", word,
                        list_names(workload_name).text);
    }
    return true;
}

static bool scan(Request *request, char *const *arguments, const char **texts, Problem *problem) {
    while (*arguments) {
        const char *argument = *arguments++;
        if (argument[0] != '-' || !argument[1]) {
            if (!take_word(request, argument, problem))
                return false;
            continue;
        }
        const char *value = NULL;
        const int id = find_option(argument, &value, problem);
        if (id < 0)
            return false;
        const Option *option = &options[id];
        if (value && !option->value)
            return complain(problem, "--%s takes no value", option->name);
        if (!value && option->value && (!*arguments || strncmp(*arguments, "--", 2) == 0))
            return complain(problem, "--%s needs a value", option->name);
        texts[id] = value || !option->value ? value : *arguments++;
        request->given[id] = true;
    }
    return true;
}

static void fill_defaults(Request *request) {
    uint64_t *values = request->values;
    values[OPTION_SIZE] = request->workload->defaults.size;
    values[OPTION_THRESHOLD] = request->workload->defaults.threshold;
    values[OPTION_CLOCK] = request->command == COMMAND_RUN ? CLOCK_REAL : CLOCK_PACED;
    values[OPTION_SEED] = 1;
}

bool request_parse(Request *request, char *const *arguments, Problem *problem) {
    const char *texts[OPTION_COUNT] = {0};
    *request = (Request){.command = COMMAND_SHOW};
    if (!scan(request, arguments, texts, problem))
        return false;
    if (!request->workload)
        request->workload = workloads[0];
    fill_defaults(request);

    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (request->given[id] && !((unsigned)options[id].commands >> request->command & 1))
            return complain(problem, "--%s does not go with %s", options[id].name,
                            request->command == COMMAND_SHOW ? "the dashboard"
                                                             : commands[request->command].name);
        if (texts[id] && !read_value(request, id, texts[id], problem))
            return false;
    }
    if (!request->given[OPTION_WORKERS]) {
        const unsigned workers =
            request->values[OPTION_CLOCK] == CLOCK_PACED ? PACED_WORKERS : platform_cpus();
        request->values[OPTION_WORKERS] = workers < MAX_WORKERS ? workers : MAX_WORKERS;
    }
    return true;
}

/* ---- Help ---- */

void print_usage(FILE *out) {
    fputs("wsviz shows work stealing as it happens.\n\nUsage:\n", out);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const Phrase usage = phrase("wsviz %s%s%s", commands[i].name, i ? " " : "",
                                    commands[i].usage ? commands[i].usage : "");
        if (commands[i].usage)
            fprintf(out, "  %-36s%s\n", usage.text, commands[i].help);
    }
    fputs("\nWorkloads:\n", out);
    for (size_t i = 0; workloads[i]; i++)
        fprintf(out, "  %-8s%s\n", workloads[i]->name, workloads[i]->summary);
    fputs("\nOptions:\n", out);
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        const Phrase letter = option->letter ? phrase("-%c,", option->letter) : phrase("%s", "");
        const Phrase usage = phrase("--%s %s", option->name, option->value ? option->value : "");
        fprintf(out, "  %-4s%-17s%s\n", letter.text, usage.text, option->help);
    }
    fputs("\nNumbers can be written 100000000, 100_000_000, 100,000,000, 1e8 or 100M.\n"
          "In the dashboard, ? lists the keys. The manual is wsviz(1).\n",
          out);
}
