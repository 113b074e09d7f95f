#include "cli/launch.h"

#include "base/platform.h"
#include "cli/table.h"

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
    char line[ARGUMENTS_SIZE + sizeof " --serial"];
    snprintf(line, sizeof line, "%s%s", heading.arguments,
             request->given[OPTION_SERIAL] ? " --serial" : "");
    char *arguments[2 * OPTION_COUNT + 4] = {(char *)program, (char *)WORK_COMMAND};
    split_words(line, arguments + 2, COUNT_OF(arguments) - 2);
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
