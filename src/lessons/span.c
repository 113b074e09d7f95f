#include "lessons/lesson.h"

static const Page pages[] = {
    {.name = "one",
     .run = "sort -n 16000 -t 4000 -w 1",
     .view = VIEW_TIMELINE,
     .text = "A new job: quicksort {--size} numbers. Each task first goes through its whole "
             "range, to part the small numbers from the large. Then it forks. Here is one "
             "worker doing it all. The time of all tasks together is the work: {work} ticks."},
    {.view = VIEW_TREE,
     .point = {LANDMARK_ROOT, "on the critical path"},
     .text = "Here are its tasks; each sorts its last part itself. Some steps must wait for "
             "others: a task cannot start before its parent has parted the numbers. The "
             "longest chain of such steps is the critical path, marked with *. Its time is the "
             "span: {span} ticks.",
     .claim = "{span} < {work}"},
    {.name = "four",
     .run = "sort -n 16000 -t 4000 -w 4",
     .view = VIEW_TIMELINE,
     .text = "With {workers} workers, work and span are the same as before: they belong to the "
             "program, not to the machine. This run took {elapsed} ticks. How long will it "
             "take with twice as many workers?",
     .options = {"half as long", "hardly less"},
     .right = 2,
     .claim = "{work} = {work@one} & {span} = {span@one}"},
    {.run = "sort -n 16000 -t 4000 -w 8",
     .view = VIEW_TIMELINE,
     .text = "Hardly less: {elapsed} ticks with {workers} workers, against {elapsed@four} with "
             "{workers@four}. Most of them sleep. No number of workers can get below the span "
             "of {span}, since those steps must be done one after another.",
     .claim = "{elapsed} > {span} & {speedup} < 2.7 & {speedup@four} > 2.4"},
    {.view = VIEW_TIMELINE,
     .text = "Work divided by span is the parallelism: here {parallelism}. It is the most "
             "speed-up that this program can ever have. Look at it before you buy more cores.",
     .claim = "{speedup} < {parallelism}"},
};

const Lesson span_lesson = {
    .name = "span",
    .summary = "Why more workers stop helping",
    .pages = pages,
    .count = sizeof pages / sizeof *pages,
    .takeaway = "No run can beat its span. Work divided by span is the most workers worth having; "
                "to use more, shorten the critical path.",
    .command = "wsviz compare sort -n 100k --vary workers=1,2,4,8,16,32",
};
