#include "cli/table.h"

#include "ui/playback/playback.h"
#include "ui/views/scene.h"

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
    return index < VIEW_COUNT ? views[index]->name : NULL;
}

const Option options[OPTION_COUNT] = {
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
    [OPTION_CLOCK] = {"clock", "NAME", "paced (model time, repeatable) or real (for run, watch)",
                      FOR_RUNS, .names = clock_name},
    [OPTION_SEED] = {"seed", "N", "picks victims and breaks ties; default 1", FOR_RUNS,
                     .most = UINT64_MAX},
    [OPTION_STEER] = {"steer", "CHOICES",
                      "paced: who moves after which event, as in 12:W1,15:W2:W0",
                      FOR_SHOW | FOR_RUN},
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

const CommandInfo commands[] = {
    [COMMAND_SHOW] = {"", "[WORKLOAD] [OPTION...]", "watch it live; sum by default"},
    [COMMAND_RUN] = {"run", "[WORKLOAD] [OPTION...]", "no dashboard: print the report"},
    [COMMAND_COMPARE] = {"compare", "[WORKLOAD] --vary ...", "a table and a chart of variants"},
    [COMMAND_LESSON] = {"lesson", "[NAME]", "learn work stealing, step by step"},
    [COMMAND_WATCH] = {"watch", "[OPTION...] -- PROGRAM", "watch your own C, OpenMP or Java"},
    [COMMAND_OPEN] = {"open", "FILE [--at PLACE]", "replay a recording, paused"},
    [COMMAND_REPORT] = {"report", "FILE [--json]", "print a recording's report"},
    [COMMAND_EXPORT] = {"export", "FILE --format NAME", "its events as CSV, or for Perfetto"},
    [COMMAND_FRAME] = {"frame", "FILE [--at PLACE]", "one screen, as text"},
    [COMMAND_WORK] = {WORK_COMMAND, NULL, NULL},
    [COMMAND_COMPLETION] = {"(completion)", NULL, NULL},
};

const char *option_name(size_t id) {
    return id < OPTION_COUNT ? options[id].name : NULL;
}

const char *workload_name(size_t index) {
    return workloads[index] ? workloads[index]->name : NULL;
}

const char *workload_summary(size_t index) {
    return workloads[index]->summary;
}

const char *command_name(size_t index) {
    return index + 1 < COUNT_OF(commands) ? commands[index + 1].name : NULL;
}

void print_usage(FILE *out) {
    fputs("wsviz shows work stealing as it happens.\n\nUsage:\n", out);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const Phrase usage = phrase("wsviz %s%s%s", commands[i].name, i ? " " : "",
                                    commands[i].usage ? commands[i].usage : "");
        if (commands[i].usage)
            fprintf(out, "  %-38s%s\n", usage.text, commands[i].help);
    }
    fprintf(out, "  %-38s%s\n", "wsviz run [OPTION...] -- PROGRAM", "report on your own program");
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
