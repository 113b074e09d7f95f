#include "lessons/lesson.h"

static const Page pages[] = {
    {.run = "fib -n 17 -t 13 -w 2",
     .until = "{event} = begin",
     .text = "A new job: {task}, a Fibonacci number. Each task forks fib(n-1), works out "
             "fib(n-2) itself, and then joins the fork. The two parts are unequal: the forked "
             "one is the larger. The figure before a task is how much work it holds."},
    {.name = "stolen",
     .until = "{event} = steal",
     .point = {LANDMARK_GAP, "the larger part", "W0"},
     .text = "{worker} steals {task}. {victim} is working out the smaller part, and has forked "
             "{head victim} for that. So {victim} will be ready first, and will need a result "
             "that is not there yet.",
     .claim = "{worker} = W1"},
    {.name = "ask",
     .until = "{event} = join & {task} = {task@stolen}",
     .text = "So it is. W0 joins {task}, which {holder} is still working on. W0's own deque is "
             "empty. What will W0 do?",
     .options = {"sleep until it is done", "run it again", "steal a piece of it"},
     .right = 3,
     .claim = "{worker} = W0 & {holder} = W1 & {depth W0} = 0 & {depth W1} > 0"},
    {.name = "help",
     .until = "{event} = steal",
     .point = {LANDMARK_GAP, "a piece of it", "W1"},
     .text = "It steals {task} from the thief. That is a piece of the very task that W0 waits "
             "for, so each bit of it that W0 does brings its own join nearer. This is called "
             "helping.",
     .claim = "{worker} = W0 & {victim} = W1 & {parent} != nothing"},
    {.until = "{event} = begin & {worker} = W0",
     .code = true,
     .point = {LANDMARK_JOINING_TASK, "waits"},
     .text = "The joining task is not put away. It stays on W0's stack, under the task that W0 "
             "now runs. So a joiner helps only with pieces of the task that it waits for. "
             "Unrelated work could be long, and would bury a join that was ready to go on.",
     .claim = "{stacked} = 2 & {task} = {task@help}"},
    {.name = "sleep",
     .until = "{event} = sleep & {parent} != nothing",
     .point = {LANDMARK_STATUS, "in a join", "{worker}"},
     .text = "Later, {worker}'s {parent} has forked {awaited}, and the other worker has stolen "
             "that. {worker} joins it. But it is a leaf, with no pieces to help with. Only "
             "now, after several misses, does it sleep. The end of that task will wake it.",
     .claim = "{queued} = 0 & {misses} > 1 & {awaited} = fib(13) & {running W1} = {awaited}"},
    {.view = VIEW_TIMELINE,
     .text = "In the timeline, j and dots mark a worker with nothing to do. Thanks to helping "
             "there are few: the two workers were {speedup} times as fast as one. Java's "
             "ForkJoinPool helps in the same way.",
     .claim = "{speedup} > 1.6"},
};

const Lesson join_lesson = {
    .name = "join",
    .summary = "A worker that waits for a result helps to make it",
    .pages = pages,
    .count = sizeof pages / sizeof *pages,
    .takeaway = "A join does not just wait. It runs its own tasks, then helps with the task it "
                "needs, and only then sleeps.",
    .command = "wsviz -n 7999 -t 999 -w 3 --paused",
};
