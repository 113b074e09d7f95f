#include "lessons/lesson.h"

static const Page pages[] = {
    {.run = "batch -n 12 --costs skewed -w 3 --scheduler static",
     .until = "{event} = begin & {tasks} = 3",
     .text = "Here are {--size} separate jobs, of very different sizes; M means million ticks "
             "of work. The simplest plan is called static: give each of the {workers} workers "
             "the same number of jobs, and let nobody steal. How much faster will that be than "
             "one worker?",
     .options = {"about 3 times", "well under 2 times"},
     .right = 2},
    {.name = "static",
     .view = VIEW_TIMELINE,
     .text = "The run lasts as long as the slowest worker. Each row is a worker, and dots are "
             "sleep. W0 and W1 ran out of jobs while some still waited in W2's deque. The "
             "workers were idle for {idle} of their time, and only {speedup} times as fast as "
             "one.",
     .claim = "{finding} = imbalance & {steals} = 0 & {speedup} < 1.7"},
    {.run = "batch -n 12 --costs skewed -w 3 --scheduler shared",
     .until = "{event} = begin & {tasks} = 3",
     .point = {LANDMARK_QUEUE_ORDER, "one for all"},
     .text = "The second plan is an ordinary thread pool. All the jobs wait in one shared "
             "queue. A worker that is free takes the next one."},
    {.name = "shared",
     .view = VIEW_TIMELINE,
     .text = "That is much better: {speedup} times as fast as one worker. But all {pops} jobs "
             "went through one queue, behind one lock. With millions of small tasks, real "
             "workers would queue for that lock. Model time leaves that cost out.",
     .claim = "{elapsed} < {elapsed@static} & {pops} = 12"},
    {.run = "batch -n 12 --costs skewed -w 3",
     .until = "{event} = steal",
     .point = {LANDMARK_GAP, "a whole job"},
     .text = "The third plan is stealing. It starts as static did, each worker with its own "
             "share. But now {worker} has run out, and takes {task} from {victim}."},
    {.name = "steal",
     .view = VIEW_TIMELINE,
     .text = "It is {speedup} times as fast as one worker, where static was {speedup@static} "
             "and shared {speedup@shared}. It took just {steals} steals. For the other {pops} "
             "jobs, no worker touched anything but its own deque. Now, what if all the jobs "
             "are equal?",
     .options = {"stealing is much slower", "about the same as static"},
     .right = 2,
     .claim = "{elapsed} < {elapsed@static}"},
    {.name = "even",
     .run = "batch -n 12 --costs even -w 3 --scheduler static",
     .view = VIEW_TIMELINE,
     .text = "With equal jobs, static is as good as can be: {speedup} times as fast as one "
             "worker.",
     .claim = "{speedup} = 3.0"},
    {.run = "batch -n 12 --costs even -w 3",
     .view = VIEW_TIMELINE,
     .text = "And stealing is the same: {speedup}, with {steals} steals. Nobody steals while "
             "they have work, so there is nothing to pay.",
     .claim = "{speedup} = {speedup@even} & {steals} = 0"},
};

const Lesson uneven_lesson = {
    .name = "uneven",
    .summary = "Fixed shares, one shared queue, or stealing",
    .pages = pages,
    .count = sizeof pages / sizeof *pages,
    .takeaway = "Stealing evens out work that nobody could divide in advance, and costs next to "
                "nothing when the work is even.",
    .command = "wsviz compare batch --costs skewed --vary scheduler=static,shared,steal",
};
