#include "model/snapshot.h"
#include "support/areas.h"
#include "support/story.h"

static State state, copy;

static void require_same_worker(const StoryWorker *model, const WorkerState *worker) {
    REQUIRE(memcmp(&worker->facts.counts, &model->counts, sizeof(Counts)) == 0);
    REQUIRE(worker->deque.count == model->depth &&
            worker->facts.summary.peak_depth >= model->depth);
    const Task *task = worker->deque.oldest;
    for (unsigned i = 0; i < model->depth; i++, task = task->newer)
        REQUIRE(task->id == model->deque[i]);

    task = worker->stack.oldest;
    for (const StoryFrame *frame = model->stack; frame < model->stack + model->height; frame++) {
        if (!task && !frame->begun)
            continue; /* it is still in the inbox */
        REQUIRE(task && task->id == frame->id && task->awaited == frame->awaited);
        task = task->newer;
    }
    REQUIRE(!task);
}

START_TEST(the_fold_agrees_with_the_model_after_every_event) {
    Story story = story_new((uint64_t)_i, false);
    state_init(&state, 0, CLOCK_REAL);
    for (int i = 0; i < 20000; i++) {
        const Event event = story_next(&story);
        REQUIRE(state_fold(&state, &event, 1) == 1);
        for (unsigned w = 0; w < state.facts.workers; w++)
            require_same_worker(&story.workers[w], &state.workers[w]);
        REQUIRE(state.facts.span.length <= state.facts.times.elapsed);
        REQUIRE(state.facts.times.work <= state.facts.times.elapsed * state.facts.workers);
    }
    ck_assert_uint_eq(state.facts.workers, STORY_WORKERS);
    ck_assert_uint_lt(state.tasks.count, 500); /* finished tasks are forgotten */
    state_free(&state);
}
END_TEST

START_TEST(a_snapshot_carries_on_as_its_state_would) {
    Story story = story_new((uint64_t)_i, false);
    Bytes bytes = {0};
    state_init(&state, 0, CLOCK_REAL);
    state_init(&copy, 0, CLOCK_REAL);
    for (int i = 0; i < 5000; i++) {
        const Event event = story_next(&story);
        REQUIRE(state_fold(&state, &event, 1) && state_fold(&copy, &event, 1));
        if (i % 97)
            continue;
        REQUIRE(same_state(&state, &copy));
        snapshot_save(&state, &bytes);
        REQUIRE(bytes.size == snapshot_size(&state) && snapshot_load(&copy, &bytes));
    }
    bytes.size--;
    ck_assert(!snapshot_load(&copy, &bytes));
    bytes_free(&bytes);
    state_free(&state);
    state_free(&copy);
}
END_TEST

/* W0 runs task 1, and has pushed task 2. */
static const Event opening[] = {
    {0, 1, EVENT_SUBMIT, .worker = OUTSIDE, .value = 10},
    {5, 1, EVENT_BEGIN},
    {9, 2, EVENT_PUSH, .value = 4},
};

static const Event impossible[] = {
    {9, 3, EVENT_POP},
    {9, 2, EVENT_POP, .worker = 1},
    {9, 2, EVENT_STEAL, .worker = 0, .victim = 0},
    {9, 2, EVENT_STEAL, .worker = 1, .victim = 2},
    {9, 2, EVENT_STEAL, .worker = OUTSIDE},
    {9, 2, EVENT_PUSH},
    {9, 0, EVENT_PUSH},
    {9, 2, EVENT_BEGIN},
    {9, 1, EVENT_BEGIN},
    {9, 2, EVENT_END},
    {9, 2, EVENT_JOINED},
    {9, 1, EVENT_END, .worker = 1},
    {8, 2, EVENT_POP},
};

START_TEST(an_event_that_cannot_have_happened_is_refused) {
    state_init(&state, 3, CLOCK_REAL);
    ck_assert_uint_eq(state_fold(&state, opening, COUNT_OF(opening)), COUNT_OF(opening));
    ck_assert_uint_eq(state_fold(&state, &impossible[_i], 1), 0);
    state_free(&state);
}
END_TEST

START_TEST(progress_counts_each_size_once) {
    static const Event rest[] = {
        {10, 2, EVENT_STEAL, .worker = 1},
        {10, 2, EVENT_BEGIN, .worker = 1},
        {20, 2, EVENT_END, .worker = 1},
        {20, 2, EVENT_JOIN},
        {20, 2, EVENT_JOINED},
        {30, 1, EVENT_END},
    };
    state_init(&state, 2, CLOCK_REAL);
    state_fold(&state, opening, COUNT_OF(opening));
    ck_assert_uint_eq(state_fold(&state, rest, 3), 3);
    ck_assert_uint_eq(state_advance(&state), 4);
    ck_assert_uint_eq(state_fold(&state, rest + 3, 3), 3);
    ck_assert_uint_eq(state_advance(&state), 10);
    ck_assert_uint_eq(state.facts.times.elapsed, 30);
    state_free(&state);
}
END_TEST

START_TEST(a_helper_of_the_runtime_is_not_counted) {
    enum { LABEL = 7 };
    static const Event rest[] = {
        {10, 3, EVENT_PUSH, .fork_kind = FORK_ASYNC, .text = LABEL},
        {10, 3, EVENT_STEAL, .worker = 1},
        {10, 3, EVENT_BEGIN, .worker = 1},
        {11, 4, EVENT_PUSH, .worker = 1, .fork_kind = FORK_BY_HELPER},
        {11, 5, EVENT_PUSH, .worker = 1, .fork_kind = FORK_BY_HELPER},
        {12, 3, EVENT_END, .worker = 1},
        {12, 5, EVENT_POP, .worker = 1},
        {12, 5, EVENT_BEGIN, .worker = 1},
    };
    state_init(&state, 2, CLOCK_REAL);
    state_fold(&state, opening, COUNT_OF(opening));
    ck_assert_uint_eq(state_fold(&state, rest, COUNT_OF(rest)), COUNT_OF(rest));
    ck_assert_uint_eq(state_counts(&state).tasks, 2);
    ck_assert_uint_eq(state_running(&state, 1)->parent, 1);
    ck_assert_uint_eq(state_running(&state, 1)->label.format, LABEL);
    state_free(&state);
}
END_TEST

void fold_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_fold_agrees_with_the_model_after_every_event, 0, seeds(10));
    tcase_add_loop_test(tests, a_snapshot_carries_on_as_its_state_would, 0, seeds(5));
    tcase_add_loop_test(tests, an_event_that_cannot_have_happened_is_refused, 0,
                        COUNT_OF(impossible));
    tcase_add_test(tests, progress_counts_each_size_once);
    tcase_add_test(tests, a_helper_of_the_runtime_is_not_counted);
}
