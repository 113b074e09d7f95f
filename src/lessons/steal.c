#include "lessons/lesson.h"

static const Page pages[] = {
    {.run = EIGHT_LEAVES " -w 2",
     .until = "{event} = begin",
     .point = {LANDMARK_STATUS, "no work yet", "W1"},
     .text = "The same sum, {task}, but now with {workers} workers. Each has a deque of its "
             "own. W0 has the first task. W1 has nothing, and nobody will hand it anything: "
             "there is no boss. It must find work for itself.",
     .claim = "{worker} = W0 & {running W1} = nothing"},
    {.name = "ask",
     .until = "{event} = wake & {worker} = W1",
     .text = "W0 has forked its way down to a leaf, and its pushes woke W1. W1's own deque is "
             "empty, so it will take a task from W0's. That is a steal: W1 is the thief, and "
             "W0 the victim. Which task will W1 steal?",
     .options = {"{head W0}, the newest", "{tail W0}, the oldest"},
     .right = 2,
     .claim = "{depth W1} = 0 & {depth W0} > 1"},
    {.until = "{event} = steal",
     .point = {LANDMARK_GAP, "from the tail", "W0"},
     .text = "It stole {task}, from the tail. A thief does not compare sizes. It simply takes "
             "the oldest task. But the oldest was split off first, so it is often the largest. "
             "This one is half of the whole job.",
     .claim = "{task} = {tail W0@ask} & {size} = 4,000"},
    {.until = "{event} = begin & {worker} = W1 & {size} < 1,001",
     .point = {LANDMARK_TAIL_TASK, "its own now", "W1"},
     .text = "That is the first reason for the tail: one steal brings a lot of work. W1 has "
             "split it on its own deque, and the stolen work has a new colour. W1 need not "
             "steal again for a long time.",
     .claim = "{depth W1} > 1 & {steals} = 1"},
    {.until = "{event} = pop & {worker} = W0",
     .point = {LANDMARK_GAP, "at the head", "W0"},
     .text = "The second reason: a deque's owner and its thieves work at opposite ends, so "
             "they are seldom in each other's way, and need no lock. If a worker forks A, B "
             "and C, it runs C, B, A. Thieves take A, B, C."},
    {.point = {LANDMARK_TAIL, "oldest", "W0"},
     .text = "If you read other books, beware of their names. Those on the Cilk language have "
             "head and tail the other way round. Most papers say bottom for our head, and top "
             "for our tail. Java says top and base. So go by the role: the owner's end has the "
             "newest task, and the thieves' end has the oldest."},
    {.name = "big",
     .run = "sum -n 7999999 -t 999 -w 6",
     .until = "{event} = miss",
     .text = "Now a much larger sum, on {workers} workers. A thief picks its victim at random. "
             "{worker} has just found {victim}'s deque empty: a miss. It will try again. By "
             "the end, how many of all the tasks will have been stolen?",
     .options = {"about half", "about 1 in 10", "under 1 in 100"},
     .right = 3,
     .claim = "{detail} = empty"},
    {.view = VIEW_TIMELINE,
     .text = "Only {steals} of {tasks} tasks. Their owners popped all the rest. This timeline "
             "has a row for each worker, with model time, in ticks, running to the right. The "
             "arrows are steals. They come at the start, to spread the work, and at the end, "
             "to share out what is left.",
     .claim = "{steals} < 160 & {tasks} > 16,000"},
};

const Lesson steal_lesson = {
    .name = "steal",
    .summary = "Why a thief takes from the other end",
    .pages = pages,
    .count = sizeof pages / sizeof *pages,
    .takeaway = "The owner pops its newest task, and a thief steals the oldest. So they seldom "
                "meet, and steals are few.",
    .command = "wsviz",
};
