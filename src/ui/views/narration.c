/* The words on the screen: the latest event, the log of those before it, and the summary. */
#include "report/report.h"
#include "ui/views/parts.h"

static Colour colour_of(const Event *event) {
    const bool stands_out = event->kind == EVENT_STEAL || event->kind == EVENT_DEADLOCK ||
                            (event->kind == EVENT_END && event->detail == END_FAILED);
    return stands_out ? COLOUR_STEAL : COLOUR_PLAIN;
}

/* With the task's whole label if that fits. */
static Sentence fitted(const Tape *tape, const Moment *moment, int width) {
    const Sentence full = sentence_of(tape, moment, false);
    return text_width(full.what.text) <= width ? full : sentence_of(tape, moment, true);
}

/* The second text is shown only if the first leaves room for it whole. */
static void put_two(Pane pane, Style style, const char *first, const char *second) {
    take_top(&pane, put_wrapped(pane, style, first));
    if (pane.height > 1 || text_width(second) <= pane.width)
        put_wrapped(pane, plain(COLOUR_MUTED), second);
}

static void tell_fast_forward(Pane pane, const Scene *scene) {
    const State *state = &scene->cursor->state;
    const Steal *steal = &state->facts.summary.steals.last;
    unsigned busy = 0;
    for (unsigned w = 0; w < state->facts.workers; w++)
        busy += is_occupied(state, w);
    const Phrase how =
        busy < state->facts.workers || state->facts.summary.peak_shared > 0
            ? phrase("%u of %s busy.", busy, count_of(state->facts.workers, "worker").text)
            : phrase("Every worker is busy at its own deque, so nobody steals.");
    const Phrase last =
        steal->position
            ? phrase("Last steal: W%d took %s from W%d.", steal->thief,
                     label_of(scene->cursor->tape, &steal->label, true).text, steal->victim)
            : phrase("No steals so far.");
    put_two(pane, plain(COLOUR_PLAIN),
            phrase("%s %s", scene->badge == BADGE_REWIND ? "Rewinding." : "Fast forward.", how.text)
                .text,
            last.text);
}

static void tell_ending(Pane pane, const Tape *tape) {
    const Outcome *outcome = &tape->outcome;
    const Counts counts = state_counts(&tape->latest);
    const Phrase totals =
        phrase("%s, %s and %s. Home goes back to the start.", count_of(counts.tasks, "task").text,
               count_of(counts.pops, "pop").text, count_of(counts.steals, "steal").text);
    if (tape_abilities(tape).has_own_exit_status && outcome->status == STATUS_OK)
        put_two(pane, bold(COLOUR_GOOD), "Done: the program has exited with status 0.",
                totals.text);
    else if (outcome->status == STATUS_OK)
        put_two(pane, bold(COLOUR_GOOD), phrase("Done: the result is %s.", outcome->text).text,
                totals.text);
    else if (outcome->status == STATUS_DEADLOCK && !tape_abilities(tape).has_own_exit_status)
        put_two(pane, bold(COLOUR_STEAL),
                "Ended in a deadlock: its joins failed, and the rest was cancelled.",
                "The report (5) says who waited for what.");
    else
        put_two(pane, bold(COLOUR_STEAL),
                phrase("Ended (%s): %s", status_names[outcome->status], outcome->text).text,
                totals.text);
}

static void tell_opening(Pane pane, const Cursor *cursor) {
    const Scheduler scheduler = cursor->tape->heading.scheduler;
    if (has_one_queue(cursor))
        put_two(pane, bold(COLOUR_PLAIN),
                "All the workers share one queue, as in an ordinary pool.",
                tape_abilities(cursor->tape).has_foreign_costs
                    ? "Nobody steals. A worker in a join runs only the tasks that it waits for."
                    : "A worker in a join only waits, and takes nothing meanwhile.");
    else
        put_two(pane, bold(COLOUR_PLAIN), "Each worker has a deque: its own queue of tasks.",
                scheduler == SCHEDULER_STATIC
                    ? "It pushes and pops at the head. Here nobody steals."
                : scheduler == SCHEDULER_FIFO
                    ? "Outside a join it takes its oldest task, as thieves do."
                    : "It pushes and pops at the head. Idle workers steal from the tail.");
}

