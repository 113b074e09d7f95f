/*
 * The part of libwsviz that is compiled into its callers. Include <wsviz.h> instead.
 *
 * A fork writes its arguments straight into the next slot of the worker's deque, and a join that
 * finds them still there makes a plain call. The head travels from call to call as a hidden
 * parameter, so it stays in a register. Each of the two compares the head with one guard, and
 * everything rare hides behind that comparison: a full deque, a thief, a sleeper to wake, a
 * failure, a cancellation, a viewer. The library then does the whole operation again, in full.
 * runtime/deque.h explains why this needs no fence.
 */
#ifndef WSVIZ_INLINE_H
#define WSVIZ_INLINE_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
#include <type_traits>
#define WS_C_BEGIN_ extern "C" {
#define WS_C_END_ }
#define WS_COPYABLE_(Type) (std::is_trivially_copyable<Type>::value)
#define WS_NUMBER_(Type)                                                                           \
    (std::is_floating_point<Type>::value ? WS_REAL_                                                \
     : std::is_signed<Type>::value       ? WS_SIGNED_                                              \
     : std::is_unsigned<Type>::value     ? WS_UNSIGNED_                                            \
                                         : WS_OPAQUE_)
#else
#define WS_C_BEGIN_
#define WS_C_END_
#define WS_COPYABLE_(Type) true
// clang-format off
#define WS_NUMBER_(Type)                                                                           \
    _Generic(*(Type *)0, float: WS_REAL_, double: WS_REAL_,                                        \
             short: WS_SIGNED_, int: WS_SIGNED_, long: WS_SIGNED_, long long: WS_SIGNED_,          \
             bool: WS_UNSIGNED_, unsigned short: WS_UNSIGNED_, unsigned: WS_UNSIGNED_,             \
             unsigned long: WS_UNSIGNED_, unsigned long long: WS_UNSIGNED_, default: WS_OPAQUE_)
// clang-format on
#endif

#define WS_API_ __attribute__((visibility("default")))
#define WS_INLINE_ static inline __attribute__((always_inline, unused))
/* Callers should plan for these calls to be rare. The library's own copies must still be quick. */
#ifndef WS_RARE_
#define WS_RARE_ __attribute__((cold))
#endif
/* The quickest kind of thread-local variable. Only glibc can load a library that has one late. */
#ifdef __GLIBC__
#define WS_QUICK_TLS_ __attribute__((tls_model("initial-exec")))
#else
#define WS_QUICK_TLS_
#endif
/* How many more holes than open forks a task may leave, before it spills: see runtime/spill.c. */
#ifndef WS_SPARE_HOLES_
#define WS_SPARE_HOLES_ 1024
#endif
#define WS_LIKELY_(condition) __builtin_expect(!!(condition), 1)
#define WS_UNLIKELY_(condition) __builtin_expect(!!(condition), 0)

/* Every access to memory that workers share. Other builds define it to stop at each, or to hand
 * each to a model of memory. */
#ifndef WS_SHARED_
#define WS_SHARED_(operation, place, ...) __atomic_##operation(&(place), __VA_ARGS__)
#endif
#define WS_LOAD_(place, order) WS_SHARED_(load_n, place, __ATOMIC_##order)
#define WS_STORE_(place, value, order) WS_SHARED_(store_n, place, value, __ATOMIC_##order)
#define WS_CAS_(place, expected, value)                                                            \
    WS_SHARED_(compare_exchange_n, place, &(expected), value, false, __ATOMIC_SEQ_CST,             \
               __ATOMIC_SEQ_CST)

WS_C_BEGIN_

/* ---- Public types that the inline code needs ---- */

typedef struct ws_pool ws_pool;
typedef struct ws_job ws_job;

typedef enum ws_status {
    WS_PENDING,
    WS_CANCELLING, /* cancelled, but yet to be dropped or to stop */
    WS_OK,         /* this and the rest are done */
    WS_FAILED,
    WS_CANCELLED
} ws_status;

