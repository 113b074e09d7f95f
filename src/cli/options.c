#include "cli/options.h"

#include "probe/platform.h"
#include "ui/playback.h"
#include "ui/scene.h"

#include <string.h>
#include <strings.h>

enum { PACED_WORKERS = 6, LARGEST_FRAME = 1000 };

/* The commands that take an option, a bit each. Those of COMMAND_WORK shape the run. */
typedef enum {
    FOR_SHOW = 1 << COMMAND_SHOW,
    FOR_RUN = 1 << COMMAND_RUN,
    FOR_OPEN = 1 << COMMAND_OPEN,
    FOR_REPORT = 1 << COMMAND_REPORT,
    FOR_EXPORT = 1 << COMMAND_EXPORT,
    FOR_FRAME = 1 << COMMAND_FRAME,
    FOR_FILES = FOR_OPEN | FOR_REPORT | FOR_EXPORT | FOR_FRAME,
    FOR_COMPARE = 1 << COMMAND_COMPARE,
    FOR_RUNS = FOR_SHOW | FOR_RUN | FOR_COMPARE | 1 << COMMAND_WORK,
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
    uint64_t least, most; /* if it is a number; with neither, it is any text */
    const char *zero;     /* a word that stands for 0 */
} Option;

static const char *clock_name(size_t index) {
    return index < CLOCK_COUNT ? clock_names[index] : NULL;
}

static const char *scheduler_name(size_t index) {
    static const char *const names[] = {[WS_STEAL] = "steal",
                                        [WS_FIFO] = "fifo",
                                        [WS_SHARED] = "shared",
                                        [WS_STATIC] = "static",
                                        NULL};
    return names[index];
}

static const char *order_name(size_t index) {
    static const char *const names[ORDER_COUNT + 1] = {
        [ORDER_BOTH] = "both", [ORDER_ONE] = "one", [ORDER_SERIAL] = "serial"};
    return names[index];
}

static const char *tree_name(size_t index) {
    static const char *const names[TREE_COUNT + 1] = {[TREE_SMALL] = "small",
                                                      [TREE_TINY] = "tiny",
                                                      [TREE_T1] = "T1",
                                                      [TREE_T3] = "T3",
                                                      [TREE_T3L] = "T3L"};
    return names[index];
}

static const char *costs_name(size_t index) {
    static const char *const names[] = {[COSTS_EVEN] = "even", [COSTS_SKEWED] = "skewed", NULL};
    return names[index];
}

static const char *format_name(size_t index) {
    static const char *const names[] = {[FORMAT_CSV] = "csv", [FORMAT_PERFETTO] = "perfetto", NULL};
    return names[index];
}

static const char *view_name(size_t index) {
    return index < VIEW_COUNT ? views[index].name : NULL;
}

