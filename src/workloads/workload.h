/* The demo programs. Each is one file, written against <wsviz.h> alone, and one row of the
 * catalogue. */
#pragma once

#include <wsviz.h>

#define NEVER UINT64_MAX

enum { MAX_OWN_OPTIONS = 4, MAX_LISTINGS = 4 };

/* An option that only one workload has. Its name must be no other option's. The command line, the
 * help and the completion all follow from this. */
typedef struct {
    const char *name, *value, *help; /* as in "--name VALUE  help" */
    /* If the value is a name: the name with this index, or NULL past the last. Else a number. */
    const char *(*names)(size_t index);
    uint64_t preset;       /* the default: a number, a name's index, or NEVER for none */
    const char *past_size; /* if the number must be in 0..size: what is wrong with a larger one */
    /* If the value may be a list of positive numbers, whose length is then the size: what each
     * number is, and what it is for. At most one option of a workload takes a list. */
    const char *list_of, *list_for;
    bool can_vary; /* in `wsviz compare` */
    bool title_omits_preset;
} OwnOption;

typedef struct {
    uint64_t size;
    uint64_t threshold;            /* NEVER asks any workload for its plain serial code */
    uint64_t own[MAX_OWN_OPTIONS]; /* the values of its own options, in their order */
    const uint64_t *list;          /* `size` numbers, if an option was given a list; or NULL */
} Parameters;

/* One run of a workload. */
typedef struct {
    Parameters given;
    void *data; /* from `prepare`; the caller frees it */
    uint64_t result;
} Trial;

typedef struct {
    const char *name;
    const char *summary;
    const char *title; /* a label's format, for the size and the threshold */
    /* The task in a few narrow lines. If there are several listings, the first of its own options
     * picks one. The screen finds its place by the words fork, join and cancel; a leaf ends at the
     * first return, and other tasks at the last line. */
    const char *code[MAX_LISTINGS];
    uint64_t default_size;      /* 0 if it has no --size */
    uint64_t default_threshold; /* 0 if it has no --threshold */
    uint64_t largest_size;
    const char *past_largest; /* what a larger size would do */
    OwnOption options[MAX_OWN_OPTIONS];
    const char *no_result; /* what to say instead, if it has none */
    /* Optional, and not timed: makes the trial's data. NULL if memory ran out. */
    void *(*prepare)(const Parameters *given);
    ws_error *(*run)(ws_pool *pool, Trial *trial);
    bool (*is_right)(const Trial *trial);
} Workload;

/* The default is first, and NULL is last. */
extern const Workload *const workloads[];

/* The sum of lo..hi, the slow way, at a tick a number. */
static inline uint64_t add_up(uint64_t lo, uint64_t hi) {
    uint64_t total = 0;
#pragma GCC unroll 4
    for (uint64_t number = lo; number < hi + 1; number++) {
        total += number;
        __asm__("" : "+r"(total)); /* or the compiler would swap the loop for a formula */
    }
    ws_cost(hi - lo + 1);
    return total;
}

/* The sum of 0..last, by that formula. */
static inline uint64_t triangle(uint64_t last) {
    return last % 2 ? (last + 1) / 2 * last : last / 2 * (last + 1);
}

static inline ws_label range_label(uint64_t lo, uint64_t hi) {
    return (ws_label){
        .format = "{}..{}", .values = {(int64_t)lo, (int64_t)hi}, .size = hi - lo + 1};
}

/* Mixes the bits of a number, one to one: a stand-in for data. */
static inline uint64_t scramble(uint64_t number) {
    number = (number + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return (number ^ number >> 32) * UINT64_C(0x9e3779b97f4a7c15);
}
