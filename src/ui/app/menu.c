/* The small menu that changes the workload, the scheduler and the clock. */
#include "ui/app/overlay.h"

static const char *scheduler_summary(size_t index) {
    static const char *const summaries[SCHEDULER_COUNT] = {
        [SCHEDULER_STEAL] = "a deque for each worker; idle workers steal",
        [SCHEDULER_FIFO] = "the same, but outside a join a worker takes its oldest task",
        [SCHEDULER_SHARED] = "one queue for all, and a join only waits",
        [SCHEDULER_STATIC] = "a deque for each worker, and nobody steals",
    };
    return summaries[index];
}

static const char *clock_summary(size_t index) {
    return index == CLOCK_PACED ? "workers take turns in model time: repeatable, and can be steered"
                                : "workers run freely, and time is measured";
}

typedef struct {
    const char *title;
    NameOf name, summary;
} Line;

static Line line_of(const Launcher *launcher, MenuRow row) {
    const Line lines[MENU_ROWS] = {
        [MENU_WORKLOAD] = {"workload", launcher->workload_name, launcher->workload_summary},
        [MENU_SCHEDULER] = {"scheduler", scheduler_name, scheduler_summary},
        [MENU_CLOCK] = {"clock", clock_name, clock_summary},
    };
    return lines[row];
}

static bool open_menu(Controls *controls) {
    const Heading *heading = &controls->tape->heading;
    const int workload = larger(find_name(heading->workload, controls->launcher->workload_name), 0);
    controls->menu =
        (Menu){MENU_WORKLOAD, {workload, (int)heading->scheduler, (int)heading->clock}};
    return true;
}

static bool act_in_menu(Controls *controls, Action action) {
    Menu *menu = &controls->menu;
    const int down =
        (action == ACTION_SELECT_DOWN || action == ACTION_NEXT_VIEW) - (action == ACTION_SELECT_UP);
    const int right =
        (action == ACTION_FORWARD || action == ACTION_PAUSE) - (action == ACTION_BACK);
    menu->row = (MenuRow)(((int)menu->row + down + MENU_ROWS) % MENU_ROWS);
    int count = 1;
    while (line_of(controls->launcher, menu->row).name((size_t)count))
        count++;
    menu->chosen[menu->row] = (menu->chosen[menu->row] + right + count) % count;
    const Change change = {.from_menu = true,
                           .workload = (size_t)menu->chosen[MENU_WORKLOAD],
                           .scheduler = (Scheduler)menu->chosen[MENU_SCHEDULER],
                           .clock = (Clock)menu->chosen[MENU_CLOCK]};
    if (action == ACTION_ENTER)
        controls_restart(controls, change);
    return true;
}

static bool click_in_menu(Controls *controls, Mouse mouse) {
    const Spot *row = terminal_spot_at(mouse.x, mouse.y, 1U << SPOT_ROW);
    if (row) {
        controls->menu.row = (MenuRow)row->value;
        controls_act(controls, ACTION_FORWARD);
    }
    return row;
}

static void draw_line(Pane pane, const Controls *controls, MenuRow row) {
    enum { NAMES = 12 };
    const Menu *menu = &controls->menu;
    const Line line = line_of(controls->launcher, row);
    const bool current = row == menu->row;
    pane_mark(pane, SPOT_ROW, row);
    put_glyph(pane, 0, 0, bold(COLOUR_KEY), current ? L'▶' : ' ');
    put_text(pane, 2, 0, current ? bold(COLOUR_PLAIN) : plain(COLOUR_MUTED), line.title);

    /* A narrow screen starts at the chosen name. */
    const bool all = NAMES + text_width(list_names(line.name).text) <= pane.width;
    int x = NAMES;
    for (int i = all ? 0 : menu->chosen[row]; line.name((size_t)i); i++) {
        const bool chosen = i == menu->chosen[row];
        const Style style = !chosen   ? plain(COLOUR_MUTED)
                            : current ? filled(COLOUR_KEY)
                                      : bold(COLOUR_KEY);
        x = put_text(pane, x, 0, style,
                     phrase(chosen ? "[%s]" : " %s ", line.name((size_t)i)).text);
    }
}

static void draw_menu(Pane pane, const Controls *controls) {
    enum { WIDTH = 70 };
    const Menu *menu = &controls->menu;
    Pane inside = put_dialog(pane, WIDTH, MENU_ROWS + 5, COLOUR_KEY, "Run something else");
    for (MenuRow row = 0; row < MENU_ROWS; row++)
        draw_line(take_top(&inside, 1), controls, row);
    draw_hints(take_bottom(&inside, 1), &menu_keys, false);
    put_text(inside, 2, 2, plain(COLOUR_MUTED),
             "Another workload starts with its default size and threshold.");
    put_text(inside, 2, 1, plain(COLOUR_PLAIN),
             line_of(controls->launcher, menu->row).summary((size_t)menu->chosen[menu->row]));
}

const Overlay menu_overlay = {ACTION_MENU, .open = open_menu, .draw = draw_menu, .act = act_in_menu,
                              .click = click_in_menu};
