#include "support/rig.h"
#include "support/story.h"

enum { TOLD = 4000 };

/* Writes a story's events as the runtime would, each ring with a clock that is off by its own
 * amount. Each ring's bytes then arrive when the test says, not when they were written. */
typedef struct {
    Rig rig;
    Story story;
    Tracer *tracers[STORY_WORKERS];
    uint64_t ends[STORY_WORKERS][TOLD + 1]; /* in words, after each event */
    TaskId stolen[STORY_WORKERS][TOLD];     /* from each deque, in order */
} Written;

static void set_time(Tracer *tracer, uint64_t time) {
    tracer->at = tracer_put_time(tracer, tracer->at, time);
}

static Written *write_story(uint64_t seed, uint32_t skew) {
    Written *all = zeroed_pages(sizeof *all);
    *all = (Written){new_rig(CLOCK_PACED), story_new(seed, true)};
    uint64_t offsets[STORY_WORKERS];
    for (int w = 0; w < STORY_WORKERS; w++) {
        all->tracers[w] = probe_open(all->rig.probe, STORY_WORKERS);
        offsets[w] = random_below(&all->story.random, skew + 1);
    }
    for (int i = 0; i < TOLD; i++) {
        const Event event = story_next(&all->story);
        Tracer *tracer = all->tracers[event.worker];
        set_time(tracer, event.time + offsets[event.worker]);
        if (event.kind == EVENT_STEAL) {
            tracer_after_tail(tracer, all->story.cause, all->story.order);
            all->stolen[event.victim][all->story.order] = event.task;
        }
        tracer_write(tracer, event);
        all->ends[event.worker][all->story.workers[event.worker].events] = tracer->ring->written;
    }
    for (int w = 0; w < STORY_WORKERS; w++)
        atomic_store(&all->tracers[w]->ring->written, 0);
    return all;
}

START_TEST(late_rings_and_skewed_clocks_still_merge_by_cause) {
    Written *all = write_story((uint64_t)_i, _i % 2 ? 100000 : 0);
    Tape *tape = tape_new(&(Heading){.workers = 0}, 0);
    Random random = {~(uint64_t)_i};
    uint64_t arrived[STORY_WORKERS] = {0};
    unsigned steals[STORY_WORKERS] = {0};
    for (int round = 0; tape_end(tape) < TOLD; round++) {
        REQUIRE(round < 100 * TOLD);
        /* At first one ring is held back altogether. */
        const unsigned w = random_below(&random, STORY_WORKERS - (round < 200));
        arrived[w] += random_below(&random, 60);
        if (arrived[w] > all->story.workers[w].events)
            arrived[w] = all->story.workers[w].events;
        atomic_store(&all->tracers[w]->ring->written, all->ends[w][arrived[w]]);

        Event events[100];
        const size_t count = merge_read(all->rig.merge, events, 1 + random_below(&random, 100));
        REQUIRE(tape_add(tape, events, count)); /* no ghost task, and no step back in time */
        for (const Event *event = events; event < events + count; event++) {
            if (event->kind == EVENT_STEAL)
                REQUIRE(event->task == all->stolen[event->victim][steals[event->victim]++]);
        }
    }
    ck_assert(!merge_holds_back(all->rig.merge));
    ck_assert_uint_gt(state_counts(&tape->latest).steals, 3);
    for (unsigned w = 0; w < STORY_WORKERS; w++)
        ck_assert_uint_eq(tape->latest.workers[w].deque.count, all->story.workers[w].depth);
    tape_free(tape);
    merge_free(all->rig.merge);
}
END_TEST

START_TEST(a_silent_worker_holds_nobody_up) {
    const Rig rig = new_rig(CLOCK_PACED);
    Tracer *silent = probe_open(rig.probe, 2);
    Tracer *busy = probe_open(rig.probe, 2);
    Event events[4];
    set_time(busy, 1000);
    tracer_emit(busy, EVENT_WAKE, 0, 0);
    set_time(busy, 1050);
    tracer_emit(busy, EVENT_SLEEP, 0, 0);
    ck_assert_uint_eq(merge_read(rig.merge, events, 4), 2);
    ck_assert_uint_eq(events[1].time, 50);

    set_time(silent, 900);
    tracer_emit(silent, EVENT_WAKE, 0, 0);
    ck_assert_uint_eq(merge_read(rig.merge, events, 4), 1);
    ck_assert_uint_eq(events[0].time, 50);
    merge_free(rig.merge);
}
END_TEST

