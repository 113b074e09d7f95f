#include "lessons/lesson.h"

static const Page pages[] = {
    {.run = EIGHT_LEAVES " -w 1",
     .until = "{event} = join & {worker} = W0",
     .text = "A deque has no lock. So what stops an owner and a thief from both taking one "
             "task? To see, we will go inside, and watch each load (a read of memory) and each "
             "store (a write). First, an ordinary pop."},
    {.moves = "in W0",
     .point = {LANDMARK_HEAD_SLOT, "was one higher"},
     .text = "Here the deque lies on its side: a row of slots, and two numbers. The tail is "
             "the slot of the oldest task. The head was the first free slot. To pop, the owner "
             "first lowers it, to {head_index}. Thieves that come later will now take that "
             "slot for empty. Never mind the stamp yet.",
     .claim = "{detail} = lower-head"},
    {.moves = "W0 W0",
     .text = "Then it loads the tail, to see how near the thieves are. Another task lies in "
             "between, so no thief can be after this one. The pop is done: one store and one "
             "load. Most pops are as cheap as this.",
     .claim = "{event} = pop"},
    {.run = "sum -n 1999 -t 999 -w 2 --order one",
     .until = "{event} = push",
     .text = "Now a run with just one fork, {task}. It is the last task in W0's deque: both "
             "its newest and its oldest. We will play the scheduler, and move the workers one "
             "step at a time to make them collide.",
     .claim = "{depth W0} = 1"},
    {.name = "start",
     .moves = "W0 in W1:W0",
     .text = "W0 has joined the fork, and is about to pop it. But first the thief, W1, begins "
             "a steal. It loads the tail, which is {tail_index}. It also notes the stamp, a "
             "counter that is stored together with the tail.",
     .claim = "{worker} = W1 & {detail} = load-tail"},
    {.moves = "W1 W1",
     .text = "W1 loads the head, which is above the tail. So there is a task, and W1 reads it. "
             "But it has only looked. Nothing in the deque has changed.",
     .claim = "{detail} = load-task"},
    {.name = "brink",
     .moves = "W0 W0",
     .point = {LANDMARK_HEAD_SLOT, "they meet"},
     .text = "Now W0 lowers the head and loads the tail. Both are {tail_index}: this is the "
             "last task. W0 and W1 have each seen it there for the taking. Who will get it?",
     .options = {"always the owner", "both of them", "whoever claims it first"},
     .right = 3,
     .claim = "{head_index} = {tail_index} & {detail} = load-tail"},
    {.moves = "W1 W1",
     .text = "To claim it takes a compare-and-swap, or swap for short. In one indivisible "
             "step, it changes the tail and stamp, but only if they are still as they were "
             "loaded. Let W1 go first. Nothing has changed, so it wins, and the task is "
             "stolen.",
     .claim = "{event} = steal"},
    {.moves = "W0",
     .text = "W0 tries its swap. But the tail is no longer what W0 loaded, so the swap fails "
             "and stores nothing. W0 knows that the task was stolen. It will put its head "
             "back, and then help or wait.",
     .claim = "{detail} = lose & {steals} = 1 & {pops} = 0"},
    {.from = "brink",
     .moves = "W0 W0",
     .text = "Now go back, and let W0 swap first. It wins, and pops the task. Its swap leaves "
             "the tail where it was, but changes the stamp. That is what the stamp is for: "
             "without it, W1's swap would now win too.",
     .claim = "{event} = pop"},
    {.moves = "W1 W1",
     .text = "W1's swap fails, because the stamp is not the one that it noted. For W1 this is "
             "just a miss. In either order, exactly one of them got the task.",
     .claim = "{detail} = lost & {steals} = 0 & {pops} = 1"},
    {.run = EIGHT_LEAVES " -w 3",
     .until = "{event} = join & {worker} = W0",
     .text = "Thieves race each other too, however many tasks there are, since all of them "
             "want the oldest. Here W0 has {depth W0} tasks, and there are two thieves.",
     .claim = "{depth W0} = 2"},
    {.moves = "in W1:W0 W1 W1 W2:W0 W2 W2 W2 W2 W1",
     .text = "W1 and W2 both read the same task. W2 swapped first, so W1's swap fails. Two "
             "thieves can never both get one task.",
     .claim = "{worker} = W1 & {detail} = lose & {steals} = 1"},
    {.from = "start",
     .text = "Your turn. W0 is the owner, and W1 the thief. ↑ ↓ select one, and Enter moves it "
             "one step. Make W0 win. Press r to start again, and make W1 win. Then take both "
             "as far as their swaps: can both win? Press → when you are done.",
     .hands_over = "W0"},
};

const Lesson race_lesson = {
    .name = "race",
    .summary = "Owner and thief both go for the last task",
    .pages = pages,
    .count = sizeof pages / sizeof *pages,
    .takeaway = "The owner needs a swap only for its last task. Whoever swaps the tail first has "
                "the task, so it runs exactly once.",
    .command = "wsviz -n 1999 -t 999 -w 2 --order one --paused",
};
