#include "lessons/lesson.h"

static const Page pages[] = {
    {.run = EIGHT_LEAVES " -w 3 --scheduler shared",
     .until = "{event} = begin",
     .text = "This is the sum of {task} again, but on an ordinary thread pool. Its {workers} "
             "workers have no deques. Every task goes through one shared queue, and a worker "
             "in a join only waits."},
    {.until = "{event} = join & {worker} = W0",
     .point = {LANDMARK_WAITS_FOR, "does nothing", "W0"},
     .text = "W0 has forked both halves, and joins {task}. It will do nothing more until that "
             "is done. Two workers are still free, and they will take the halves. How many of "
             "the tasks will ever begin?",
     .options = {"three", "seven", "all of them"},
     .right = 1},
    {.until = "{event} = deadlock",
     .text = "Only {tasks}, and now all {workers} workers wait. The {queued} tasks that they "
             "need are in the queue, but no worker is free to run them, and none ever will be. "
             "This is a deadlock. Each task that splits uses up a worker, for as long as it "
             "waits.",
     .claim = "{tasks} = 3 & {queued} = 4 & {finding} = deadlock"},
    {.run = EIGHT_LEAVES " -w 8 --scheduler shared",
     .view = VIEW_TIMELINE,
     .text = "More threads can hide the fault. With {workers} it finishes, since that is one "
             "more than all the parents that can wait. But the workers were idle for {idle} of "
             "their time, and a sum twice as long would have twice as many parents.",
     .claim = "{status} = ok & {leaves} = 8 & {tasks} = 15"},
    {.run = EIGHT_LEAVES " -w 1",
     .view = VIEW_TREE,
     .text = "With work stealing, even {workers} worker is enough, and gets {result}. Its "
             "joins do not just wait: they pop tasks and run them.",
     .claim = "{status} = ok & {result} = 31,996,000"},
};

const Lesson deadlock_lesson = {
    .name = "deadlock",
    .summary = "Why an ordinary pool cannot run fork/join",
    .pages = pages,
    .count = sizeof pages / sizeof *pages,
    .takeaway = "If a join only waits, waiting parents can fill the pool. A joiner that runs "
                "tasks itself needs no spare thread.",
    .command = "wsviz -n 7999 -t 999 -w 3 --scheduler shared",
};
