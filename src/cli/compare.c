/* `wsviz compare`: runs each variant in turn, and shows them side by side. */
#include "cli/commands.h"
#include "ui/playback/playback.h"
#include "ui/terminal/terminal.h"
#include "ui/views/chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TIMINGS = 5 };

typedef struct {
    const Launcher *launcher;
    Request requests[MAX_VARIANTS];
    Comparison comparison;
} Plan;

/* A number that must lie within the size, or a list that sets it, holds the size still. */
static bool size_can_vary(const Request *request, Problem *problem) {
    bool is_held = request->has_list;
    Phrase holders = {""};
    for (OptionId id = OPTION_OWN; option_at(id).own; id++) {
        const OwnOption *own = option_at(id).own;
        is_held |= own->past_size && request->given[id];
        if (own->past_size || own->list_of)
            holders = phrase("%s%s%s--%s", holders.text, *holders.text ? " or " : "",
                             own->list_of ? "a list of " : "", own->name);
    }
    return !is_held || complain(problem, "the size cannot vary with %s", holders.text);
}

static bool check_variable(const Request *request, const char *name, Problem *problem) {
    const char *near = nearest_name(name, variable_name);
    const OptionId id = option_named(name);
    if (find_name(name, variable_name) < 0)
        return near ? complain(problem, "--vary cannot vary '%.60s'; did you mean %s?", name, near)
                    : complain(problem, "--vary can vary %s, not '%.60s'",
                               list_names(variable_name).text, name);
    if (id == OPTION_SIZE && !size_can_vary(request, problem))
        return false;
    return !request->given[id] ||
           complain(problem, "--%s is both set and varied", option_at(id).name);
}

/* Reads "threshold=10,100,1k". */
static bool plan_variants(Plan *plan, const Request *base, Problem *problem) {
    Comparison *comparison = &plan->comparison;
    const char *text = base->texts[OPTION_VARY];
    const int length = (int)strcspn(text, "=");
    const char *rest = text + length + (text[length] == '=');
    const Phrase name = phrase("%.*s", length, text);
    const OptionId id = option_named(name.text);
    if (!check_variable(base, name.text, problem))
        return false;
    comparison->option = option_at(id).name;
    comparison->clock = (Clock)base->values[OPTION_CLOCK];
    for (; *rest; comparison->count++) {
        Phrase item;
        if (comparison->count == MAX_VARIANTS)
            return complain(problem, "--vary can list at most %d values", MAX_VARIANTS);
        Request *request = memcpy(&plan->requests[comparison->count], base, sizeof *base);
        if (!next_in_list(&rest, comparison->count == 0, &item, problem) ||
            !request_read(request, id, item.text, problem))
            return false;
        Variant *variant = &comparison->variants[comparison->count];
        variant->is_number = !option_at(id).names;
        variant->number = request->values[id];
        FILE *out = writer_of(variant->value, sizeof variant->value);
        request_print(request, id, out);
        fclose(out);
    }
    FILE *title = writer_of(comparison->title, sizeof comparison->title);
    fprintf(title, "%s by %s", base->workload->name, comparison->option);
    for (OptionId other = 0; other < OPTION_COUNT; other++) {
        if (base->given[other])
            print_option(base, other, "  ", title);
    }
    fclose(title);
    return comparison->count ||
           complain(problem, "--vary needs values, as in %s=A,B", comparison->option);
}

/* If a signal interrupts the run, wsviz dies of it here. */
static Tape *finished(const Plan *plan, const Request *request, Problem *problem) {
    Tape *tape = launch(plan->launcher, request, 0, problem);
    if (tape)
        run_to_end(tape);
    die_of_interruption();
    return tape;
}

