/*
 * A lesson is data: pages, each a place in a small paced run and what to say there.
 *
 * Any text may have figures in it, such as {steals} or {head W0}; figures.c lists them. {task@ask}
 * is a figure of the page named "ask". A condition compares texts with = and !=, or numbers with
 * < and >, and & joins several.
 */
#pragma once

#include "ui/views/view.h"

enum { MAX_PAGES = 24, MAX_OPTIONS = 3 };

#define EIGHT_LEAVES "sum -n 7999 -t 999"

typedef struct {
    const char *name;

    /* How to get there from the page before. Each is optional, and they apply in this order. */
    const char *run;   /* start a run with these arguments */
    const char *from;  /* go back to the page of this name */
    const char *moves; /* steer, as --steer does: "in W1:W0 W1" */
    const char *until; /* go on to the next event that meets this condition */

    ViewId view; /* any but the deques shows a whole run, so the page is at its run's end */
    bool code;
    struct {
        Landmark at;
        const char *note;
        const char *of; /* the worker in whose card it is, if it matters */
    } point;

    const char *text;
    const char *options[MAX_OPTIONS]; /* for the learner to predict the next page */
    int right;                        /* from 1 */
    const char *hands_over;           /* a worker to select, for the learner to steer */
    const char *claim;                /* a condition: what the text takes to be true */
} Page;

typedef struct {
    const char *name, *summary;
    const Page *pages;
    unsigned count;
    const char *takeaway, *command;
} Lesson;

extern const Lesson forkjoin_lesson, steal_lesson, join_lesson, race_lesson, threshold_lesson,
    uneven_lesson, deadlock_lesson, order_lesson, span_lesson, failure_lesson;

/* In the order to take them, and then NULL. */
extern const Lesson *const lessons[];

const char *lesson_name(size_t index);
