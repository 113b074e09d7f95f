#include "lessons/lesson.h"

static const Page pages[] = {
    {.run = "sum -n 31999 -t 15999 -w 4",
     .until = "{event} = begin",
     .text = "The threshold says when to stop splitting. We will add up {task} on {workers} "
             "workers, with three thresholds. Time here is model time, in ticks: adding one "
             "number takes one tick. First, a high threshold of {--threshold}."},
    {.name = "coarse",
     .view = VIEW_TIMELINE,
     .text = "Each row is a worker, with time running to the right. There were only {leaves} "
             "leaves, so most of the time two workers had nothing to do. The run took "
             "{elapsed} ticks. These tasks are too coarse.",
     .claim = "{leaves} = 2 & {finding} = too-coarse"},
    {.name = "good",
     .run = "sum -n 31999 -t 499 -w 4",
     .view = VIEW_TIMELINE,
     .text = "With a threshold of {--threshold} there are {leaves} leaves. All the workers "
             "keep busy, and the run takes {elapsed} ticks. What if we split much further, "
             "down to a few numbers each?",
     .options = {"faster still", "about the same", "slower"},
     .right = 3,
     .claim = "{elapsed} < {elapsed@coarse} & {finding} = none"},
    {.name = "fine",
     .run = "sum -n 31999 -t 7 -w 4",
     .view = VIEW_TIMELINE,
     .text = "With a threshold of {--threshold} it takes {elapsed} ticks: slower even than the "
             "first run. Yet every worker looks busy. Busy with what?",
     .claim = "{elapsed} > {elapsed@coarse}"},
    {.view = VIEW_REPORT,
     .point = {LANDMARK_FINDING, "only this matters here"},
     .text = "With pushing and popping. Each of the {tasks} tasks costs a push and a pop, "
             "however little it does. Here that overhead is {overhead} of the busy time; with "
             "a threshold of {--threshold@good}, it was {overhead@good}. Thread switching is "
             "not to blame: there are still just {workers} threads.",
     .claim = "{finding} = too-fine & {overhead} > 50 & {overhead@good} < 10"},
};

const Lesson threshold_lesson = {
    .name = "threshold",
    .summary = "How small should a task be?",
    .pages = pages,
    .count = sizeof pages / sizeof *pages,
    .takeaway = "Make many more tasks than workers, but keep each far longer than a push and a "
                "pop. Between the two, any threshold will do.",
    .command = "wsviz compare -n 1M --vary threshold=10,100,1k,10k,100k,500k",
};
