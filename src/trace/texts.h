/* The viewer's copy of a run's interned texts. */
#pragma once

#include "probe/channel.h"

typedef struct {
    char *items[MAX_TEXTS];
    unsigned count;
} Texts;

/* Takes at most `size` bytes. Does nothing once the table is full. */
void texts_add(Texts *texts, const char *text, size_t size);

/* An id that was never added reads as "?". */
const char *texts_get(const Texts *texts, TextId id);

void texts_free(Texts *texts);

enum { MAX_NOTES = 16 };

/* What else there is to know of a run, in a line each. */
typedef struct {
    char items[MAX_NOTES][TEXT_SIZE];
    unsigned count;
} Notes;

/* Unless it is empty, or there already, or there is no room. */
void notes_add(Notes *notes, const char *text);
