#include "lessons/lesson.h"

static const Page pages[] = {
    {.run = EIGHT_LEAVES " -w 2 --fail-at 7500",
     .until = "{event} = begin",
     .text = "What if a task fails? In this sum, the leaf that holds the number {--fail-at} "
             "will report an error instead of a result."},
    {.name = "fails",
     .until = "{event} = end & {value} = failed",
     .point = {LANDMARK_STATUS, "an error", "{worker}"},
     .text = "{task} has failed on {worker}. Its parent has not joined it yet, and the other "
             "worker knows nothing of it. What will become of the error?",
     .options = {"it is lost", "all stops at once", "it waits for the join"},
     .right = 3},
    {.until = "{event} = joined & {task} = {task@fails}",
     .text = "It waited, just as a result would. Now the parent, {parent}, joins the failed "
             "task and gets the error. Unless it catches that error, the parent fails as well.",
     .claim = "{value} = failed"},
    {.view = VIEW_TREE,
     .point = {LANDMARK_ROOT_RESULT, "at the top"},
     .text = "And so on, from join to join, up to the program that started the job. The other "
             "leaves still ran. Here every fork must be joined, so no error can slip away. In "
             "Java, the error of a task that nobody joins is lost.",
     .claim = "{status} = failed & {tasks} = 15"},
    {.run = "search -n 63999 -t 999 -w 3",
     .until = "{event} = begin",
     .text = "Sometimes it is right to stop early. This job looks for one number in {task}. "
             "Once a task has found it, the rest of the search is useless."},
    {.name = "cancel",
     .until = "{event} = cancel",
     .point = {LANDMARK_STATUS, "found it", "{worker}"},
     .text = "{worker} has found it, and cancels the whole job. {queued} tasks still wait in "
             "the deques, and the other workers are in the middle of leaves. What stops at "
             "once?",
     .options = {"everything", "only tasks that have not begun"},
     .right = 2,
     .claim = "{detail} = asked & {queued} > 1"},
    {.until = "{detail} = dropped",
     .text = "{worker} takes {task}, sees that it is cancelled, and drops it unrun. The other "
             "workers are still busy. A cancellation reaches all that a task has forked, and "
             "all that those have forked. In Java it does not.",
     .claim = "{task} != nothing & {dropped} = 1 & {running W1} = {running W1@cancel}"},
    {.view = VIEW_TIMELINE,
     .text = "A task that is already running is not killed. It stops when it next checks. In "
             "the end {dropped} tasks were dropped unrun, and the result is {result}.",
     .claim = "{status} = ok & {dropped} > 1"},
};

const Lesson failure_lesson = {
    .name = "failure",
    .summary = "Errors travel up, and cancellation down",
    .pages = pages,
    .count = sizeof pages / sizeof *pages,
    .takeaway = "A join hands a failure up to the parent, so none is lost. A cancellation goes "
                "down, to all that a task has forked.",
    .command = "wsviz search -n 1M",
};
