#include "lessons/lesson.h"

static const Page pages[] = {
    {.run = EIGHT_LEAVES " -w 1",
     .until = "{event} = begin",
     .code = true,
     .text = "The job is to add up the numbers {task}. A piece of work like this is a task. A "
             "thread that runs tasks is a worker, and here there is just one: W0, the box on "
             "the left. It has taken the job from the pool's inbox. On the right is the code "
             "that it runs. Press → to go on.",
     .claim = "{workers} = 1"},
    {.name = "left",
     .until = "{event} = push",
     .code = true,
     .point = {LANDMARK_HEAD_TASK, "waits", "W0"},
     .text = "The range is longer than the threshold, {--threshold}, so W0 splits it and forks "
             "the left half. To fork is only to write a task down for later. No thread "
             "starts, and nothing runs yet. The task waits in W0's deque (say \"deck\": a "
             "double-ended queue), its own to-do list.",
     .claim = "{tasks} = 1 & {depth} = 1"},
    {.until = "{event} = push",
     .code = true,
     .point = {LANDMARK_HEAD_TASK, "newest", "W0"},
     .text = "W0 forks the right half too. A new task is pushed on top, at the end called the "
             "head. The other end, with the oldest task, is the tail. Each bar shows a task's "
             "size and its range; k means thousand. Depth is how many tasks wait, and the line "
             "at the bottom charts it.",
     .claim = "{head} = {task} & {tail} = {task@left}"},
    {.name = "ask",
     .until = "{event} = join",
     .code = true,
     .text = "Now W0 needs the sum of {task}. To ask for a task's result is to join it. But "
             "nobody has run that task, so W0 turns to its deque, which it uses like a pile of "
             "plates. Which task will it take first?",
     .options = {"{tail}, the oldest", "{head}, the newest"},
     .right = 2,
     .claim = "{holder} = queued"},
    {.until = "{event} = pop",
     .code = true,
     .point = {LANDMARK_GAP, "newest", "W0"},
     .text = "It took {task}, the newest. To take from the head is to pop. W0 needs both "
             "halves anyway, so nothing is lost. But note that tasks do not run in the order "
             "of their forks: the last one forked runs first.",
     .claim = "{task} = {head@ask}"},
    {.name = "leaf",
     .until = "{event} = begin & {size} < 1,001",
     .code = true,
     .text = "That task split in its turn, and so did the next. Now {task} is within the "
             "threshold: small enough just to add up. Such a task is a leaf. The deque holds "
             "the {depth} halves that were put aside. The stack, on the right, has the tasks "
             "that wait in joins.",
     .claim = "{depth} = 3 & {stacked} = 4"},
    {.until = "{event} = end",
     .code = true,
     .text = "The leaf is done, and its sum is {value}. That result is kept until its parent, "
             "the task that forked it, joins it. Next W0 pops the other half, {head}.",
     .claim = "{task} = {task@leaf}"},
    {.until = "{event} = end & {size} > 1,000",
     .code = true,
     .text = "Both halves of {task} are done and joined. Their parent adds the two results, "
             "and ends with {value}. In this way results merge, on the way back up."},
    {.view = VIEW_TREE,
     .point = {LANDMARK_ROOT_RESULT, "the answer"},
     .text = "Here is the whole run as a tree. The top is the first task, and under each task "
             "are its halves. {tasks} tasks, {leaves} of them leaves, gave {result}. With one "
             "worker all this gains nothing. But the deque held tasks that another worker "
             "could have run. (The * is for a later lesson.)",
     .claim = "{leaves} = 8 & {result} = 31,996,000 & {steals} = 0"},
};

const Lesson forkjoin_lesson = {
    .name = "forkjoin",
    .summary = "One worker splits a sum and puts it back together",
    .pages = pages,
    .count = sizeof pages / sizeof *pages,
    .takeaway = "Fork puts a task on the deque. Join gets its result, and does the waiting work "
                "in the meantime.",
    .command = "wsviz -n 7999 -t 999 -w 1 --paused",
};
