#include "ui/terminal/terminal.h"

#include <curses.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ESCAPE = 27, ESCAPE_MS = 25 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static volatile sig_atomic_t stop_signal;

/* ncurses has one screen, so this has one too. */
static struct {
    SCREEN *screen;
    FILE *input;
    bool ascii, coloured;
    sigset_t usual_mask;
    Canvas drawn, shown;
} terminal;

static void on_stop(int number) {
    stop_signal = number;
}

static void on_crash(int number) {
    endwin(); /* NOLINT(bugprone-signal-handler): the process is lost anyway, the terminal is not */
    raise(number);
}

/* Stops and resizes are let in only while waiting, so none can slip in just before the wait. */
static void catch_signals(void) {
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGWINCH);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        if (signal(stop_signals[i], on_stop) == SIG_IGN)
            signal(stop_signals[i], SIG_IGN);
        sigaddset(&held, stop_signals[i]);
    }
    sigprocmask(SIG_BLOCK, &held, &terminal.usual_mask);
    const struct sigaction crash = {.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], &crash, NULL);
}

static void release_signals(void) {
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        signal(crash_signals[i], SIG_DFL);
    sigprocmask(SIG_SETMASK, &terminal.usual_mask, NULL);
}

static short pair_of(Colour colour, Look look, bool pale) {
    return (short)(1 + (colour + (pale && COLORS >= 256 ? COLOUR_COUNT : 0)) * LOOK_COUNT + look);
}

static void start_colours(void) {
    const char *no_colour = getenv("NO_COLOR");
    terminal.coloured = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                        use_default_colors() == OK && COLOR_PAIRS > (int)COLOUR_COUNT * LOOK_COUNT;
    const int black = theme_black(COLORS);
    for (Colour colour = 0; terminal.coloured && colour < COLOUR_COUNT; colour++) {
        for (int pale = false; pale <= true; pale++) {
            const int number = theme_colour(colour, pale, COLORS);
            init_extended_pair(pair_of(colour, LOOK_PLAIN, pale), number, -1);
            init_extended_pair(pair_of(colour, LOOK_FILLED, pale), black, number);
            init_extended_pair(pair_of(colour, LOOK_SOLID, pale), number, number);
        }
    }
}

/* Terminals send these whatever their entries say, and so do keys pressed before the keypad is on.
 */
static void know_common_keys(void) {
    static const struct {
        const char *sequence;
        int key;
    } common[] = {{"\033[A", KEY_UP},   {"\033[B", KEY_DOWN},   {"\033[C", KEY_RIGHT},
                  {"\033[D", KEY_LEFT}, {"\033[H", KEY_HOME},   {"\033[F", KEY_END},
                  {"\033OH", KEY_HOME}, {"\033OF", KEY_END},    {"\033[1~", KEY_HOME},
                  {"\033[4~", KEY_END}, {"\033[5~", KEY_PPAGE}, {"\033[6~", KEY_NPAGE},
                  {"\033[Z", KEY_BTAB}};
    for (size_t i = 0; i < COUNT_OF(common); i++) {
        if (key_defined(common[i].sequence) == 0)
            define_key(common[i].sequence, common[i].key);
    }
}

bool terminal_open(bool mouse, Problem *problem) {
    terminal.ascii = is_ascii_only();
    terminal.input = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    if (!terminal.input)
        return complain(problem, "there is no keyboard to read");
    const char *name = getenv("TERM");
    if (!name || !*name)
        return complain(problem, "TERM is not set");

    catch_signals();
    terminal.screen = newterm(name, stdout, terminal.input);
    if (!terminal.screen) {
        release_signals();
        return complain(problem, "the terminal type '%s' is unknown", name);
    }
    if (!tigetstr("cup")) {
        terminal_close();
        return complain(problem, "a '%s' terminal cannot move its cursor", name);
    }
    atexit(terminal_close);
    cbreak();
    noecho();
    nodelay(stdscr, true);
    keypad(stdscr, true);
    know_common_keys();
    leaveok(stdscr, true);
    typeahead(-1);
    set_escdelay(ESCAPE_MS);
    curs_set(0);
    mouseinterval(0);
    if (mouse)
        mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED |
                      REPORT_MOUSE_POSITION,
                  NULL);
    start_colours();
    return true;
}

void terminal_close(void) {
    if (!terminal.screen)
        return;
    endwin();
    release_signals();
    delscreen(terminal.screen);
    terminal.screen = NULL;
    canvas_free(&terminal.drawn);
    canvas_free(&terminal.shown);
}

Pane terminal_canvas(void) {
    return canvas_reset(&terminal.drawn, COLS, LINES);
}

Pane terminal_canvas_as_shown(void) {
    const Pane pane = terminal_canvas();
    if (terminal.shown.width == pane.width && terminal.shown.height == pane.height)
        memcpy(terminal.drawn.cells, terminal.shown.cells,
               (size_t)(pane.width * pane.height) * sizeof(Cell));
    return pane;
}

