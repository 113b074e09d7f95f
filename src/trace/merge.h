/*
 * Merges a channel's rings into one sequence of events.
 *
 * Clocks tie and drift, and a worker can be silent for seconds, so time alone will not do. The
 * merge takes what has arrived in order of time, and holds a ring back only while its next event
 * names a cause that has not been merged. Paced turns name each other, which fixes their order.
 * Merged times start at 0 and never run backwards.
 *
 * The run can scribble on the channel, so everything read from it is checked.
 */
#pragma once

#include "probe/channel.h"

typedef struct Merge Merge;

Merge *merge_new(Channel *channel, Clock clock);
void merge_free(Merge *merge);

/* Forgets all, and turns to another channel with the same clock. */
void merge_restart(Merge *merge, Channel *channel);

/* Takes up to `most` events, and makes room in the rings. Never waits. */
size_t merge_read(Merge *merge, Event *events, size_t most);

/* Whether the last round is used up, and found the rings nearly empty. The caller should then
 * pause: reading again at once would take the rings' cache lines from their writers. */
bool merge_has_caught_up(const Merge *merge);

/* Whether a ring held something that the probe cannot have written. The merge has then stopped. */
bool merge_damaged(const Merge *merge);

/* Whether events are held back for want of a cause. */
bool merge_holds_back(const Merge *merge);
