/* The table of views, and the frame around one: the heading above; the sentence, scrubber and hints
 * below. */
#include "ui/views/parts.h"

const View *const views[VIEW_COUNT] = {
    [VIEW_DEQUES] = &deques_view, [VIEW_TIMELINE] = &timeline_view, [VIEW_TREE] = &tree_view,
    [VIEW_STEALS] = &steals_view, [VIEW_REPORT] = &report_view,
};

Scene scene_at(const Cursor *cursor) {
    return (Scene){.cursor = cursor,
                   .badge = cursor_at_end(cursor) ? BADGE_DONE : BADGE_PAUSED,
                   .settings.row = NOBODY,
                   .phase = 1,
                   .selection.worker = NOBODY,
                   .followed = NOBODY,
                   .victim = NOBODY};
}

const Moment *scene_moment(const Scene *scene) {
    return scene->rate > 0 || cursor_at_end(scene->cursor) ? NULL : cursor_moment(scene->cursor, 0);
}

static Phrase speed_text(const Scene *scene) {
    if (scene->followed != NOBODY)
        return phrase("on W%d", scene->followed);
    if (scene->speed == 0 && scene->rate == 0)
        return phrase("auto");
    const bool silent = scene->badge == BADGE_LIVE && tape_silence(scene->cursor->tape) > 0;
    const double speed = scene->speed > 0 ? scene->speed : silent ? 0 : scene->rate;
    return phrase("%s/s", in_short((uint64_t)speed).text);
}

static void draw_heading(Pane pane, const Scene *scene) {
    enum { SPEED_WIDTH = 6, ROOMY = 60 };
    static const struct {
        const char *text;
        Colour colour;
    } badges[] = {
        [BADGE_PAUSED] = {" PAUSED ", COLOUR_WARN}, [BADGE_LIVE] = {"  LIVE  ", COLOUR_GOOD},
        [BADGE_REPLAY] = {" REPLAY ", COLOUR_KEY},  [BADGE_SEEKING] = {"  SEEK  ", COLOUR_WARN},
        [BADGE_REWIND] = {" REWIND ", COLOUR_KEY},  [BADGE_DONE] = {"  DONE  ", COLOUR_MUTED},
    };
    const Heading *heading = &scene->cursor->tape->heading;
    int end = pane.width;
    if (!scene->commentary.lesson) {
        put_right(pane, end, 0, plain(COLOUR_PLAIN), speed_text(scene).text);
        end -= SPEED_WIDTH + 1;
    }
    end = put_right(pane, end, 0, filled(badges[scene->badge].colour), badges[scene->badge].text);
    end = put_right(pane, end - 1, 0, plain(COLOUR_MUTED),
                    steering_has_moved(&heading->steering, cursor_position(scene->cursor))
                        ? "paced, steered"
                        : clock_names[heading->clock]);

    const Pane left = pane_part(pane, 0, 0, end - 1, 1);
    const bool usual = heading->scheduler == SCHEDULER_STEAL;
    const char *runtime =
        tape_abilities(scene->cursor->tape).names_its_runtime ? heading->runtime : "";
    const Phrase pool = phrase("%s%s%s%s%s", runtime, *runtime ? ", " : "",
                               count_of(scene->cursor->state.facts.workers, "worker").text,
                               usual ? "" : ", ", usual ? "" : scheduler_names[heading->scheduler]);
    const int needed = text_width(heading->title) + 2 + text_width(pool.text);
    int x = needed + 7 <= left.width ? put_text(left, 0, 0, bold(COLOUR_KEY), "wsviz") + 2 : 0;
    const int kept = pane.width >= ROOMY ? text_width(pool.text) + 2 : 0;
    const Pane title = pane_part(left, 0, 0, left.width - kept, 1);
    x = smaller(put_text(title, x, 0, bold(COLOUR_PLAIN), heading->title), title.width);
    if (x + 2 + text_width(pool.text) <= left.width)
        put_text(left, x + 2, 0, plain(COLOUR_MUTED), pool.text);
}