static int by_value(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* The median of several untraced runs. If one goes wrong, so has the variant. */
static bool time_untraced(const Plan *plan, Request request, Variant *variant, uint64_t *median,
                          Problem *problem) {
    uint64_t times[TIMINGS];
    request.given[OPTION_NO_TRACE] = true;
    for (int i = 0; i < TIMINGS; i++) {
        Tape *tape = finished(plan, &request, problem);
        if (!tape)
            return false;
        times[i] = tape->outcome.elapsed;
        if (tape->outcome.status != STATUS_OK)
            variant->outcome = tape->outcome;
        tape_free(tape);
    }
    qsort(times, TIMINGS, sizeof *times, by_value);
    *median = times[TIMINGS / 2];
    return true;
}

static Request plain_serial(Request request) {
    request.values[OPTION_WORKERS] = 1;
    request.values[OPTION_SCHEDULER] = WS_STEAL;
    request.given[OPTION_SERIAL] = true;
    return request;
}

static bool measure(Plan *plan, unsigned index, Problem *problem) {
    const Request *request = &plan->requests[index];
    Variant *variant = &plan->comparison.variants[index];
    Tape *tape = finished(plan, request, problem);
    if (!tape)
        return false;
    variant_read(variant, tape);
    tape_free(tape);
    if (plan->comparison.clock == CLOCK_PACED || variant->outcome.status != STATUS_OK)
        return true;
    if (!time_untraced(plan, *request, variant, &variant->elapsed, problem))
        return false;
    const bool known = index && variant[-1].outcome.status == STATUS_OK &&
                       request[-1].values[OPTION_SIZE] == request->values[OPTION_SIZE];
    if (known)
        variant->serial = variant[-1].serial;
    return known || time_untraced(plan, plain_serial(*request), variant, &variant->serial, problem);
}

/* Speed-up is measured against the least work of any variant of that size. Work that only some of
 * them do, as a search's workers do past its target, would otherwise count as a gain. */
static void use_least_work(Plan *plan) {
    Variant *variants = plan->comparison.variants;
    for (unsigned i = 0; i < plan->comparison.count; i++) {
        for (unsigned other = 0; other < plan->comparison.count; other++) {
            if (variants[other].outcome.status == STATUS_OK &&
                variants[other].work < variants[i].serial &&
                plan->requests[other].values[OPTION_SIZE] == plan->requests[i].values[OPTION_SIZE])
                variants[i].serial = variants[other].work;
        }
    }
}

/* ---- The screens: a table with a chart, and a race ---- */

static const double race_seconds = 12;

/* Waits for the next action, or for `seconds`. A signal counts as quitting. */
static Action next_action(const KeyMap *map, double seconds, int *row) {
    const int key = terminal_next_key(seconds, row);
    return terminal_stop_signal() ? ACTION_QUIT : key_action(map, key);
}

static void play_race(const Comparison *comparison, Race *race) {
    for (bool paused = false;;) {
        draw_race(terminal_canvas(), comparison, race);
        terminal_show();
        const bool moves = !paused && race->share < 1;
        const Action action = next_action(&race_keys, moves ? FRAME_SECONDS : -1, &(int){0});
        if (action == ACTION_QUIT)
            return;
        const bool steps = action == ACTION_FORWARD || action == ACTION_BACK;
        paused = action == ACTION_PAUSE ? !paused : steps || (paused && action != ACTION_RESTART);
        race->share = action == ACTION_START || action == ACTION_RESTART ? 0
                      : action == ACTION_END                             ? 1
                      : steps ? race->share + (action == ACTION_FORWARD ? 0.02 : -0.02)
                              : race->share + moves * FRAME_SECONDS / race_seconds;
        race->share = fmax(0, fmin(race->share, 1));
    }
}

/* The chosen variant races its neighbours. */
static bool race(const Plan *plan, int chosen, Problem *problem) {
    const Comparison *comparison = &plan->comparison;
    const int count = smaller((int)comparison->count, MAX_RACERS);
    Race race = {.first = (unsigned)clamped(chosen - 1, 0, (int)comparison->count - count)};

    bool ready = true;
    for (; ready && (int)race.count < count; race.count++) {
        Tape *tape = race.tapes[race.count] =
            launch(plan->launcher, &plan->requests[race.first + race.count], HISTORY_CAP, problem);
        ready = tape && await_events(tape, UINT64_MAX);
    }
    const bool started = race.tapes[race.count - 1];
    if (ready)
        play_race(comparison, &race);
    while (race.count)
        tape_free(race.tapes[--race.count]);
    return started;
}

/* On the open terminal, until the user quits. False if a variant could not be started. */
static bool browse(const Plan *plan, Problem *problem) {
    const Comparison *comparison = &plan->comparison;
    const int last = (int)comparison->count - 1;
    for (int chosen = 0; !terminal_stop_signal();) {
        draw_comparison(terminal_canvas(), comparison, chosen);
        terminal_show();
        const Action action = next_action(&comparison_keys, -1, &chosen);
        if (action == ACTION_QUIT)
            break;
        chosen += (action == ACTION_SELECT_DOWN || action == ACTION_FORWARD) -
                  (action == ACTION_SELECT_UP || action == ACTION_BACK);
        chosen = clamped(chosen, 0, last);
        if (action == ACTION_RACE && !race(plan, chosen, problem))
            return false;
        if (action != ACTION_ENTER)
            continue;
        Tape *tape = launch(plan->launcher, &plan->requests[chosen], HISTORY_CAP, problem);
        if (!tape)
            return false;
        show_dashboard(plan->launcher, plan->requests, &tape, 0, problem);
        tape_free(tape);
    }
    return true;
}

static ExitStatus compare(Plan *plan, const Request *request, Problem *problem) {
    const Comparison *comparison = &plan->comparison;
    if (!plan_variants(plan, request, problem))
        return EXIT_USAGE;
    for (unsigned i = 0; i < comparison->count; i++) {
        if (isatty(STDERR_FILENO))
            fprintf(stderr, "\r%s %-24s\r", comparison->option, comparison->variants[i].value);
        if (!measure(plan, i, problem))
            return EXIT_FAILED;
    }
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "%40s\r", "");
    if (comparison->clock == CLOCK_PACED)
        use_least_work(plan);

    if (request->given[OPTION_CSV] || !can_show(request)) {
        (request->given[OPTION_CSV]    ? comparison_csv
         : request->given[OPTION_JSON] ? comparison_json
                                       : comparison_text)(comparison, stdout);
        return EXIT_OK;
    }
    const bool shown = browse(plan, problem);
    terminal_close();
    die_of_interruption();
    return shown ? EXIT_OK : EXIT_FAILED;
}

ExitStatus command_compare(const Launcher *launcher, const Request *request) {
    Plan *plan = allocate(1, sizeof *plan);
    plan->launcher = launcher;
    Problem problem;
    const ExitStatus status = compare(plan, request, &problem);
    free(plan);
    return status == EXIT_OK ? status : fail(status, &problem);
}
