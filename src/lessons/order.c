#include "lessons/lesson.h"

static const Page pages[] = {
    {.run = "sum -n 31999 -t 999 -w 3",
     .until = "{event} = push & {pushes} = 2",
     .code = true,
     .text = "There are three ways to write the sum. So far we have forked both halves, and "
             "then joined both."},
    {.name = "both",
     .view = VIEW_TIMELINE,
     .text = "That makes {tasks} tasks. On {workers} workers it is {speedup} times as fast as "
             "on one.",
     .claim = "{speedup} > 2.5"},
    {.run = "sum -n 31999 -t 999 -w 3 --order one",
     .until = "{event} = push",
     .code = true,
     .point = {LANDMARK_NEXT_LINE, "no fork"},
     .text = "But why queue the right half, only to pop it again at once? The second way forks "
             "the left half, computes the right half with a plain call, and then joins."},
    {.name = "one",
     .view = VIEW_TIMELINE,
     .text = "It is as parallel as before, {speedup} times as fast as one worker, with only "
             "{tasks} tasks in place of {tasks@both}. This is the best way.",
     .claim = "{speedup} > 2.5 & {tasks} < {tasks@both}"},
    {.run = "sum -n 31999 -t 999 -w 3 --order serial",
     .until = "{event} = join & {worker} = W0",
     .code = true,
     .point = {LANDMARK_CURRENT_LINE, "moved up"},
     .text = "The third way only swaps two lines. It forks the left half, joins it, and then "
             "computes the right half. It has the same forks, and gets the same answer. How "
             "fast is it on {workers} workers?",
     .options = {"just as fast", "a little slower", "no faster than on one"},
     .right = 3},
    {.view = VIEW_TIMELINE,
     .text = "No faster than on one: {speedup} times. The right half cannot start until the "
             "left is done, so only one worker ever has anything to do. Nothing fails, and "
             "that makes this mistake easy to miss.",
     .claim = "{speedup} < 1.05 & {result} = {result@one} & {tasks} = {tasks@one}"},
    {.view = VIEW_REPORT,
     .point = {LANDMARK_FINDING, "wsviz sees it"},
     .text = "The report names it. Parallelism is how many workers a program could keep busy. "
             "Here it is {parallelism}; with the lines the right way round, it was "
             "{parallelism@one}.",
     .claim = "{finding} = serial"},
};

const Lesson order_lesson = {
    .name = "order",
    .summary = "Fork, compute, join: the order matters",
    .pages = pages,
    .count = sizeof pages / sizeof *pages,
    .takeaway = "Fork first, do your own part, and join last. A join straight after its fork "
                "makes the program serial.",
    .command = "wsviz compare -n 1M --vary order=both,one,serial",
};