static void show_cell(int x, int y, Cell cell) {
    const Colour colour = cell.style.colour;
    const Look look = cell.style.look;
    attr_t attributes = look == LOOK_BOLD ? A_BOLD : A_NORMAL;
    short pair = 0;
    if (terminal.coloured && theme_colour(colour, false, COLORS) >= 0)
        pair = pair_of(colour, look == LOOK_BOLD ? LOOK_PLAIN : look, cell.style.pale);
    else if (look == LOOK_FILLED)
        attributes = A_REVERSE;

    wchar_t characters[2] = {cell.character};
    if (terminal.ascii)
        characters[0] = cell.character ? theme_ascii(cell.character) : ' ';
    cchar_t complex;
    if (characters[0] && setcchar(&complex, characters, attributes, pair, NULL) == OK)
        mvadd_wch(y, x, &complex);
}

void terminal_show(void) {
    const Canvas drawn = terminal.drawn;
    const Canvas shown = terminal.shown;
    const bool same_size = drawn.width == shown.width && drawn.height == shown.height;
    for (int i = 0; i < drawn.width * drawn.height; i++) {
        const Cell cell = drawn.cells[i];
        if (!same_size || cell.character != shown.cells[i].character ||
            memcmp(&cell.style, &shown.cells[i].style, sizeof cell.style) != 0)
            show_cell(i % drawn.width, i / drawn.width, cell);
    }
    refresh();
    terminal.shown = drawn;
    terminal.drawn = shown;
}

void terminal_wait(double seconds, int bell) {
    const int keyboard = fileno(terminal.input);
    struct pollfd sources[] = {{keyboard, POLLIN}, {bell, POLLIN}};
    const struct timespec limit = {(time_t)seconds,
                                   (long)((seconds - (double)(time_t)seconds) * 1e9)};
    if (ppoll(sources, COUNT_OF(sources), seconds < 0 ? NULL : &limit, &terminal.usual_mask) <= 0)
        return;
    /* With something always ready to read, ppoll would never let a signal in. */
    ppoll(NULL, 0, &(struct timespec){0}, &terminal.usual_mask);
    if (sources[0].revents && !isatty(keyboard))
        stop_signal = SIGHUP;
}

/* The bytes of a key that nobody knows must not act as keys of their own. */
static bool skip_sequence(void) {
    int code = getch();
    if (code != '[' && code != 'O') {
        if (code != ERR)
            ungetch(code);
        return false;
    }
    do
        code = getch();
    while (code >= ' ' && code < '@');
    return true;
}

int terminal_key(void) {
    int code = getch();
    while (code == 0 || (code == ESCAPE && skip_sequence()))
        code = getch();
    if (code == KEY_RESIZE)
        canvas_free(&terminal.shown);
    return code == ERR ? 0 : code;
}

void terminal_put_back(int key) {
    if (key != KEY_MOUSE)
        ungetch(key);
}

int terminal_next_key(double seconds, int *row) {
    int key = terminal_key();
    if (!key) {
        terminal_wait(seconds, -1);
        key = terminal_key();
    }
    if (key != KEY_MOUSE)
        return key;
    const Mouse mouse = terminal_mouse();
    const Spot *spot = terminal_spot_at(mouse.x, mouse.y, 1U << SPOT_ROW | 1U << SPOT_KEY);
    if (mouse.kind != MOUSE_PRESS || !spot)
        return mouse.kind == MOUSE_UP ? KEY_UP : mouse.kind == MOUSE_DOWN ? KEY_DOWN : 0;
    if (spot->kind == SPOT_KEY)
        return (int)spot->value;
    *row = (int)spot->value;
    return KEY_ENTER;
}

Mouse terminal_mouse(void) {
    MEVENT event;
    if (getmouse(&event) != OK)
        return (Mouse){MOUSE_NOTHING};
    const MouseKind kind = event.bstate & BUTTON1_PRESSED    ? MOUSE_PRESS
                           : event.bstate & BUTTON1_RELEASED ? MOUSE_RELEASE
                           : event.bstate & BUTTON4_PRESSED  ? MOUSE_UP
                           : event.bstate & BUTTON5_PRESSED  ? MOUSE_DOWN
                                                             : MOUSE_MOVE;
    /* Terminfo has no way to ask for drags. Turning the mouse off, as endwin does, ends them. */
    if (kind == MOUSE_PRESS) {
        fputs("\033[?1002h", stdout);
        fflush(stdout);
    }
    return (Mouse){kind, event.x, event.y};
}

const Spot *terminal_spot_at(int x, int y, unsigned kinds) {
    for (size_t i = terminal.shown.spot_count; i-- > 0;) {
        const Pane pane = terminal.shown.spots[i].pane;
        if (kinds >> terminal.shown.spots[i].kind & 1 && x >= pane.x && x < pane.x + pane.width &&
            y >= pane.y && y < pane.y + pane.height)
            return &terminal.shown.spots[i];
    }
    return NULL;
}

const Spot *terminal_spot_of(SpotKind kind) {
    return pane_spot((Pane){&terminal.shown, 0, 0, terminal.shown.width, terminal.shown.height},
                     kind, 0);
}

int terminal_stop_signal(void) {
    return stop_signal;
}
