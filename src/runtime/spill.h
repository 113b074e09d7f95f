/*
 * Forks for a task whose part of the deque has become mostly holes.
 *
 * A slot is used again only once all those above it are free. So a loop that always has a newer
 * fork open when it joins an older one would climb the deque for ever. Once the holes far outnumber
 * its open forks, the task *spills* the rest: each goes in a cell on the heap, and the deque holds
 * only a pointer to that.
 *
 *     [ hole ][ task ][ hole ][ stolen ][ stolen ][ pointer ][ pointer ][        ]
 *     ^ base                  ^ spill             ^ tail                ^ head
 *
 * Nobody needs a pointer's slot after taking it, so the pointers can be slid back down.
 */
#pragma once

#include "runtime/worker.h"

void spill_destroy(Worker *worker);
