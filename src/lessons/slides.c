#include "lessons/slides.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Slides *slides;
    const Launcher *launcher;
    Cursor *cursor;
    Problem *problem;
} Player;

static bool slides_own(const Slides *slides, const Tape *tape) {
    for (unsigned i = 0; i < slides->count; i++) {
        if (slides->items[i].tape == tape)
            return true;
    }
    return false;
}

void slides_free(Slides *slides) {
    while (slides && slides->count) {
        Tape *tape = slides->items[--slides->count].tape;
        if (!slides_own(slides, tape))
            tape_free(tape);
    }
    free(slides);
}

/* Moves to a place in a tape or, given NULL, lets go of the last one. */
static void move_to(Player *player, Tape *tape, uint64_t position) {
    Tape *last = player->cursor ? player->cursor->tape : NULL;
    cursor_free(player->cursor);
    if (last != tape && !slides_own(player->slides, last))
        tape_free(last);
    player->cursor = tape ? cursor_new(tape) : NULL;
    if (tape)
        cursor_seek(player->cursor, position);
}

static const Slide *slide_named(const Player *player, const char *name) {
    for (unsigned i = 0; i < player->slides->count; i++) {
        const Slide *slide = &player->slides->items[i];
        if (slide->page->name && strcmp(slide->page->name, name) == 0)
            return slide;
    }
    complain(player->problem, "no page is named %s", name);
    return NULL;
}

static bool look_up(const Player *player, char *name, Phrase *value) {
    char *page = name;
    strsep(&page, "@");
    const Slide *slide = page ? slide_named(player, page) : NULL;
    if (page && !slide)
        return false;
    Cursor *there = slide ? cursor_new(slide->tape) : NULL;
    if (there)
        cursor_seek(there, slide->position);
    const bool known = figure_read(there ? there : player->cursor, name, value);
    cursor_free(there);
    return known || complain(player->problem, "there is no figure %s", name);
}

static bool fill(const Player *player, const char *text, Phrase *filled) {
    Phrase copy = phrase("%s", text ? text : "");
    *filled = (Phrase){""};
    for (char *rest = copy.text; rest;) {
        const char *words = strsep(&rest, "{");
        Phrase value = {""};
        if (rest && !look_up(player, strsep(&rest, "}"), &value))
            return false;
        *filled = phrase("%s%s%s", filled->text, words, value.text);
    }
    return true;
}

/* ---- Getting to a page ---- */

static bool run_through(Player *player, Tape *tape) {
    if (!tape)
        return false;
    tape_pump_until(tape, UINT64_MAX);
    move_to(player, tape, 0);
    return tape->outcome.status != STATUS_INCOMPLETE ||
           complain(player->problem, "%s", tape->outcome.text);
}

static bool steer(Player *player, const char *moves) {
    Phrase line = phrase("%s", moves);
    for (char *rest = line.text; rest;) {
        const char *move = strsep(&rest, " ");
        Choice choice = {cursor_position(player->cursor)};
        if (!read_move(move, &choice))
            return complain(player->problem, "%s is no move", move);
        if (!run_through(player, launch_branch(player->launcher, player->cursor->tape, choice,
                                               player->problem)))
            return false;
        cursor_seek(player->cursor, choice.kind == CHOICE_MOVE
                                        ? choice_outcome(player->cursor->tape, choice)
                                        : choice.after);
    }
    return true;
}

static bool wait_until(Player *player, const char *until) {
    for (Phrase condition; cursor_step(player->cursor);) {
        if (!fill(player, until, &condition))
            return false;
        if (condition_holds(condition.text))
            return true;
    }
    return complain(player->problem, "its run never came to %s", until);
}

static bool reach(Player *player, const Page *page) {
    const Launcher *launcher = player->launcher;
    if (page->run && !run_through(player, launcher->start(launcher, page->run, player->problem)))
        return false;
    const Slide *earlier = page->from ? slide_named(player, page->from) : NULL;
    if (earlier)
        move_to(player, earlier->tape, earlier->position);
    if (player->cursor && page->view != VIEW_DEQUES)
        cursor_seek(player->cursor, UINT64_MAX);
    return player->cursor && (!page->from || earlier) &&
           (!page->moves || steer(player, page->moves)) &&
           (!page->until || wait_until(player, page->until));
}

static bool fill_worker(const Player *player, const char *text, int *worker) {
    Phrase name;
    Choice choice;
    const bool filled = fill(player, text, &name);
    *worker = filled && read_move(name.text, &choice) ? choice.worker : -1;
    return filled;
}

static bool add_slide(Player *player, const Page *page) {
    if (!reach(player, page))
        return false;
    Slide *slide = &player->slides->items[player->slides->count++];
    *slide = (Slide){page, player->cursor->tape, cursor_position(player->cursor)};
    for (int i = 0; i < MAX_OPTIONS; i++) {
        if (!fill(player, page->options[i], &slide->options[i]))
            return false;
    }
    return fill(player, page->text, &slide->text) && fill(player, page->claim, &slide->claim) &&
           fill_worker(player, page->point.of, &slide->point_of) &&
           fill_worker(player, page->hands_over, &slide->handed_over);
}

Slides *slides_make(const Lesson *lesson, const Launcher *launcher, Problem *problem) {
    Problem why = {"it starts with no run"};
    Slides *slides = allocate(1, sizeof *slides);
    Player player = {slides, launcher, NULL, &why};
    const Page *last = &lesson->pages[lesson->count - 1];
    slides->lesson = lesson;
    slides->takeaway = (Page){.view = last->view, .code = last->code, .text = lesson->takeaway};
    bool sound = true;
    for (unsigned i = 0; sound && i <= lesson->count; i++)
        sound = add_slide(&player, i < lesson->count ? &lesson->pages[i] : &slides->takeaway);
    move_to(&player, NULL, 0);
    if (sound)
        return slides;
    complain(problem, "cannot play the lesson %s: %s", lesson->name, why.text);
    slides_free(slides);
    return NULL;
}