/* The library's own codes are ECANCELED, EDEADLK, ENOMEM and others from <errno.h>. */
typedef struct ws_error {
    int code;
    const char *message;
    struct ws_error *next; /* further failures in the same task */
} ws_error;

typedef struct ws_label {
    const char *format; /* a string that never changes; each {} stands for the next value */
    int64_t values[3];
    uint64_t size; /* of the task with its descendants, in any unit; 0 if unknown */
} ws_label;

enum { WS_ARGUMENT_BYTES = 40 };

/* ---- Private ---- */

/* A slot's state is the address of its task's type, or one of these: see runtime/slot.h. */
enum { WS_HOLE_ = 0, WS_DONE_ = 2, WS_BROKEN_ = 4 };

typedef struct __attribute__((aligned(64))) ws_slot_ {
    unsigned char data[WS_ARGUMENT_BYTES]; /* the arguments; later the result or the error */
    uintptr_t state;
    /* A fork on the fast path leaves the rest alone. */
    uint64_t id;
    uint32_t order;
    uint16_t thief; /* its index plus one, as a hint of where the task's forks are */
    bool cancelled;
    bool is_job; /* it is the start of a ws_job */
} ws_slot_;

/* The owner's end of a deque, and its two guards. */
typedef struct ws_end_ {
    ws_slot_ *head;
    uintptr_t limit; /* a push at or above it takes the slow path */
    uintptr_t floor; /* so does a pop below it */
} ws_end_;

/* One call of a task. It is all inlined, so the compiler works most of it out. */
typedef struct ws_frame_t_ {
    ws_end_ *end;
    ws_slot_ *base;   /* the head when it began */
    ws_slot_ *head;   /* where its next fork goes */
    ws_slot_ *queued; /* none of its slots from here up is still queued */
    ws_slot_ *spill;  /* NULL, or where its slots start to hold only pointers to its forks */
    size_t unjoined;
    bool careful;   /* it has cancelled a fork */
    bool has_holes; /* it has joined a fork that is below an open one */
    const char *name;
} ws_frame_t_;

typedef enum ws_number_ { WS_OPAQUE_, WS_SIGNED_, WS_UNSIGNED_, WS_REAL_ } ws_number_;

typedef struct ws_type_ {
    void (*run)(ws_end_ *end, ws_slot_ *head, void *data);
    ws_label (*label)(const void *data);
    const char *name;
    ws_number_ number;
    unsigned char argument_bytes, result_bytes;
    uint16_t serial; /* given when it is first traced; a reloaded plugin's types get new ones */
} ws_type_;

typedef struct ws_spilled_ {
    ws_slot_ *slot; /* of a fork, its cell; of a join, the frame's new `queued` */
    ws_slot_ *head;
} ws_spilled_;

typedef struct ws_nothing_ {
    char nothing;
} ws_nothing_;

typedef enum ws_misuse_ { WS_UNJOINED_, WS_NOT_FORKED_ } ws_misuse_;

WS_API_ extern bool ws_paced_;
/* Ticks declared and not yet spent. A call in their place would slow every leaf, paced or not. */
WS_API_ extern __thread uint64_t ws_declared_ WS_QUICK_TLS_;
WS_API_ void ws_misused_(ws_misuse_ misuse, const char *task) __attribute__((noreturn, cold));
WS_API_ void ws_push_slowly_(ws_slot_ *slot) WS_RARE_;
WS_API_ ws_slot_ *ws_run_newer_(ws_end_ *end, ws_slot_ *slot, ws_slot_ *queued, ws_slot_ *head);
WS_API_ ws_slot_ *ws_join_slowly_(ws_slot_ *slot, ws_slot_ *queued, ws_slot_ *head,
                                  ws_slot_ *next) WS_RARE_;
WS_API_ ws_spilled_ ws_fork_spilled_(const ws_type_ *type, ws_slot_ *spill, ws_slot_ *head);
/* `base` is NULL unless it is the frame's last open fork. */
WS_API_ ws_spilled_ ws_join_spilled_(ws_slot_ *slot, ws_slot_ *queued, ws_slot_ *spill,
                                     ws_slot_ *head, ws_slot_ *base);
