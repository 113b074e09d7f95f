/* Plain functions, loops and lists, each run as a task. */
#include "runtime/jobs/pool.h"

typedef void (*Function)(void *context);

WS_ACTION(job, (Function, function), (void *, context)) {
    function(context);
}

ws_job *ws_submit_function(ws_pool *pool, Function function, void *context) {
    return ws_submit(pool, job, function, context);
}

void ws_execute(ws_pool *pool, Function function, void *context) {
    submit_unheld(pool, &job_type_, &(ws_arguments(job)){function, context});
}

typedef struct {
    void (*body)(size_t begin, size_t end, void *context);
    void *context;
    size_t grain;
} Loop;

WS_ACTION(piece, (const Loop *, loop), (size_t, begin), (size_t, end)) {
    if (end - begin <= loop->grain) {
        if (!ws_cancelled())
            loop->body(begin, end, loop->context);
        return;
    }
    const size_t middle = begin + (end - begin) / 2;
    ws_future(piece) upper = ws_fork(piece, loop, middle, end);
    ws_call(piece, loop, begin, middle);
    ws_join(piece, upper);
}

WS_LABEL(piece, task) {
    return (ws_label){
        "{}..{}", {(int64_t)task->begin, (int64_t)task->end - 1}, task->end - task->begin};
}

ws_error *ws_for(ws_pool *pool, size_t begin, size_t end, size_t grain,
                 void (*body)(size_t begin, size_t end, void *context), void *context) {
    const size_t pieces_each = 64; /* enough to even out uneven work */
    ws_error *error = pool_resolve(&pool);
    if (error || begin >= end)
        return error;
    const Loop loop = {body, context,
                       grain ? grain : (end - begin) / (pieces_each * pool->count) + 1};
    return ws_invoke(pool, piece, NULL, &loop, begin, end);
}

/* Forks and joins tasks whose type is known only at run time. A long list is halved until its parts
 * take little of a deque. */
WS_ACTION(all, (const ws_type_ *, type), (char *, results), (const char *, arguments),
          (size_t, count)) {
    enum { LONGEST_LIST = DEQUE_FEWEST_SLOTS / 2 };
    if (count > LONGEST_LIST) {
        const size_t half = count / 2;
        ws_future(all) upper =
            ws_fork(all, type, results ? results + half * type->result_bytes : NULL,
                    arguments + half * type->argument_bytes, count - half);
        ws_call(all, type, results, arguments, half);
        ws_join(all, upper);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(ws_frame_->head->data, arguments + i * type->argument_bytes, type->argument_bytes);
        ws_push_(ws_frame_, type);
    }
    while (count--) {
        Slot *slot = ws_frame_->base + count;
        if (ws_pop_(ws_frame_, slot, type))
            type->run(ws_frame_->end, ws_frame_->head, slot->data);
        if (results)
            memcpy(results + count * type->result_bytes, slot->data, type->result_bytes);
    }
}

ws_error *ws_invoke_all_(ws_pool *pool, const ws_type_ *type, void *results, const void *arguments,
                         size_t count) {
    return ws_invoke(pool, all, NULL, type, results, arguments, count);
}