void draw_sentence(Pane pane, const Scene *scene) {
    const Cursor *cursor = scene->cursor;
    const Moment *moment = scene_moment(scene);
    const bool waits =
        scene->badge == BADGE_LIVE && cursor_position(cursor) == tape_end(cursor->tape);
    const double silence = waits ? tape_silence(cursor->tape) : 0;
    if (scene->prompt.why) {
        put_two(pane, bold(COLOUR_KEY), scene->prompt.what.text, scene->prompt.why);
    } else if (cursor->damaged) {
        put_wrapped(pane, bold(COLOUR_STEAL), "The recording is damaged after this event.");
    } else if (scene->notice) {
        put_wrapped(pane, bold(COLOUR_WARN), scene->notice);
    } else if (cursor->tape->source && !tape_end(cursor->tape) &&
               tape_abilities(cursor->tape).may_have_no_task) {
        put_wrapped(pane, bold(COLOUR_PLAIN), "The program is running, and has made no task yet.");
    } else if (cursor_at_end(cursor)) {
        tell_ending(pane, cursor->tape);
    } else if (silence > 0) {
        put_two(pane, bold(COLOUR_WARN), phrase("No event for %.0f s.", silence).text,
                "The run is in a long task, outside its pool, or stuck.");
    } else if (moment) {
        const int room = pane.width >= 60 ? pane.width : pane.width * pane.height - 12;
        const Sentence sentence = fitted(cursor->tape, moment, room);
        put_two(pane, bold(colour_of(&moment->event)), sentence.what.text, sentence.why);
    } else if (scene->rate > 0) {
        tell_fast_forward(pane, scene);
    } else if (cursor_position(cursor) > 0) {
        put_wrapped(pane, bold(COLOUR_WARN),
                    "The events before this one are gone: the history has reached its cap.");
    } else if (!cursor->tape->source && cursor->tape->outcome.status == STATUS_INCOMPLETE) {
        put_wrapped(pane, bold(COLOUR_WARN),
                    phrase("Incomplete: %s.", cursor->tape->outcome.text).text);
    } else {
        tell_opening(pane, cursor);
    }
}

void draw_log(Pane pane, const Scene *scene) {
    if (pane.height < 3)
        return;
    const Cursor *cursor = scene->cursor;
    const Pane inside = put_box(pane, plain(COLOUR_BORDER), "events");
    const int number_end = 1 + larger(text_width(with_commas(cursor_position(cursor)).text), 5);
    const Pane words = pane_part(inside, number_end + 2, 0, inside.width, inside.height);
    const Moment *moment = NULL;
    for (int back = 0; back < inside.height && (moment = cursor_moment(cursor, (unsigned)back));
         back++) {
        const int y = inside.height - 1 - back;
        Style style = plain(colour_of(&moment->event));
        if (style.colour == COLOUR_PLAIN && (back > 0 || scene->rate > 0))
            style.colour = COLOUR_MUTED;
        put_right(inside, number_end, y, plain(COLOUR_MUTED), with_commas(moment->position).text);
        put_text(words, 0, y, style, fitted(cursor->tape, moment, words.width).what.text);
    }
}

void draw_summary(Pane pane, const Scene *scene) {
    enum { WIDTH = 60, KEY_WIDTH = 9, WIDE_ROWS = 3, COLUMNS = 3 };
    const Tape *tape = scene->cursor->tape;
    const bool ok = tape->outcome.status == STATUS_OK;
    const Report report = report_of(tape, &tape->latest);
    const Pane inside =
        put_dialog(pane, WIDTH, 7, ok ? COLOUR_GOOD : COLOUR_STEAL, ok ? "Done" : "Ended");

    /* The status is in the title. The result and the time have a row each; counts share rows. */
    int shown = 0;
    static const char *const keys[] = {"result", "error",  "elapsed", "clock",  "workers",
                                       "tasks",  "pushes", "pops",    "steals", "misses"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const Row *row = rows_find(&report.rows, keys[i]);
        if (!row || row->type == VALUE_NULL)
            continue;
        const int count = shown++ - WIDE_ROWS;
        const int x = count < 0 ? 0 : count % COLUMNS * (inside.width / COLUMNS);
        const int y = count < 0 ? count + WIDE_ROWS : WIDE_ROWS + count / COLUMNS;
        put_text(inside, x, y, plain(COLOUR_MUTED), row->key);
        put_text(inside, x + KEY_WIDTH, y,
                 shown == 1 ? bold(ok ? COLOUR_GOOD : COLOUR_STEAL) : plain(COLOUR_PLAIN),
                 row->shown.text);
    }
    const Findings findings = report.findings;
    put_text(inside, 0, inside.height - 2, bold(findings.count ? COLOUR_WARN : COLOUR_GOOD),
             findings.count
                 ? phrase("Finding: %s. Press 5 for the report.", findings.items[0].id).text
             : report.notes.count ? "No findings, but there are notes. Press 5 for the report."
                                  : "No findings. Press 5 for the report.");
    const Counts counts = state_counts(&tape->latest);
    if (ok && !tape_abilities(tape).has_foreign_costs && counts.steals &&
        counts.tasks / counts.steals >= 2)
        put_text(inside, 0, inside.height - 1, bold(COLOUR_PLAIN),
                 phrase("One task in %s was stolen. Their owners popped the rest.",
                        with_commas(counts.tasks / counts.steals).text)
                     .text);
}