WS_API_ void ws_keep_outcome_(ws_slot_ *slot) WS_RARE_;
WS_API_ void ws_cancel_slot_(ws_slot_ *slot);
WS_API_ ws_status ws_poll_(const ws_slot_ *slot);
WS_API_ const ws_error *ws_peek_error_(const ws_slot_ *slot);
WS_API_ ws_job *ws_submit_(ws_pool *pool, const ws_type_ *type, const void *arguments);
WS_API_ void ws_submit_all_(ws_pool *pool, const ws_type_ *type, ws_job **jobs,
                            const void *arguments, size_t count);
WS_API_ ws_error *ws_invoke_(ws_pool *pool, const ws_type_ *type, void *result,
                             const void *arguments);
WS_API_ ws_error *ws_invoke_all_(ws_pool *pool, const ws_type_ *type, void *results,
                                 const void *arguments, size_t count);
WS_API_ const ws_error *ws_job_result_(ws_job *job, const ws_type_ *type, void *result);

/* Publishes a slot. False if the slow path must take over. */
WS_INLINE_ bool ws_try_push_(ws_end_ *end, ws_slot_ *slot) {
    WS_STORE_(end->head, slot + 1, RELEASE);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return (uintptr_t)slot < WS_LOAD_(end->limit, RELAXED);
}

/* Takes back every slot from `head` up. False if the slow path must take over. */
WS_INLINE_ bool ws_try_pop_(ws_end_ *end, ws_slot_ *head) {
    WS_STORE_(end->head, head, RELEASE);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return (uintptr_t)head >= WS_LOAD_(end->floor, RELAXED);
}

/* Keeps a slot, as a hole that thieves skip, while tasks are pushed above it from `head`. */
WS_INLINE_ void ws_leave_hole_(ws_end_ *end, ws_slot_ *slot, ws_slot_ *head) {
    WS_STORE_(slot->state, (uintptr_t)WS_HOLE_, RELAXED);
    WS_STORE_(end->head, head, RELEASE);
}

/* In most tasks the compiler can tell that nothing spills. If the rare call were inside the `else`,
 * gcc 12 would then take the whole task to be rare, and make it small rather than quick. */
WS_INLINE_ ws_slot_ *ws_push_(ws_frame_t_ *frame, const ws_type_ *type) {
    ws_slot_ *slot = frame->head;
    const bool spills =
        frame->has_holes &&
        (frame->spill || (size_t)(slot - frame->base) >= 2 * frame->unjoined + WS_SPARE_HOLES_);
    frame->unjoined++;
    if (spills) {
        frame->spill = frame->spill ? frame->spill : slot;
        const ws_spilled_ spilled = ws_fork_spilled_(type, frame->spill, slot);
        frame->head = spilled.head;
        slot = spilled.slot;
    } else {
        frame->queued = frame->head = slot + 1;
        WS_STORE_(slot->state, (uintptr_t)type, RELAXED);
    }
    if (WS_UNLIKELY_(!spills && !ws_try_push_(frame->end, slot)))
        ws_push_slowly_(slot);
    return slot;
}

WS_INLINE_ ws_slot_ *ws_checked_(const ws_frame_t_ *frame, ws_slot_ *slot) {
    const uintptr_t offset = (uintptr_t)slot - (uintptr_t)frame->base;
    if (WS_UNLIKELY_(offset >= (uintptr_t)frame->head - (uintptr_t)frame->base) &&
        (!frame->spill || !slot))
        ws_misused_(WS_NOT_FORKED_, frame->name);
    return slot;
}

/* Before a join of the second newest fork. True if the newest is of the same type and has been
 * popped: the caller is then to make that call, store its result, and call ws_ran_newest_. */