static const Option options[OPTION_COUNT] = {
    [OPTION_WORKERS] = {"workers", "N", "1 to 256; default 6 if paced, the usable CPUs if real",
                        FOR_RUNS, 'w', .least = 1, .most = MAX_WORKERS},
    [OPTION_SIZE] = {"size", "N", "how much work there is", FOR_RUNS, 'n', HAS_SIZE,
                     .most = UINT64_MAX},
    [OPTION_THRESHOLD] = {"threshold", "N", "how small a task must be not to fork", FOR_RUNS, 't',
                          HAS_THRESHOLD, .most = INT64_MAX},
    [OPTION_ORDER] = {"order", "NAME", "sum: fork both halves, or one, or join at once: serial",
                      FOR_RUNS, .needs = HAS_ORDER, .names = order_name},
    [OPTION_FAIL_AT] = {"fail-at", "N", "sum: the leaf that holds N fails", FOR_RUNS,
                        .needs = HAS_FAIL_AT, .most = UINT64_MAX},
    [OPTION_TREE] = {"tree", "NAME", "uts: small, tiny, T1, T3 or T3L", FOR_RUNS, .needs = HAS_TREE,
                     .names = tree_name},
    [OPTION_COSTS] = {"costs", "COSTS", "batch: even, skewed, or a list such as 8,1,1,1", FOR_RUNS,
                      .needs = HAS_COSTS, .names = costs_name},
    [OPTION_SCHEDULER] = {"scheduler", "NAME",
                          "steal, fifo, shared (one queue) or static (no steals)", FOR_RUNS,
                          .names = scheduler_name},
    [OPTION_CLOCK] = {"clock", "NAME", "paced (model time, repeatable) or real (run's default)",
                      FOR_RUNS, .names = clock_name},
    [OPTION_SEED] = {"seed", "N", "picks victims and breaks ties; default 1", FOR_RUNS,
                     .most = UINT64_MAX},
    [OPTION_PAUSED] = {"paused", NULL, "start held at event 0", FOR_SHOW | FOR_OPEN},
    [OPTION_SPEED] = {"speed", "N|auto", "events a second; default auto", FOR_SHOW | FOR_OPEN,
                      .least = 1, .most = FASTEST_SPEED, .zero = "auto"},
    [OPTION_OUTPUT] = {"output", "FILE", "record the run to FILE; with export, write there",
                       FOR_SHOW | FOR_RUN | FOR_EXPORT, 'o'},
    [OPTION_AT] = {"at", "PLACE", "an event, a percentage (40%) or a time (3ms, 900t)",
                   FOR_OPEN | FOR_FRAME},
    [OPTION_FORMAT] = {"format", "NAME", "with export: csv or perfetto", FOR_EXPORT,
                       .names = format_name},
    [OPTION_VIEW] = {"view", "NAME", "with frame: deques, timeline, tree, steals or report",
                     FOR_FRAME, .names = view_name},
    [OPTION_GEOMETRY] = {"geometry", "WxH", "with frame: columns by rows; default 80x24",
                         FOR_FRAME},
    [OPTION_VARY] = {"vary", "OPTION=A,B", "workers, size, threshold, scheduler, seed or order",
                     FOR_COMPARE},
    [OPTION_CSV] = {"csv", NULL, "with compare: print the table as CSV", FOR_COMPARE},
    [OPTION_JSON] = {"json", NULL, "print the report as JSON",
                     FOR_SHOW | FOR_RUN | FOR_COMPARE | FOR_OPEN | FOR_REPORT},
    [OPTION_NO_TRACE] = {"no-trace", NULL, "with run: only status, result and elapsed time",
                         FOR_RUN},
    [OPTION_ASCII] = {"ascii", NULL, "use no characters above 127", FOR_ALL},
    [OPTION_NO_MOUSE] = {"no-mouse", NULL, "leave the mouse to the terminal", FOR_ALL},
    [OPTION_HELP] = {"help", NULL, "print this help", FOR_ALL, 'h'},
    [OPTION_VERSION] = {"version", NULL, "print the version", FOR_ALL, 'V'},
    [OPTION_SERIAL] = {"serial", NULL, NULL, 1 << COMMAND_WORK},
};

static const struct {
    const char *name, *usage, *help;
} commands[] = {
    [COMMAND_SHOW] = {"", "[WORKLOAD] [OPTION...]", "watch it live; sum by default"},
    [COMMAND_RUN] = {"run", "[WORKLOAD] [OPTION...]", "no dashboard: print the report"},
    [COMMAND_COMPARE] = {"compare", "[WORKLOAD] --vary ...", "a table and a chart of variants"},
    [COMMAND_OPEN] = {"open", "FILE [--at PLACE]", "replay a recording, paused"},
    [COMMAND_REPORT] = {"report", "FILE [--json]", "print a recording's report"},
    [COMMAND_EXPORT] = {"export", "FILE --format NAME", "its events as CSV, or for Perfetto"},
    [COMMAND_FRAME] = {"frame", "FILE [--at PLACE]", "one screen, as text"},
    [COMMAND_WORK] = {WORK_COMMAND, NULL, NULL},
};

const char *option_name(size_t id) {
    return id < OPTION_COUNT ? options[id].name : NULL;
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
    if (id == OPTION_FAIL_AT && value > request->values[OPTION_SIZE])
        return complain(problem, "--fail-at %s is not in 0..%s, so no leaf holds it",
                        with_commas(value).text, with_commas(request->values[OPTION_SIZE]).text);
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
        return complain(
            problem, "--%s must be %s, not '%s'", option->name,
            phrase("%s%s", list_names(option->names).text, id == OPTION_COSTS ? ", or a list" : "")
                .text,
            text);
    request->values[id] = (uint64_t)index;
    return true;
}

static bool read_figure(OptionId id, const char *text, uint64_t *number, Problem *problem) {
    const NumberReading reading = read_whole_number(text, number);
    return reading == NUMBER_OK ||
           complain(problem, "--%s: '%.60s' %s", options[id].name, text, number_faults[reading]);
}

bool next_in_list(const char **rest, bool first, Phrase *item, Problem *problem) {
    *rest += strspn(*rest, " ");
    const size_t length = strcspn(*rest, ",");
    int kept = (int)length;
    while (kept && (*rest)[kept - 1] == ' ')
        kept--;
    *item = phrase("%.*s", kept, *rest);
    *rest += length + ((*rest)[length] == ',');
    return first || *item->text != '0' || strspn(item->text, "0123456789") != 3 ||
           complain(problem,
                    "in a list, commas separate the values, so write 1000 or 1k, not 1,000");
}

