#include "report/format.h"
#include "support/rig.h"

#include <sched.h>

enum { WRITTEN = 100000 };

/* Events of every size, so that records end at every offset. */
static Event nth_event(uint64_t n) {
    static const EventKind kinds[] = {EVENT_PUSH, EVENT_POP, EVENT_END, EVENT_BEGIN};
    Event event = {.task = n + 1, .kind = (uint8_t)kinds[n * n / 7 % COUNT_OF(kinds)]};
    if ((event.kind == EVENT_PUSH || event.kind == EVENT_END) && n % 3)
        event.value = ~n;
    if (event.kind == EVENT_PUSH && n % 5 < 2)
        event.values[2] = -(int64_t)n;
    return event;
}

static void *write_all(void *tracer) {
    for (uint64_t n = 0; n < WRITTEN; n++) {
        tracer_tick(tracer);
        tracer_write(tracer, nth_event(n));
    }
    return NULL;
}

START_TEST(a_full_ring_waits_and_drops_nothing) {
    const Rig rig = new_rig(CLOCK_REAL);
    Tracer *tracer = probe_open(rig.probe, MAX_WORKERS);
    pthread_t writer;
    pthread_create(&writer, NULL, write_all, tracer);
    while (!atomic_load(&rig.channel->rings[0].stalled))
        sched_yield();

    Random random = {(uint64_t)_i};
    uint64_t stalls = 0;
    for (uint64_t n = 0; n < WRITTEN;) {
        Event events[700];
        const size_t count = merge_read(rig.merge, events, 1 + random_below(&random, 700));
        REQUIRE(!merge_damaged(rig.merge));
        for (Event *event = events; event < events + count; event++) {
            stalls += event->kind == EVENT_STALL;
            if (event->kind == EVENT_STALL)
                continue;
            Event expected = nth_event(n++);
            expected.time = event->time;
            REQUIRE(memcmp(event, &expected, sizeof expected) == 0);
        }
    }
    pthread_join(writer, NULL);
    ck_assert_uint_gt(stalls, 0);
    merge_free(rig.merge);
}
END_TEST

/* Returns whether it read the clock. */
static bool write_timed(Tracer *tracer) {
    const Word *before = tracer->at;
    tracer->at = tracer_put_sample(tracer, tracer->at, false);
    const bool timed = tracer->at != before;
    tracer_emit(tracer, EVENT_WAKE, 0, 0);
    return timed;
}

START_TEST(the_clock_is_spared_only_while_events_are_dense) {
    const Rig rig = new_rig(CLOCK_REAL);
    Tracer *tracer = probe_open(rig.probe, 1);
    Event events[64];
    for (int i = 0; i < 2000; i++)
        REQUIRE(write_timed(tracer));
    do { /* it pretends to many events, so the machine's speed does not matter */
        while (merge_read(rig.merge, events, COUNT_OF(events)))
            continue;
        REQUIRE(write_timed(tracer)); /* the reader has moved, so any time may have passed */
        atomic_store(&tracer->mark, tracer_mark(tracer) + mark_of(0, 10000));
        tracer_tick(tracer);
    } while (write_timed(tracer));

    while (merge_read(rig.merge, events, COUNT_OF(events)))
        continue;
    ck_assert(write_timed(tracer));
    tracer->now -= 1000000;
    tracer_tick(tracer);
    ck_assert(write_timed(tracer));
    merge_free(rig.merge);
}
END_TEST

START_TEST(texts_are_interned_up_to_a_limit) {
    const Rig rig = new_rig(CLOCK_REAL);
    const TextId first = probe_intern(rig.probe, "first");
    ck_assert_uint_eq(probe_intern(rig.probe, ""), 0);
    ck_assert_str_eq(rig.channel->texts[first], "first");
    TextId last = 0;
    for (int i = 0; i < MAX_TEXTS; i++)
        last = probe_intern(rig.probe, phrase("%d", i).text);
    ASSERT_HAS(rig.channel->texts[last], "too many");
    ck_assert_uint_eq(probe_intern(rig.probe, "first"), first);
    merge_free(rig.merge);
}
END_TEST

START_TEST(rings_stop_at_the_most_workers) {
    const Rig rig = new_rig(CLOCK_REAL);
    for (int worker = 0; worker < MAX_WORKERS; worker++)
        REQUIRE(probe_open(rig.probe, MAX_WORKERS)->worker == worker);
    ck_assert_int_eq(probe_open(rig.probe, 0)->worker, OUTSIDE);
    probe_close(&rig.probe->tracers[7]);
    ck_assert_int_eq(probe_open(rig.probe, 1)->worker, 7);
    ck_assert(!rig.channel->abandoned);
    Tracer *extra = probe_open(rig.probe, 1);
    ck_assert(rig.channel->abandoned);
    for (int i = 0; i < 100000; i++) /* and never waits */
        tracer_emit(extra, EVENT_WAKE, 0, 0);
    probe_close(extra);
    merge_free(rig.merge);
}
END_TEST

void ring_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_full_ring_waits_and_drops_nothing, 0, seeds(3));
    tcase_add_test(tests, the_clock_is_spared_only_while_events_are_dense);
    tcase_add_test(tests, texts_are_interned_up_to_a_limit);
    tcase_add_test(tests, rings_stop_at_the_most_workers);
}
