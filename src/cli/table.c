#include "cli/table.h"

#include "ui/playback/playback.h"
#include "ui/views/view.h"

#include <strings.h>

static const char *format_name(size_t index) {
    return (const char *[]){[FORMAT_CSV] = "csv", [FORMAT_PERFETTO] = "perfetto", NULL}[index];
}

static const char *view_name(size_t index) {
    return index < VIEW_COUNT ? views[index]->name : NULL;
}

static const Option common[OPTION_COUNT] = {
    [OPTION_WORKERS] = {"workers", "N", "1 to 256; default 6 if paced, the usable CPUs if real",
                        FOR_RUNS, 'w', .least = 1, .most = MAX_WORKERS, .can_vary = true},
    [OPTION_SIZE] = {"size", "N", "how much work there is", FOR_RUNS, 'n', .most = UINT64_MAX,
                     .can_vary = true, .of_workload = true},
    [OPTION_THRESHOLD] = {"threshold", "N", "how small a task must be not to fork", FOR_RUNS, 't',
                          .most = INT64_MAX, .can_vary = true, .of_workload = true},
    [OPTION_SCHEDULER] = {"scheduler", "NAME",
                          "steal, fifo, shared (one queue) or static (no steals)", FOR_RUNS,
                          .names = scheduler_name, .can_vary = true},
    [OPTION_CLOCK] = {"clock", "NAME", "paced (model time, repeatable) or real (for run, watch)",
                      FOR_RUNS, .names = clock_name},
    [OPTION_SEED] = {"seed", "N", "picks victims and breaks ties; default 1", FOR_RUNS,
                     .most = UINT64_MAX, .can_vary = true},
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
    [OPTION_VARY] = {"vary", "OPTION=A,B", "" /* the variables */, FOR_COMPARE},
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

Option option_at(OptionId id) {
    OptionId next = OPTION_OWN;
    for (size_t w = 0; !common[id].name && workloads[w]; w++) {
        const OwnOption *first = workloads[w]->options;
        for (const OwnOption *own = first; own < first + MAX_OWN_OPTIONS && own->name; own++) {
            if (next++ == id)
                return (Option){own->name,
                                own->value,
                                own->help,
                                FOR_RUNS,
                                .names = own->names,
                                .most = UINT64_MAX,
                                .can_vary = own->can_vary,
                                .of_workload = true,
                                .owner = workloads[w],
                                .own = own};
        }
    }
    return common[id];
}

OptionId option_named(const char *name) {
    OptionId id = 0;
    while (id < OPTION_COUNT && (!option_at(id).name || strcasecmp(name, option_at(id).name) != 0))
        id++;
    return id;
}

bool workload_has(const Workload *workload, OptionId id) {
    if (id == OPTION_SIZE || id == OPTION_THRESHOLD)
        return id == OPTION_SIZE ? workload->default_size : workload->default_threshold;
    return common[id].name || option_at(id).owner == workload;
}

const char *option_name(size_t index) {
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (option_at(id).name && index-- == 0)
            return option_at(id).name;
    }
    return NULL;
}

/* The common ones come first, and then the workloads' own. */
const char *variable_name(size_t index) {
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (common[id].can_vary && index-- == 0)
            return common[id].name;
    }
    for (OptionId id = OPTION_OWN; option_at(id).own; id++) {
        if (option_at(id).can_vary && index-- == 0)
            return option_at(id).name;
    }
    return NULL;
}

const char *workload_name(size_t index) {
    return workloads[index] ? workloads[index]->name : NULL;
}

const char *command_name(size_t index) {
    return index + 1 < COUNT_OF(commands) ? commands[index + 1].name : NULL;
}

void print_usage(FILE *out) {
    fputs("wsviz shows work stealing as it happens.\n\nUsage:\n", out);
    for (const CommandInfo *command = commands; command->usage; command++) {
        const char *space = *command->name ? " " : "";
        fprintf(out, "  %-38s%s\n",
                phrase("wsviz %s%s%s", command->name, space, command->usage).text, command->help);
    }
    fprintf(out, "  %-38s%s\n", "wsviz run [OPTION...] -- PROGRAM", "report on your own program");
    fputs("\nWorkloads:\n", out);
    for (size_t i = 0; workloads[i]; i++)
        fprintf(out, "  %-8s%s\n", workloads[i]->name, workloads[i]->summary);
    fputs("\nOptions:\n", out);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const Option option = option_at(id);
        if (!option.help)
            continue;
        const Phrase letter = option.letter ? phrase("-%c,", option.letter) : phrase("%s", "");
        const Phrase usage = phrase("--%s %s", option.name, option.value ? option.value : "");
        const Phrase help = option.owner        ? phrase("%s: %s", option.owner->name, option.help)
                            : id == OPTION_VARY ? list_names(variable_name)
                                                : phrase("%s", option.help);
        fprintf(out, "  %-4s%-18s%s\n", letter.text, usage.text, help.text);
    }
    fputs("\nNumbers can be written 100000000, 100_000_000, 100,000,000, 1e8 or 100M.\n"
          "In the dashboard, ? lists the keys. The manual is wsviz(1).\n",
          out);
}
