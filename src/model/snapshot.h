/* A State as bytes, so that the cursor need not fold from the start. */
#pragma once

#include "base/bytes.h"
#include "model/state.h"

/* Snapshots are a cache. Those of another version, or another kind of machine, are not read. */
uint64_t snapshot_version(void);

/* How many bytes snapshot_save would make. */
size_t snapshot_size(const State *state);

void snapshot_save(const State *state, Bytes *bytes);

/* Replaces an initialised state. If the bytes are not a snapshot, it is left empty. */
bool snapshot_load(State *state, const Bytes *bytes);