static Phrase whereabouts(const Scene *scene) {
    const Task *task = tasks_find(&scene->cursor->state.tasks, scene->selection.task.id);
    if (!task)
        return phrase(cursor_position(scene->cursor) > scene->selection.seen ? "joined"
                                                                             : "yet to come");
    if (task->location == AT_DEQUE)
        return phrase("in W%d's deque", task->worker);
    if (task->location == AT_STACK)
        return phrase("on W%d", task->worker);
    return phrase(task->location == AT_FINISHED ? "done" : "queued");
}

static void draw_selected_task(Pane row, const Scene *scene) {
    const Phrase label = label_of(scene->cursor->tape, &scene->selection.task.label, true);
    int x = put_text(row, 0, 0, filled(COLOUR_KEY), phrase(" %s ", label.text).text);
    x = put_text(row, x + 1, 0, plain(COLOUR_KEY), whereabouts(scene).text);
    put_text(row, x + 2, 0, plain(COLOUR_MUTED), "p push  x steal  b begin  e end");
}

static void draw_tabs(Pane row, const Scene *scene) {
    const uint32_t inbox = scene->cursor->state.places.lists[AT_INBOX].count;
    if (inbox && row.width >= 70)
        put_right(row, row.width, 0, plain(COLOUR_WARN),
                  phrase("inbox %s", with_commas(inbox).text).text);
    int x = 0;
    for (ViewId view = 0; view < VIEW_COUNT; view++) {
        const Phrase name = phrase(view == scene->settings.view ? "[%d %s]" : " %d %s ",
                                   (int)view + 1, views[view]->name);
        pane_mark(pane_part(row, x, 0, text_width(name.text), 1), SPOT_KEY, '1' + (uint64_t)view);
        const Style style = view == scene->settings.view ? bold(COLOUR_KEY) : plain(COLOUR_BORDER);
        x = put_text(row, x, 0, style, name.text) + 1;
    }
}

static void draw_selection(Pane row, const Scene *scene) {
    const State *state = &scene->cursor->state;
    if (scene->selection.task.id) {
        draw_selected_task(row, scene);
        return;
    }
    if (scene->selection.worker == NOBODY || scene->selection.worker >= (int)state->facts.workers) {
        draw_tabs(row, scene);
        return;
    }
    const WorkerFacts *facts = &state->workers[scene->selection.worker].facts;
    const Task *task = state_running(state, (unsigned)scene->selection.worker);
    const Phrase doing =
        task ? label_of(scene->cursor->tape, &task->label, true) : phrase("no task");
    if (tape_abilities(scene->cursor->tape).can_be_steered && row.width >= 60)
        row.width = put_right(row, row.width, 0, plain(COLOUR_MUTED), "Enter move  R rob") - 1;
    const int x =
        put_text(row, 0, 0, filled(COLOUR_KEY), phrase(" W%d ", scene->selection.worker).text);
    put_text(row, x + 1, 0, plain(COLOUR_KEY),
             phrase("%s; robbed %s; %s; peak depth %u", doing.text,
                    count_of(facts->summary.robbed, "time").text,
                    count_of(facts->counts.misses, "miss").text, facts->summary.peak_depth)
                 .text);
}

/* A lesson's words take the place of all but the sentence, unless there is room for both. */
void draw_screen(Pane pane, const Scene *scene) {
    enum { ROOM_FOR_BOTH = 30 };
    const Pane whole = pane;
    const bool in_lesson = scene->commentary.lesson;
    const bool terse = in_lesson && whole.height < ROOM_FOR_BOTH;
    draw_heading(pane_inset(take_top(&pane, 1)), scene);
    draw_hints(pane_inset(take_bottom(&pane, whole.height >= 10)),
               in_lesson ? &lesson_keys : &dashboard_keys,
               scene->badge == BADGE_PAUSED || scene->badge == BADGE_DONE);
    if (in_lesson)
        scene->commentary.draw_panel(&pane, scene);
    draw_scrubber(pane_inset(take_bottom(&pane, !terse)), scene);
    draw_sentence(pane_inset(take_bottom(&pane, whole.height >= 8 && !terse ? 2 : 1)), scene);
    draw_selection(pane_inset(take_bottom(&pane, whole.height >= 16 && !terse)), scene);
    draw_output(&pane, scene);
    views[scene->settings.view]->draw(pane, scene);
    if (in_lesson)
        scene->commentary.draw_pointer(pane, scene);
}
