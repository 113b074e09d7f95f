/* Times opening a recording, and moving about in it: each move with the drawing of its screen. */
#include "base/platform.h"
#include "base/random.h"
#include "model/recording.h"
#include "model/search.h"
#include "ui/views/scene.h"
#include "ui/views/timeline.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { TRIES = 200 };

typedef enum { TO_EVENT, BACK, TO_SHARE, TO_TIME, TO_STEAL, TO_TASK_END, MOVES } Move;

static uint64_t target_of(Move move, const Cursor *cursor, double share) {
    const Tape *tape = cursor->tape;
    const uint64_t here = cursor_position(cursor);
    const Task *task = cursor->state.workers[0].deque.oldest;
    switch (move) {
    case TO_EVENT:
        return (uint64_t)(share * (double)tape_end(tape));
    case BACK:
        return here - 1;
    case TO_SHARE:
        return find_goal(tape, (Goal){GOAL_SHARE, (uint64_t)(share * (double)WHOLE_SHARE)});
    case TO_TIME:
        return find_goal(tape,
                         (Goal){GOAL_TIME, (uint64_t)(share * (double)tape->latest.facts.time)});
    case TO_STEAL:
        return find_event(tape, (Wanted){1U << EVENT_STEAL, ANY_WORKER}, here, tape_end(tape));
    default:
        return task ? find_goal(tape, (Goal){GOAL_ENDED, task->id, here}) : here;
    }
}

static double ms_since(uint64_t start) {
    return (double)(platform_nanoseconds() - start) / NS_PER_MS;
}

/* The timeline is tried at every zoom. */
static void time_views(Cursor *cursor, Canvas *canvas, Random *random) {
    for (ViewId view = 0; view < VIEW_COUNT; view++) {
        double worst = 0;
        for (int i = 0; i < TRIES; i++) {
            cursor_seek(cursor, random_next(random) % tape_end(cursor->tape));
            Scene scene = scene_at(cursor);
            scene.settings.view = view;
            scene.settings.zoom = i % (most_zoom(cursor->tape) + 1);
            const uint64_t start = platform_nanoseconds();
            draw_screen(canvas_reset(canvas, 160, 48), &scene);
            worst = fmax(worst, ms_since(start));
        }
        printf("  the %-52s %.1f ms worst\n", phrase("%s view", views[view]->name).text, worst);
    }
}

int main(int count, char **arguments) {
    static const char *const names[MOVES] = {"to an event", "a step back",       "to a percentage",
                                             "to a time",   "to the next steal", "to a task's end"};
    Problem problem = {"usage: seeks FILE"};
    uint64_t start = platform_nanoseconds();
    Tape *tape = count == 2 ? recording_open(arguments[1], false, &problem) : NULL;
    if (!tape) {
        fprintf(stderr, "%s\n", problem.text);
        return EXIT_FAILURE;
    }
    printf("  %-56s %.1f ms\n", "open", ms_since(start));

    Cursor *cursor = cursor_new(tape);
    Canvas canvas = {0};
    Random random = {1};
    for (Move move = 0; move < MOVES; move++) {
        double total = 0;
        double worst = 0;
        for (int i = 0; i < TRIES; i++) {
            cursor_seek(cursor, random_next(&random) % tape_end(tape));
            start = platform_nanoseconds();
            cursor_seek(cursor, target_of(move, cursor, random_below(&random, 1000) / 1000.0));
            const Scene scene = scene_at(cursor);
            draw_screen(canvas_reset(&canvas, 160, 48), &scene);
            const double ms = ms_since(start);
            total += ms;
            worst = fmax(worst, ms);
        }
        printf("  %-56s %.1f ms mean, %.1f worst\n", names[move], total / TRIES, worst);
    }
    time_views(cursor, &canvas, &random);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("  %-56s %ld MB\n", "peak memory, viewing", usage.ru_maxrss / 1024);
    return EXIT_SUCCESS;
}
