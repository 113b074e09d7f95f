/* The user's choices. With its options and its seed, they fix a paced run. */
#pragma once

#include <stdint.h>

enum { MAX_CHOICES = 2000, ANY_VICTIM = -1 };

typedef enum {
    CHOICE_MOVE,    /* `worker` makes the next event; given a `victim`, it tries to rob that one */
    CHOICE_INSIDE,  /* from here, the loads and stores inside a deque are events too */
    CHOICE_OUTSIDE, /* and from here they are not */
    CHOICE_KINDS
} ChoiceKind;

typedef struct {
    uint64_t after; /* so many events */
    ChoiceKind kind;
    int16_t worker, victim;
} Choice;

/* In order of `after`. */
typedef struct {
    uint32_t count;
    Choice choices[MAX_CHOICES];
} Steering;