static const OptionId variables[] = {OPTION_WORKERS,   OPTION_SIZE, OPTION_THRESHOLD,
                                     OPTION_SCHEDULER, OPTION_SEED, OPTION_ORDER};

static const char *variable_name(size_t index) {
    return index < COUNT_OF(variables) ? options[variables[index]].name : NULL;
}

bool request_varied(const Request *request, OptionId *id, const char **list, Problem *problem) {
    const char *text = request->texts[OPTION_VARY];
    const size_t length = strcspn(text, "=");
    const Phrase name = phrase("%.*s", (int)length, text);
    const int index = find_name(name.text, variable_name);
    const char *near = nearest_name(name.text, variable_name);
    if (index < 0 && near)
        return complain(problem, "--vary cannot vary '%.60s'; did you mean %s?", name.text, near);
    if (index < 0)
        return complain(problem, "--vary can vary %s, not '%.60s'", list_names(variable_name).text,
                        name.text);
    *id = variables[index];
    *list = text + length + (text[length] == '=');
    if (*id == OPTION_SIZE &&
        (request->values[OPTION_COSTS] == COSTS_LISTED || request->given[OPTION_FAIL_AT]))
        return complain(problem, "the size cannot vary with --fail-at or a list of --costs");
    return !request->given[*id] ||
           complain(problem, "--%s is both set and varied", options[*id].name);
}

bool option_is_named(OptionId id) {
    return options[id].names;
}

/* The list sets the size. */
static bool read_costs(Request *request, const char *text, Problem *problem) {
    uint64_t count = 0;
    for (const char *rest = text; *rest;) {
        Phrase item;
        if (count == LONGEST_LIST)
            return complain(problem, "--costs can list at most %d jobs", LONGEST_LIST);
        if (!next_in_list(&rest, count == 0, &item, problem))
            return false;
        if (!read_figure(OPTION_COSTS, item.text, &request->costs[count], problem))
            return false;
        if (!request->costs[count++])
            return complain(problem, "--costs: each cost must be at least 1");
    }
    if (request->given[OPTION_SIZE] && request->values[OPTION_SIZE] != count)
        return complain(problem, "--costs lists %s, but --size is %s", count_of(count, "job").text,
                        with_commas(request->values[OPTION_SIZE]).text);
    request->values[OPTION_SIZE] = count;
    request->values[OPTION_COSTS] = COSTS_LISTED;

    return true;
}

static bool read_geometry(Request *request, const char *text, Problem *problem) {
    const size_t length = strcspn(text, "xX*");
    uint64_t columns = 0;
    uint64_t rows = 0;
    if (!text[length] ||
        read_whole_number(phrase("%.*s", (int)length, text).text, &columns) != NUMBER_OK ||
        read_whole_number(text + length + 1, &rows) != NUMBER_OK || !columns || !rows ||
        columns > LARGEST_FRAME || rows > LARGEST_FRAME)
        return complain(problem, "--geometry must be like 80x24, each from 1 to %d, not '%.60s'",
                        LARGEST_FRAME, text);
    request->columns = (int)columns;
    request->rows = (int)rows;
    return true;
}

bool request_read(Request *request, OptionId id, const char *text, Problem *problem) {
    const Option *option = &options[id];
    if (option->needs && !(request->workload->has & option->needs))
        return request_set(request, id, 0, problem);
    if (id == OPTION_COSTS && strpbrk(text, "0123456789"))
        return read_costs(request, text, problem);
    if (id == OPTION_GEOMETRY)
        return read_geometry(request, text, problem);
    if (option->names)
        return read_name(request, id, text, problem);
    if (!option->most)
        return *text || complain(problem, "--%s needs a value", option->name);
    if (option->zero && strcasecmp(text, option->zero) == 0)
        return true;
    uint64_t number = 0;
    return read_figure(id, text, &number, problem) && request_set(request, id, number, problem);
}

bool request_uses(const Request *request, OptionId id) {
    const Option *option = &options[id];
    return option->commands == FOR_RUNS &&
           (!option->needs || request->workload->has & option->needs) &&
           (id != OPTION_FAIL_AT || request->given[id]);
}