WS_INLINE_ bool ws_pop_newest_(ws_frame_t_ *frame, ws_slot_ *slot, const ws_type_ *type) {
    ws_slot_ *const newest = slot + 1;
    if (frame->careful || frame->spill || frame->queued != newest + 1 ||
        WS_LOAD_(newest->state, RELAXED) != (uintptr_t)type ||
        WS_LOAD_(slot->state, RELAXED) != (uintptr_t)type ||
        WS_UNLIKELY_(!ws_try_pop_(frame->end, newest)))
        return false;
    ws_leave_hole_(frame->end, newest, frame->head);
    frame->queued = newest;
    return true;
}

/* A task that fails raises the floor. */
WS_INLINE_ void ws_ran_newest_(const ws_frame_t_ *frame, ws_slot_ *newest) {
    if (WS_LIKELY_((uintptr_t)newest >= WS_LOAD_(frame->end->floor, RELAXED)))
        WS_STORE_(newest->state, (uintptr_t)WS_DONE_, RELAXED);
    else
        ws_keep_outcome_(newest);
}

WS_INLINE_ void ws_pop_spilled_(ws_frame_t_ *frame, ws_slot_ *slot) {
    const bool last = --frame->unjoined == 0;
    const ws_spilled_ left =
        ws_join_spilled_(slot, frame->queued, frame->spill, frame->head, last ? frame->base : NULL);
    frame->queued = left.slot;
    frame->head = left.head;
    frame->spill = last ? NULL : frame->spill;
    frame->has_holes = !last;
}

/* Starts a join. True if the slot still holds the arguments, and the caller is to make the call;
 * false if it holds the result. */
WS_INLINE_ bool ws_pop_(ws_frame_t_ *frame, ws_slot_ *slot, const ws_type_ *type) {
    if (WS_UNLIKELY_(frame->spill)) {
        ws_pop_spilled_(frame, slot);
        return false;
    }
    ws_end_ *const end = frame->end;
    ws_slot_ *const head = frame->head;
    ws_slot_ *const next = --frame->unjoined == 0 ? frame->base : slot + 1 == head ? slot : head;
    ws_slot_ *queued = frame->queued;
    frame->head = next;
    frame->has_holes = frame->unjoined && (frame->has_holes || next == head);

    if (WS_LIKELY_(!frame->careful)) {
        if (queued > slot + 1)
            queued = ws_run_newer_(end, slot, queued, head);
        const uintptr_t state = WS_LOAD_(slot->state, ACQUIRE);
        if (queued == slot + 1 && WS_LIKELY_(state == (uintptr_t)type)) {
            if (WS_LIKELY_(ws_try_pop_(end, next == head ? slot : next))) {
                if (next == head)
                    ws_leave_hole_(end, slot, head);
                frame->queued = next == head ? slot : next;
                return true;
            }
        } else if (WS_LIKELY_(state == WS_DONE_) && WS_LIKELY_(ws_try_pop_(end, next))) {
            WS_STORE_(slot->state, (uintptr_t)WS_HOLE_, RELAXED);
            frame->queued = queued < next ? queued : next;
            return false;
        }
    }
    queued = ws_join_slowly_(slot, queued, head, next);
    frame->queued = slot + 1 == head ? next : queued;
    return false;
}

WS_INLINE_ void ws_cancel_(ws_frame_t_ *frame, ws_slot_ *slot) {
    frame->careful = true;
    ws_cancel_slot_(ws_checked_(frame, slot));
}

WS_C_END_

