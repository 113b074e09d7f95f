/* Inside a deque: its slots with the head and the tail, and each side's loads and stores. */
#include "ui/views/parts.h"

enum { SLOT_WIDTH = 15, SLOT_ROWS = 4, MOST_TASKS = SEEN_SLOTS + CURSOR_MOMENTS + 2 };

/* A deque's tasks as they were at its latest access, from the oldest. */
typedef struct {
    const Event *access;
    const Task *tasks[MOST_TASKS];
    int takers[MOST_TASKS]; /* who has had each since, or NOBODY */
    int count;
} Contents;

static void add_task(Contents *contents, const Task *task, int taker) {
    contents->tasks[contents->count] = task;
    contents->takers[contents->count++] = taker;
}

/* The state has the deque as it is now. To get it as it was at the access, `since` events ago, this
 * puts back the tasks stolen or popped since then, and leaves out those pushed. */
static void read_contents(const Cursor *cursor, unsigned since, Contents *contents) {
    const Event *access = contents->access = &cursor_moment(cursor, since)->event;
    for (unsigned back = since; back-- > 0;) {
        const Moment *moment = cursor_moment(cursor, back);
        if (moment->event.kind == EVENT_STEAL && moment->event.victim == access->victim)
            add_task(contents, &moment->task, moment->event.worker);
    }
    for (const Task *task = cursor->state.workers[access->victim].deque.oldest;
         task && contents->count < SEEN_SLOTS + 2; task = task->newer)
        add_task(contents, task, NOBODY);
    for (unsigned back = 0; back < since; back++) {
        const Moment *moment = cursor_moment(cursor, back);
        if (moment->event.worker == access->victim && moment->event.kind == EVENT_POP)
            add_task(contents, &moment->task, moment->event.worker);
        if (moment->event.worker == access->victim && moment->event.kind == EVENT_PUSH &&
            contents->count)
            contents->count--;
    }
}

/* Which of the contents is in a slot, or NOBODY. A thief that has just won has its task behind the
 * tail, and an owner in the middle of a push or a pop has one at the head. */
static int task_in(const Contents *contents, int64_t slot) {
    const Event *access = contents->access;
    const int won = access->detail == ACCESS_WIN && access->worker != access->victim;
    const int64_t offset = slot - access->values[SEEN_TAIL];
    if (offset < 0 || offset >= SEEN_SLOTS)
        return offset == -1 && won && contents->count ? 0 : NOBODY;
    const int index = won + __builtin_popcountll(access->value & ((UINT64_C(1) << offset) - 1));
    const bool held = access->value >> offset & 1 || slot == access->values[SEEN_HEAD];
    return held && index < contents->count ? index : NOBODY;
}

static void draw_slot(Pane pane, const Scene *scene, const Contents *contents, int64_t slot) {
    const int64_t head = contents->access->values[SEEN_HEAD];
    const int64_t tail = contents->access->values[SEEN_TAIL];
    const int index = task_in(contents, slot);
    const int taker = index == NOBODY ? NOBODY : contents->takers[index];
    const Pane inside = put_box(
        take_top(&pane, 3), plain(taker == NOBODY ? COLOUR_BORDER : COLOUR_GOOD),
        taker == NOBODY ? phrase("slot %lld", (long long)slot).text : phrase("to W%d", taker).text);
    if (index != NOBODY) {
        const Task *task = contents->tasks[index];
        put_centred(inside, 0, bold(lineage_colour(task->summary.lineage)),
                    task_name(scene->cursor->tape, &task->label, inside.width).text);
    } else {
        put_centred(inside, 0, plain(COLOUR_MUTED),
                    slot < tail                ? "taken"
                    : slot >= head             ? ""
                    : slot - tail < SEEN_SLOTS ? "hole"
                                               : "…");
    }
    if (slot == tail)
        put_text(pane, 1, 0, bold(COLOUR_STEAL), "▲tail");
    if (slot == head)
        put_landmark(pane, larger(pane.width - 1 - text_width("▲head"), 0), 0, bold(COLOUR_KEY),
                     "▲head", LANDMARK_HEAD_SLOT);
}

