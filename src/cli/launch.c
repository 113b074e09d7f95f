#include "cli/launch.h"

#include "base/platform.h"
#include "trace/run.h"

#include <string.h>

FILE *writer_of(char *text, size_t size) {
    return checked(fmemopen(text, size - 1, "w"));
}

static void describe(const Request *request, Heading *heading) {
    const Workload *workload = request->workload;
    const Parameters given = request_parameters(request);
    snprintf(heading->workload, sizeof heading->workload, "%s", workload->name);
    snprintf(heading->code, sizeof heading->code, "%s",
             workload->code[workload->code[1] ? given.own[0] : 0]);

    const int64_t figures[LABEL_VALUES] = {(int64_t)given.size, (int64_t)given.threshold};
    FILE *out = writer_of(heading->title, sizeof heading->title);
    fputs(label_text(workload->title, figures, true).text, out);
    for (OptionId id = OPTION_OWN; option_at(id).own; id++) {
        const OwnOption *own = option_at(id).own;
        if (!own->title_omits_preset || request->values[id] != own->preset)
            print_option(request, id, "  ", out);
    }
    fclose(out);

    out = writer_of(heading->arguments, sizeof heading->arguments);
    fputs(workload->name, out);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        print_option(request, id, " --", out);
    fclose(out);
}

static Source *start_workload(const char *wsviz, const Request *request, Heading *heading,
                              Problem *problem) {
    describe(request, heading);
    char line[ARGUMENTS_SIZE + sizeof " --serial"];
    snprintf(line, sizeof line, "%s%s", heading->arguments,
             request->given[OPTION_SERIAL] ? " --serial" : "");
    char *arguments[2 * OPTION_COUNT + 4] = {(char *)wsviz, (char *)WORK_COMMAND};
    split_words(line, arguments + 2, COUNT_OF(arguments) - 2);
    return run_start(heading, &(Recipe){arguments, NULL, {INHERIT, INHERIT, INHERIT}}, "", problem);
}

Tape *launch(const Launcher *launcher, const Request *request, size_t history_cap,
             Problem *problem) {
    Heading heading = {.seed = request->values[OPTION_SEED],
                       .workers = (unsigned)request->values[OPTION_WORKERS],
                       .clock = (Clock)request->values[OPTION_CLOCK],
                       .traced = !request->given[OPTION_NO_TRACE],
                       .scheduler = (Scheduler)request->values[OPTION_SCHEDULER],
                       .cpus = platform_cpus(),
                       .steering = request->steering};
    Notes notes = {0};
    Source *run = request->program ? start_program(launcher, request, &heading, &notes, problem)
                                   : start_workload(launcher->wsviz, request, &heading, problem);
    if (!run)
        return NULL;
    Tape *tape = tape_new(&heading, history_cap);
    tape->request = memcpy(allocate(1, sizeof *request), request, sizeof *request);
    tape->notes = notes;
    tape_connect(tape, run);
    return tape;
}

/* A pool of the usual size for one clock takes the usual size for the other. */
static void apply_choice(Request *request, Change change) {
    uint64_t *values = request->values;
    if (workloads[change.workload] != request->workload)
        request_choose(request, workloads[change.workload]);
    if (values[OPTION_WORKERS] == default_workers((Clock)values[OPTION_CLOCK]))
        values[OPTION_WORKERS] = default_workers(change.clock);
    values[OPTION_SCHEDULER] = change.scheduler;
    values[OPTION_CLOCK] = change.clock;
}

static bool apply(Request *request, Change change, Problem *problem) {
    const uint64_t threshold = request->values[OPTION_THRESHOLD];
    const uint64_t changed = change.threshold < 0 ? threshold / 2 : threshold ? 2 * threshold : 1;
    request->steering = change.steering ? *change.steering : (Steering){0};
    if (change.from_menu)
        apply_choice(request, change);
    const uint64_t workers = request->values[OPTION_WORKERS] + (uint64_t)change.workers;
    return request_set(request, OPTION_WORKERS, workers, problem) &&
           (!change.threshold || request_set(request, OPTION_THRESHOLD, changed, problem));
}

/* The text may be a stranger's, so it is read as the child's command, which takes only a workload
 * and the options that shape its run. It must never name a program, as it could after --help. */
static bool read_arguments(const char *arguments, Request *request, Problem *problem) {
    char line[sizeof WORK_COMMAND + ARGUMENTS_SIZE];
    snprintf(line, sizeof line, "%s %s", WORK_COMMAND, arguments);
    const bool understood = request_parse_line(request, line, problem);
    memset(request->texts, 0, sizeof request->texts); /* they point into `line` */
    request->program = NULL;
    return understood;
}

static Tape *start(const Launcher *launcher, const char *arguments, Problem *problem) {
    Request request;
    const bool understood = read_arguments(arguments, &request, problem);
    return understood ? launch(launcher, &request, HISTORY_CAP, problem) : NULL;
}

static Tape *restart(const Launcher *launcher, const Tape *old, Change change, Problem *problem) {
    Request request = old->request ? *old->request : (Request){0};
    const bool known = old->request || read_arguments(old->heading.arguments, &request, problem);
    return known && apply(&request, change, problem)
               ? launch(launcher, &request, HISTORY_CAP, problem)
               : NULL;
}

static const char *workload_summary(size_t index) {
    return workloads[index]->summary;
}

Launcher launcher_of(const char *wsviz) {
    return (Launcher){wsviz, NULL, start, restart, workload_name, workload_summary};
}