/* WS_EACH_(f, (type, name)...) applies f to each pair. */
#define WS_EACH_(f, ...) WS_SIXTH_(__VA_ARGS__, WS_5_, WS_4_, WS_3_, WS_2_, WS_1_, )(f, __VA_ARGS__)
#define WS_SIXTH_(a, b, c, d, e, sixth, ...) sixth
#define WS_1_(f, pair) f pair
#define WS_2_(f, pair, ...) f pair WS_1_(f, __VA_ARGS__)
#define WS_3_(f, pair, ...) f pair WS_2_(f, __VA_ARGS__)
#define WS_4_(f, pair, ...) f pair WS_3_(f, __VA_ARGS__)
#define WS_5_(f, pair, ...) f pair WS_4_(f, __VA_ARGS__)
#define WS_FIELD_(Type, name) Type name;
#define WS_PARAMETER_(Type, name) , Type name
#define WS_ARGUMENT_(Type, name) , name
#define WS_ELEMENT_(Type, name) name,
/* One at a time: a wide load of what narrow stores have just written must wait for them. */
#define WS_COPY_(Type, name)                                                                       \
    memcpy((void *)&ws_to->name, &ws_from->name, sizeof(Type));                                    \
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
#define WS_MEMBER_(Type, name) , ws_in_.name