START_TEST(what_happens_during_a_round_waits_for_the_next) {
    const Rig rig = new_rig(CLOCK_REAL);
    Tracer *seen_early = probe_open(rig.probe, 2);
    Tracer *seen_late = probe_open(rig.probe, 2);
    const uint64_t past = platform_cycles() - 1000000000;
    const uint64_t future = past + (UINT64_C(1) << 50);
    Event events[4];
    set_time(seen_late, past);
    tracer_emit(seen_late, EVENT_WAKE, 0, 0);
    set_time(seen_late, future + 1);
    tracer_emit(seen_late, EVENT_SLEEP, 0, 0);
    ck_assert_uint_eq(merge_read(rig.merge, events, 4), 1);

    set_time(seen_early, future);
    tracer_emit(seen_early, EVENT_WAKE, 0, 0);
    ck_assert_uint_eq(merge_read(rig.merge, events, 4), 2);
    ck_assert_int_eq(events[0].worker, seen_early->worker);
    merge_free(rig.merge);
}
END_TEST

START_TEST(paced_turns_merge_in_their_own_order) {
    const Rig rig = new_rig(CLOCK_PACED);
    static Gate gate;
    rig.probe->gate = &gate;
    Tracer *tracers[4];
    for (size_t i = 0; i < 4; i++)
        tracers[i] = probe_open(rig.probe, 4);
    Random random = {(uint64_t)_i};
    Event events[500];
    for (TaskId n = 0; n < COUNT_OF(events); n++) {
        gate.now += random_below(&random, 10) == 0; /* so most times tie */
        tracer_emit(tracers[random_below(&random, 4)], EVENT_JOIN, n, 0);
    }
    ck_assert_uint_eq(merge_read(rig.merge, events, COUNT_OF(events)), COUNT_OF(events));
    for (TaskId n = 0; n < COUNT_OF(events); n++)
        REQUIRE(events[n].task == n);
    merge_free(rig.merge);
}
END_TEST

START_TEST(a_scribbled_ring_yields_only_valid_events) {
    Written *all = write_story((uint64_t)_i, 0);
    Random random = {(uint64_t)_i};
    for (int w = 0; w < STORY_WORKERS; w++) {
        Tracer *tracer = all->tracers[w];
        const uint32_t written = (uint32_t)(tracer->at - tracer->words);
        atomic_store(&tracer->ring->written, written);
        for (int i = 0; i < 400; i++)
            ((uint8_t *)tracer->words)[random_below(&random, written * (uint32_t)sizeof(Word))] =
                (uint8_t)random_next(&random);
    }
    if (_i % 4 == 0)
        all->tracers[1]->ring->offset = UINT32_MAX;
    size_t total = 0;
    for (Event event; merge_read(all->rig.merge, &event, 1); total++)
        REQUIRE(event_is_valid(&event));
    ck_assert_uint_lt(total, TOLD);
    ck_assert(merge_damaged(all->rig.merge) || merge_holds_back(all->rig.merge));
    merge_free(all->rig.merge);
}
END_TEST

void merge_tests(TCase *tests) {
    tcase_add_loop_test(tests, late_rings_and_skewed_clocks_still_merge_by_cause, 0, seeds(20));
    tcase_add_test(tests, a_silent_worker_holds_nobody_up);
    tcase_add_test(tests, what_happens_during_a_round_waits_for_the_next);
    tcase_add_loop_test(tests, paced_turns_merge_in_their_own_order, 0, seeds(4));
    tcase_add_loop_test(tests, a_scribbled_ring_yields_only_valid_events, 0, seeds(8));
}
