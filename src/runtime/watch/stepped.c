/* A second build of deque.c, which stops before each shared access and then tells of it. */
#include "runtime/watch/steer.h"

#define WS_SHARED_(operation, place, ...)                                                          \
    (steer_before(&(place)), STEP_##operation(place, __VA_ARGS__))
#define STEP_load_n(place, order) (steer_loaded(&(place)), __atomic_load_n(&(place), order))
#define STEP_store_n(place, ...) (__atomic_store_n(&(place), __VA_ARGS__), steer_stored(&(place)))
#define STEP_compare_exchange_n(place, ...)                                                        \
    steer_swapped(&(place), __atomic_compare_exchange_n(&(place), __VA_ARGS__))

#define deque_init stepped_init
#define deque_destroy stepped_destroy
#define deque_grow stepped_grow
#define deque_trim stepped_trim
#define deque_forget_bursts stepped_forget_bursts
#define deque_push stepped_push
#define deque_pop stepped_pop
#define deque_release stepped_release
#define deque_lower_floor stepped_lower_floor
#define deque_raise_floor stepped_raise_floor
#define deque_subscribe stepped_subscribe
#define deque_peek stepped_peek
#define deque_claim stepped_claim
#define deque_depth stepped_depth
#define deque_ends stepped_ends

#include "runtime/deque.c" /* NOLINT(bugprone-suspicious-include): that is the point */
