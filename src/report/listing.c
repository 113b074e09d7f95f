#include "report/listing.h"

#include <string.h>

Listing listing_of(const char *code) {
    Listing listing = {.count = 0};
    for (; *code && listing.count < MAX_CODE_LINES; listing.count++) {
        const size_t length = strcspn(code, "\n");
        listing.lines[listing.count].text = code;
        listing.lines[listing.count].length = (int)length;
        code += length + (code[length] == '\n');
    }
    return listing;
}

/* The line of a task's `nth` fork, say, counting from 1. After the last such line it loops. */
static int line_with(const Listing *listing, const char *verb, unsigned nth) {
    int found[MAX_CODE_LINES];
    unsigned count = 0;
    for (int i = 1; i < listing->count; i++) { /* the first line only names the function */
        if (memmem(listing->lines[i].text, (size_t)listing->lines[i].length, verb, strlen(verb)))
            found[count++] = i;
    }
    return count && nth ? found[(nth - 1) % count] : NO_LINE;
}

int listing_line(const Listing *listing, const State *state, unsigned worker) {
    const WorkerFacts *facts = &state->workers[worker].facts;
    const Task *task = state_running(state, worker);
    if (facts->summary.last_kind == EVENT_END)
        return facts->summary.ended_leaf ? line_with(listing, "return", 1) : listing->count - 1;
    if (task && !task->begun && task->older) /* just taken, by the join of the task under it */
        task = task->older;
    if (!task)
        return NO_LINE;
    if (task->awaited || facts->summary.last_kind == EVENT_JOINED)
        return line_with(listing, "join", task->joins);
    if (facts->summary.last_kind == EVENT_CANCEL)
        return line_with(listing, "cancel", 1);
    return task->forks ? line_with(listing, "fork", task->forks) : 0;
}
