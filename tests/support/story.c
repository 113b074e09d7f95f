#include "support/story.h"

#include "cli/launch.h"
#include "model/snapshot.h"
#include "support/suite.h"

#include <stdlib.h>

Story story_new(uint64_t seed, bool ends_only) {
    return (Story){.random = {seed}, .ends_only = ends_only};
}

static unsigned roll(Story *story, unsigned sides) {
    return random_below(&story->random, sides);
}

/* Takes from a deque: at `end`, unless the story allows any place. */
static void take(Story *story, StoryWorker *from, unsigned end, StoryWorker *taker, Event *event) {
    const unsigned at = story->ends_only || roll(story, 4) ? end : roll(story, from->depth);
    event->task = from->deque[at];
    memmove(&from->deque[at], &from->deque[at + 1], (--from->depth - at) * sizeof(TaskId));
    taker->stack[taker->height++] = (StoryFrame){.id = event->task};
}

static void find_work(Story *story, StoryWorker *worker, Event *event) {
    if (worker->depth) {
        event->kind = EVENT_POP;
        take(story, worker, worker->depth - 1, worker, event);
        worker->counts.pops++;
        return;
    }
    event->victim =
        (int16_t)((event->worker + 1 + (int)roll(story, STORY_WORKERS - 1)) % STORY_WORKERS);
    StoryWorker *victim = &story->workers[event->victim];
    if (!victim->depth || worker->height) {
        event->kind = EVENT_MISS;
        event->detail = victim->depth ? MISS_UNRELATED : MISS_EMPTY;
        worker->counts.misses++;
        return;
    }
    event->kind = EVENT_STEAL;
    take(story, victim, 0, worker, event);
    story->cause = event->task;
    story->order = victim->tail_takes++;
    worker->counts.steals++;
}

static void introduce(Story *story, const StoryWorker *worker, EventKind kind, Event *event) {
    event->kind = (uint8_t)kind;
    event->task = mark_of((unsigned)event->worker, worker->events + 1);
    event->value = (uint64_t)1 << roll(story, 20);
    event->text = (TextId)roll(story, 3);
    event->values[0] = (int64_t)random_next(&story->random);
    event->values[1] = (int64_t)roll(story, 100) - 50;
}

static bool is_alive(const Story *story, TaskId id) {
    for (const StoryWorker *worker = story->workers; worker < story->workers + STORY_WORKERS;
         worker++) {
        for (unsigned i = 0; i < 2 * STORY_DEPTH; i++) {
            if ((i < worker->depth && worker->deque[i] == id) ||
                (i < worker->height && worker->stack[i].id == id))
                return true;
        }
    }
    return false;
}

static void run_task(Story *story, StoryWorker *worker, StoryFrame *frame, Event *event) {
    TaskId *fork = &frame->forks[roll(story, 2)];
    TaskId *other = &frame->forks[fork == frame->forks];
    /* Trees must die out, or no worker would ever be idle and steal. */
    const unsigned percent = worker->height < 3 ? 55 : worker->height < STORY_DEPTH / 2 ? 22 : 0;
    if (!*fork && roll(story, 100) < percent) {
        introduce(story, worker, EVENT_PUSH, event);
        *fork = worker->deque[worker->depth++] = event->task;
        worker->counts.pushes++;
    } else if (*fork || *other) {
        fork = *fork ? fork : other;
        event->kind = EVENT_JOIN;
        event->task = frame->awaited = *fork;
        *fork = 0;
    } else {
        event->kind = EVENT_END;
        event->task = frame->id;
        event->detail = (uint8_t)roll(story, END_COUNT);
        event->value = random_next(&story->random) >> roll(story, 64);
        worker->height--;
    }
}

Event story_next(Story *story) {
    story->time += roll(story, 3) ? 0 : roll(story, 500);
    story->cause = 0;
    Event event = {.time = story->time, .worker = (int16_t)roll(story, STORY_WORKERS)};
    StoryWorker *worker = &story->workers[event.worker];
    StoryFrame *frame = worker->height ? &worker->stack[worker->height - 1] : NULL;
    if (!frame && roll(story, 8) == 0) {
        introduce(story, worker, EVENT_SUBMIT, &event);
        worker->stack[worker->height++] = (StoryFrame){.id = event.task};
    } else if (frame && !frame->begun) {
        event.kind = EVENT_BEGIN;
        event.task = frame->id;
        frame->begun = true;
        worker->counts.tasks++;
    } else if (frame && !frame->awaited) {
        run_task(story, worker, frame, &event);
    } else if (frame && !is_alive(story, frame->awaited)) {
        event.kind = EVENT_JOINED;
        event.task = frame->awaited;
        frame->awaited = 0;
    } else {
        find_work(story, worker, &event);
    }
    worker->events++;
    return event;
}

Tape *story_tape(uint64_t seed, size_t events, size_t history_cap) {
    static const char *const texts[] = {"{}..{}", "wide \xe6\xbc\xa2\xe5\xad\x97 {}",
                                        "\x1b[2J\xff\t=1"};
    Story story = story_new(seed, false);
    Tape *tape =
        tape_new(&(Heading){"a story", SCHEDULER_STEAL, seed, 2, CLOCK_REAL, true}, history_cap);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        texts_add(&tape->texts, texts[i], TEXT_SIZE);
    for (size_t i = 0; i < events; i++) {
        const Event event = story_next(&story);
        REQUIRE(tape_add(tape, &event, 1));
    }
    return tape;
}

Tape *live_tape(const char *arguments) {
    Phrase line = phrase("%s", arguments);
    Request request;
    Problem problem = {"WSVIZ does not name the program"};
    const char *program = getenv("WSVIZ");
    Tape *tape = program && request_parse_line(&request, line.text, &problem)
                     ? launch(&(Launcher){program}, &request, HISTORY_CAP, &problem)
                     : NULL;
    ck_assert_msg(tape, "%s", problem.text);
    return checked(tape);
}

bool same_state(const State *a, const State *b) {
    Bytes first = {0};
    Bytes second = {0};
    snapshot_save(a, &first);
    snapshot_save(b, &second);
    const bool same = first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
    bytes_free(&first);
    bytes_free(&second);
    return same;
}
