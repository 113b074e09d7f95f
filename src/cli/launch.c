#include "cli/launch.h"

#include "cli/table.h"

#include "probe/probe.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

FILE *writer_of(char *text, size_t size) {
    return checked(fmemopen(text, size - 1, "w"));
}

void print_option(const Request *request, OptionId id, const char *before, FILE *out) {
    if (!request_uses(request, id))
        return;
    fprintf(out, "%s%s ", before, option_name(id));
    request_print(request, id, out);
}

Heading heading_of(const Request *request) {
    const uint64_t *values = request->values;
    return (Heading){.seed = values[OPTION_SEED],
                     .workers = (unsigned)values[OPTION_WORKERS],
                     .clock = (Clock)values[OPTION_CLOCK],
                     .traced = !request->given[OPTION_NO_TRACE],
                     .scheduler = (Scheduler)values[OPTION_SCHEDULER],
                     .cpus = platform_cpus(),
                     .steering = request->steering};
}

static void describe(const Request *request, Heading *heading) {
    const uint64_t *values = request->values;
    *heading = heading_of(request);
    snprintf(heading->code, sizeof heading->code, "%s",
             request->workload->code[values[OPTION_ORDER]]);

    /* The workload's own title, then its other options unless they go without saying. */
    const int64_t figures[LABEL_VALUES] = {(int64_t)values[OPTION_SIZE],
                                           (int64_t)values[OPTION_THRESHOLD]};
    FILE *out = writer_of(heading->title, sizeof heading->title);
    fputs(label_text(request->workload->title, figures, true).text, out);
    for (OptionId id = OPTION_ORDER + (values[OPTION_ORDER] == ORDER_BOTH); id <= OPTION_COSTS;
         id++)
        print_option(request, id, "  ", out);
    fclose(out);

    out = writer_of(heading->arguments, sizeof heading->arguments);
    fputs(request->workload->name, out);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        print_option(request, id, " --", out);
    fclose(out);
}

Tape *launch(const char *program, const Request *request, size_t history_cap, Problem *problem) {
    Heading heading;
    describe(request, &heading);
    char line[ARGUMENTS_SIZE];
    char *arguments[2 * OPTION_COUNT + 4] = {(char *)program, (char *)WORK_COMMAND};
    split_words(memcpy(line, heading.arguments, sizeof line), arguments + 2,
                COUNT_OF(arguments) - 2);
    size_t count = 0;
    while (arguments[count])
        count++;
    arguments[count] = request->given[OPTION_SERIAL] ? (char *)"--serial" : NULL;
    return tape_start(&heading, &(Recipe){arguments, NULL, {INHERIT, INHERIT, INHERIT}},
                      history_cap, problem);
}

/* Another workload keeps only what all of them have. */
static bool change_workload(Request *request, const char *name, Problem *problem) {
    if (!name || strcmp(name, request->workload->name) == 0)
        return true;
    Request fresh;
    if (!request_parse(&fresh, (char *[]){(char *)name, NULL}, problem))
        return false;
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        fresh.values[id] = options[id].needs ? fresh.values[id] : request->values[id];
    *request = fresh;
    return true;
}

static bool apply(Request *request, Change change, Problem *problem) {
    const uint64_t *values = request->values;
    const uint64_t threshold = values[OPTION_THRESHOLD];
    const bool usual_pool = values[OPTION_WORKERS] == default_workers((Clock)values[OPTION_CLOCK]);
    if (change.steering)
        request->steering = *change.steering;
    return change_workload(request, change.workload, problem) &&
           (!change.scheduler ||
            request_read(request, OPTION_SCHEDULER, change.scheduler, problem)) &&
           (!change.clock || request_read(request, OPTION_CLOCK, change.clock, problem)) &&
           request_set(request, OPTION_WORKERS,
                       usual_pool && change.clock
                           ? default_workers((Clock)values[OPTION_CLOCK])
                           : values[OPTION_WORKERS] + (uint64_t)change.workers,
                       problem) &&
           (!change.threshold || request_set(request, OPTION_THRESHOLD,
                                             change.threshold < 0 ? threshold / 2
                                             : threshold          ? 2 * threshold
                                                                  : 1,
                                             problem));
}

/* A recording's arguments are anyone's, so they are read as the child reads its own. */
static Tape *start_again(const void *program, const Heading *like, Change change,
                         Problem *problem) {
    char line[sizeof WORK_COMMAND + ARGUMENTS_SIZE];
    snprintf(line, sizeof line, "%s %s", WORK_COMMAND, like->arguments);
    Request request;
    return request_parse_line(&request, line, problem) && apply(&request, change, problem)
               ? launch(program, &request, HISTORY_CAP, problem)
               : NULL;
}

Launcher launcher_of(const char *program) {
    return (Launcher){start_again, program, workload_name, workload_summary};
}

/* The program is woken when its last job ends, and that is no part of the run. */
static uint64_t time_since(const Probe *probe, uint64_t start) {
    if (!probe->gate)
        return platform_nanoseconds() - start;
    return probe->gate->now > COST_WAKE ? probe->gate->now - COST_WAKE : 0;
}

static Status status_of(const ws_error *error) {
    if (!error)
        return STATUS_OK;
    return error->code == EDEADLK     ? STATUS_DEADLOCK
           : error->code == ECANCELED ? STATUS_CANCELLED
                                      : STATUS_FAILED;
}

static ws_error *run_trial(const Request *request, const Probe *probe, Trial *trial,
                           uint64_t *elapsed) {
    const Workload *workload = request->workload;
    if (workload->prepare && !(trial->data = workload->prepare(&trial->given)))
        return ws_error_new(ENOMEM, "out of memory for the data of %s", workload->name);
    const ws_options pool_options = {.workers = (unsigned)request->values[OPTION_WORKERS],
                                     .scheduler = (ws_scheduler)request->values[OPTION_SCHEDULER]};
    ws_pool *pool = NULL;
    ws_error *error = ws_pool_create(&pool, &pool_options);
    if (error)
        return error;
    const uint64_t start = platform_nanoseconds();
    error = workload->run(pool, trial);
    *elapsed = time_since(probe, start);
    ws_pool_destroy(pool);
    if (!error && !workload->is_right(trial))
        return ws_error_new(EDOM, "%s got a wrong result", workload->name);
    return error;
}

bool work(const Request *request, Problem *problem) {
    const Probe *probe = probe_attach("libwsviz");
    if (!probe)
        return complain(problem, "%s is only for wsviz itself", WORK_COMMAND);
    const uint64_t *values = request->values;
    Trial trial = {
        .given = {.size = values[OPTION_SIZE],
                  .threshold = request->given[OPTION_SERIAL] ? NEVER : values[OPTION_THRESHOLD],
                  .fail_at = values[OPTION_FAIL_AT],
                  .order = (Order)values[OPTION_ORDER],
                  .tree = (Tree)values[OPTION_TREE],
                  .costs = (Costs)values[OPTION_COSTS],
                  .listed_costs = request->costs}};
    Outcome outcome = {0};
    ws_error *error = run_trial(request, probe, &trial, &outcome.elapsed);
    const char *words = error ? error->message : request->workload->no_result;
    outcome.status = status_of(error);
    if (words)
        snprintf(outcome.text, sizeof outcome.text, "%s", words);
    else
        snprintf(outcome.text, sizeof outcome.text, "%" PRIu64, trial.result);
    probe->channel->outcome = outcome;
    ws_error_free(error);
    free(trial.data);
    return true;
}
