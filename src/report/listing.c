#include "report/listing.h"

#include <string.h>

Listing listing_of(const char *code) {
    static const char *const verbs[VERB_COUNT] = {[VERB_FORK] = "fork",
                                                  [VERB_JOIN] = "join",
                                                  [VERB_CANCEL] = "cancel",
                                                  [VERB_RETURN] = "return"};
    Listing listing = {.count = 0};
    for (; *code && listing.count < MAX_CODE_LINES; listing.count++) {
        const size_t length = strcspn(code, "\n");
        listing.lines[listing.count].text = code;
        listing.lines[listing.count].length = (int)length;
        /* The first line only names the function. */
        for (Verb verb = 0; listing.count > 0 && verb < VERB_COUNT; verb++) {
            if (memmem(code, length, verbs[verb], strlen(verbs[verb])))
                listing.with[verb].lines[listing.with[verb].count++] = (uint8_t)listing.count;
        }
        code += length + (code[length] == '\n');
    }
    return listing;
}

/* The line of a task's `nth` fork, say, counting from 1. After the last such line it loops. */
static int line_with(const Listing *listing, Verb verb, unsigned nth) {
    const unsigned count = listing->with[verb].count;
    return count && nth ? listing->with[verb].lines[(nth - 1) % count] : NO_LINE;
}

int listing_line(const Listing *listing, const State *state, unsigned worker) {
    const WorkerFacts *facts = &state->workers[worker].facts;
    const Task *task = state_running(state, worker);
    if (facts->summary.last_kind == EVENT_END)
        return facts->summary.ended_leaf ? line_with(listing, VERB_RETURN, 1) : listing->count - 1;
    if (task && !task->begun && task->older) /* just taken, by the join of the task under it */
        task = task->older;
    if (!task)
        return NO_LINE;
    if (task->awaited || facts->summary.last_kind == EVENT_JOINED)
        return line_with(listing, VERB_JOIN, task->joins);
    if (facts->summary.last_kind == EVENT_CANCEL)
        return line_with(listing, VERB_CANCEL, 1);
    return task->forks ? line_with(listing, VERB_FORK, task->forks) : 0;
}