void request_print(const Request *request, OptionId id, FILE *out) {
    if (id == OPTION_COSTS && request->values[id] == COSTS_LISTED) {
        for (uint64_t i = 0; i < request->values[OPTION_SIZE]; i++)
            fprintf(out, "%s%llu", i ? "," : "", (unsigned long long)request->costs[i]);
    } else {
        fputs(options[id].names ? options[id].names(request->values[id])
                                : with_commas(request->values[id]).text,
              out);
    }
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
    if (FOR_FILES >> request->command & 1) {
        if (request->file)
            return complain(problem, "'%.60s' is one file too many", word);
        request->file = word;
    } else if (strcasecmp(word, "help") == 0) {
        request->given[OPTION_HELP] = true;
    } else if (command >= 0 && request->command == COMMAND_SHOW) {
        request->command = (Command)(command + 1);
    } else if (workload >= 0 && !request->workload) {
        request->workload = workloads[workload];
    } else if (command >= 0 || workload >= 0 || request->workload) {
        return complain(problem, "'%.60s' is one word too many", word);
    } else if (strstr(word, ".wst")) {
        return complain(problem, "to replay a recording, use: wsviz open %s", word);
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

static bool scan(Request *request, char *const *arguments, Problem *problem) {
    const char **texts = request->texts;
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
    values[OPTION_SIZE] = request->workload->default_size;
    values[OPTION_THRESHOLD] = request->workload->default_threshold;
    values[OPTION_FAIL_AT] = NEVER;
    values[OPTION_CLOCK] = request->command == COMMAND_RUN ? CLOCK_REAL : CLOCK_PACED;
    values[OPTION_SEED] = 1;
}

/* What is missing, and what does not go together. */
static bool check_whole(const Request *request, Problem *problem) {
    const bool *given = request->given;
    const char *name = commands[request->command].name;
    if (given[OPTION_HELP] || given[OPTION_VERSION])
        return true;
    if (FOR_FILES >> request->command & 1 && (!request->file || request->workload))
        return complain(problem, "%s needs a recording, and no workload: wsviz %s FILE", name,
                        name);
    if (request->command == COMMAND_COMPARE && !given[OPTION_VARY])
        return complain(problem, "compare needs --vary, such as --vary workers=1,2,4");
    if (given[OPTION_CSV] && given[OPTION_JSON])
        return complain(problem, "choose one of --csv and --json");
    if (request->command == COMMAND_EXPORT && !given[OPTION_FORMAT])
        return complain(problem, "export needs --format csv or --format perfetto");
    return !(given[OPTION_OUTPUT] && given[OPTION_NO_TRACE]) ||
           complain(problem, "--no-trace leaves nothing for --output to record");
}

bool request_parse(Request *request, char *const *arguments, Problem *problem) {
    const char *const *texts = request->texts;
    *request = (Request){.command = COMMAND_SHOW, .columns = 80, .rows = 24};
    if (!scan(request, arguments, problem) || !check_whole(request, problem))
        return false;
    if (!request->workload)
        request->workload = workloads[0];
    fill_defaults(request);

    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (request->given[id] && !((unsigned)options[id].commands >> request->command & 1))
            return complain(problem, "--%s does not go with %s", options[id].name,
                            request->command == COMMAND_SHOW ? "the dashboard"
                                                             : commands[request->command].name);
        if (texts[id] && !request_read(request, id, texts[id], problem))
            return false;
    }
    if (!request->given[OPTION_WORKERS]) {
        const unsigned workers =
            request->values[OPTION_CLOCK] == CLOCK_PACED ? PACED_WORKERS : platform_cpus();
        request->values[OPTION_WORKERS] = workers < MAX_WORKERS ? workers : MAX_WORKERS;
    }
    return true;
}

bool request_parse_line(Request *request, char *line, Problem *problem) {
    char *arguments[2 * OPTION_COUNT + 4];
    return split_words(line, arguments, COUNT_OF(arguments))
               ? request_parse(request, arguments, problem)
               : complain(problem, "there are too many arguments");
}

/* ---- Help ---- */

void print_usage(FILE *out) {
    fputs("wsviz shows work stealing as it happens.\n\nUsage:\n", out);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const Phrase usage = phrase("wsviz %s%s%s", commands[i].name, i ? " " : "",
                                    commands[i].usage ? commands[i].usage : "");
        if (commands[i].usage)
            fprintf(out, "  %-38s%s\n", usage.text, commands[i].help);
    }
    fputs("\nWorkloads:\n", out);
    for (size_t i = 0; workloads[i]; i++)
        fprintf(out, "  %-8s%s\n", workloads[i]->name, workloads[i]->summary);
    fputs("\nOptions:\n", out);
    for (const Option *option = options; option->help; option++) {
        const Phrase letter = option->letter ? phrase("-%c,", option->letter) : phrase("%s", "");
        const Phrase usage = phrase("--%s %s", option->name, option->value ? option->value : "");
        fprintf(out, "  %-4s%-18s%s\n", letter.text, usage.text, option->help);
    }
    fputs("\nNumbers can be written 100000000, 100_000_000, 100,000,000, 1e8 or 100M.\n"
          "In the dashboard, ? lists the keys. The manual is wsviz(1).\n",
          out);
}