#define WS_DECLARE_(Result, task, ...)                                                             \
    typedef Result task##_result_;                                                                 \
    typedef struct __attribute__((may_alias)) {                                                    \
        WS_EACH_(WS_FIELD_, __VA_ARGS__)                                                           \
    } task##_arguments_;                                                                           \
    typedef struct {                                                                               \
        ws_slot_ *slot;                                                                            \
    } task##_future_;                                                                              \
    static inline Result task##_call_(ws_end_ *, ws_slot_ *WS_EACH_(WS_PARAMETER_, __VA_ARGS__));  \
    static inline void task##_run_(ws_end_ *ws_end, ws_slot_ *ws_head, void *ws_data) {            \
        const task##_arguments_ ws_in_ = *(const task##_arguments_ *)ws_data;                      \
        Result const ws_out_ = task##_call_(ws_end, ws_head WS_EACH_(WS_MEMBER_, __VA_ARGS__));    \
        memcpy(ws_data, &ws_out_, sizeof ws_out_);                                                 \
    }                                                                                              \
    WS_INLINE_ void task##_copy_(task##_arguments_ *ws_to, const task##_arguments_ *ws_from) {     \
        WS_EACH_(WS_COPY_, __VA_ARGS__)                                                            \
    }                                                                                              \
    static ws_type_ task##_type_ =                                                                 \
        {task##_run_,    NULL, #task, WS_NUMBER_(Result), sizeof(task##_arguments_),               \
         sizeof(Result), 0};                                                                       \
    WS_INLINE_ task##_future_ task##_fork_(                                                        \
        ws_frame_t_ *ws_frame WS_EACH_(WS_PARAMETER_, __VA_ARGS__)) {                              \
        const task##_arguments_ ws_in_ = {WS_EACH_(WS_ELEMENT_, __VA_ARGS__)};                     \
        *(task##_arguments_ *)(void *)ws_frame->head->data = ws_in_;                               \
        const task##_future_ ws_out_ = {ws_push_(ws_frame, &task##_type_)};                        \
        return ws_out_;                                                                            \
    }                                                                                              \
    WS_INLINE_ Result task##_join_(ws_frame_t_ *ws_frame, task##_future_ *ws_joined) {             \
        ws_slot_ *const ws_slot = ws_checked_(ws_frame, ws_joined->slot);                          \
        ws_joined->slot = NULL;                                                                    \
        if (ws_pop_newest_(ws_frame, ws_slot, &task##_type_)) {                                    \
            task##_run_(ws_frame->end, ws_frame->head, ws_slot[1].data);                           \
            ws_ran_newest_(ws_frame, ws_slot + 1);                                                 \
        }                                                                                          \
        if (ws_pop_(ws_frame, ws_slot, &task##_type_)) {                                           \
            const task##_arguments_ ws_in_ = *(const task##_arguments_ *)(void *)ws_slot->data;    \
            return task##_call_(ws_frame->end, ws_frame->head WS_EACH_(WS_MEMBER_, __VA_ARGS__));  \
        }                                                                                          \
        Result ws_out_;                                                                            \
        memcpy(&ws_out_, ws_slot->data, sizeof ws_out_);                                           \
        return ws_out_;                                                                            \
    }                                                                                              \
    WS_DECLARE_JOBS_(task, __VA_ARGS__)                                                            \
    static_assert(sizeof(task##_arguments_) <= WS_ARGUMENT_BYTES &&                                \
                      sizeof(Result) <= WS_ARGUMENT_BYTES && WS_COPYABLE_(task##_arguments_) &&    \
                      WS_COPYABLE_(Result),                                                        \
                  "a task's parameters, and its result, must be plain data of at most 40 bytes: "  \
                  "pass a pointer")

#define WS_DECLARE_JOBS_(task, ...)                                                                \
    WS_INLINE_ ws_job *task##_submit_(ws_pool *ws_to WS_EACH_(WS_PARAMETER_, __VA_ARGS__)) {       \
        const task##_arguments_ ws_in_ = {WS_EACH_(WS_ELEMENT_, __VA_ARGS__)};                     \
        return ws_submit_(ws_to, &task##_type_, &ws_in_);                                          \
    }                                                                                              \
    WS_INLINE_ ws_error *task##_invoke_(                                                           \
        ws_pool *ws_to, task##_result_ *ws_out WS_EACH_(WS_PARAMETER_, __VA_ARGS__)) {             \
        const task##_arguments_ ws_in_ = {WS_EACH_(WS_ELEMENT_, __VA_ARGS__)};                     \
        return ws_invoke_(ws_to, &task##_type_, ws_out, &ws_in_);                                  \
    }                                                                                              \
    WS_INLINE_ void task##_submit_all_(ws_pool *pool, ws_job **jobs,                               \
                                       const task##_arguments_ *arguments, size_t count) {         \
        ws_submit_all_(pool, &task##_type_, jobs, arguments, count);                               \
    }                                                                                              \
    WS_INLINE_ ws_error *task##_invoke_all_(ws_pool *pool, task##_result_ *results,                \
                                            const task##_arguments_ *arguments, size_t count) {    \
        return ws_invoke_all_(pool, &task##_type_, results, arguments, count);                     \
    }                                                                                              \
    WS_INLINE_ const ws_error *task##_result_of_(ws_job *job, task##_result_ *result) {            \
        return ws_job_result_(job, &task##_type_, result);                                         \
    }

#define WS_DEFINE_(Returned, task, keep, ...)                                                      \
    WS_INLINE_ Returned task##_body_(ws_frame_t_ *WS_EACH_(WS_PARAMETER_, __VA_ARGS__));           \
    static inline task##_result_ task##_call_(                                                     \
        ws_end_ *ws_end, ws_slot_ *ws_head WS_EACH_(WS_PARAMETER_, __VA_ARGS__)) {                 \
        ws_frame_t_ ws_frame = {ws_end, ws_head, ws_head, ws_head, NULL, 0, false, false, #task};  \
        task##_result_ ws_result_;                                                                 \
        memset(&ws_result_, 0, sizeof ws_result_);                                                 \
        keep task##_body_(&ws_frame WS_EACH_(WS_ARGUMENT_, __VA_ARGS__));                          \
        if (WS_UNLIKELY_(ws_frame.unjoined))                                                       \
            ws_misused_(WS_UNJOINED_, #task);                                                      \
        return ws_result_;                                                                         \
    }                                                                                              \
    WS_INLINE_ Returned task##_body_(ws_frame_t_ *const ws_frame_ __attribute__((unused))          \
                                     WS_EACH_(WS_PARAMETER_, __VA_ARGS__))

#define WS_LABEL_(task, arguments)                                                                 \
    static ws_label task##_label_(const task##_arguments_ *);                                      \
    static ws_label task##_label_data_(const void *data) {                                         \
        task##_arguments_ ws_copy[1];                                                              \
        task##_copy_(ws_copy, (const task##_arguments_ *)data);                                    \
        return task##_label_(ws_copy);                                                             \
    }                                                                                              \
    __attribute__((constructor)) static void task##_use_label_(void) {                             \
        task##_type_.label = task##_label_data_;                                                   \
    }                                                                                              \
    static ws_label task##_label_(const task##_arguments_ *const arguments)

#endif