/* A long deque hides its middle, never an end. */
static void draw_slots(Pane pane, const Scene *scene, const Contents *contents) {
    const int64_t head = contents->access->values[SEEN_HEAD] & INT32_MAX;
    const int64_t tail = contents->access->values[SEEN_TAIL] & INT32_MAX;
    const int room = larger((pane.width - 1) / SLOT_WIDTH, 1);
    const int64_t last = head > tail ? head : tail;
    const int64_t first = last < room || !tail ? 0 : tail - 1;
    const int before_gap = last - first < room ? room : (room + 1) / 2;
    for (int i = 0; i < room; i++)
        draw_slot(pane_part(pane, i * SLOT_WIDTH + (i >= before_gap), 0, SLOT_WIDTH, SLOT_ROWS),
                  scene, contents, i < before_gap ? first + i : last + 1 - room + i);
    if (before_gap < room)
        put_glyph(pane, before_gap * SLOT_WIDTH, 1, plain(COLOUR_MUTED), L'…');
}

/* What an event did to the deque of `owner`; empty if it did nothing to it. */
static Phrase step_text(const Event *event, int owner) {
    if (event->kind == EVENT_POP && event->worker == owner)
        return phrase("POPS the task");
    if (event->victim != owner)
        return phrase("%s", "");
    return event->kind == EVENT_ACCESS  ? access_text(event)
           : event->kind == EVENT_STEAL ? phrase("STEALS the task")
           : event->kind == EVENT_MISS  ? phrase("MISSES")
                                        : phrase("%s", "");
}

/* The owner's steps are on the left and the thieves' on the right, with the latest lowest. */
static void draw_steps(Pane pane, const Cursor *cursor, int owner) {
    const Pane titles = take_top(&pane, 1);
    put_text(titles, 0, 0, plain(COLOUR_MUTED), "the owner");
    put_text(titles, pane.width / 2, 0, plain(COLOUR_MUTED), "thieves");
    const Event *steps[CURSOR_MOMENTS];
    int count = 0;
    const Moment *moment = NULL;
    for (unsigned back = 0;
         count < pane.height && (moment = cursor_moment(cursor, back)) &&
         steering_is_inside(&cursor->tape->heading.steering, moment->position - 1);
         back++) {
        if (*step_text(&moment->event, owner).text)
            steps[count++] = &moment->event;
    }
    for (int i = 0; i < count; i++) {
        const Event *event = steps[count - 1 - i];
        const bool decides = event->kind != EVENT_ACCESS || event->detail >= ACCESS_WIN;
        const bool fails = event->kind == EVENT_MISS || event->detail == ACCESS_LOSE;
        const Colour colour = !decides ? COLOUR_PLAIN : fails ? COLOUR_WARN : COLOUR_GOOD;
        put_text(pane, event->worker == owner ? 0 : pane.width / 2, i,
                 i == count - 1 ? bold(colour) : plain(colour),
                 phrase("W%d %s", event->worker, step_text(event, owner).text).text);
    }
}

void draw_inside(Pane pane, const Scene *scene) {
    const Cursor *cursor = scene->cursor;
    unsigned since = 0;
    while (cursor_moment(cursor, since) && cursor_moment(cursor, since)->event.kind != EVENT_ACCESS)
        since++;
    if (!cursor_moment(cursor, since)) {
        const Pane inside = put_box(pane, plain(COLOUR_KEY), "inside the deques");
        put_wrapped(
            pane_inset(inside), plain(COLOUR_MUTED),
            "From here, each load and store in a push, a pop or a steal is an event. Step on to "
            "the next one. Press d to come out.");
        return;
    }
    Contents contents = {.count = 0};
    read_contents(cursor, since, &contents);
    const Event *access = contents.access;
    const Phrase ends = label_text("head {}, tail {}, stamp {}", access->values, true);
    Pane inside = put_box(pane, plain(COLOUR_KEY),
                          phrase("inside W%d's deque%s: %s", access->victim,
                                 since ? ", at its last step" : "", ends.text)
                              .text);
    inside = pane_inset(inside);
    draw_slots(take_top(&inside, SLOT_ROWS), scene, &contents);
    draw_steps(inside, cursor, access->victim);
}
