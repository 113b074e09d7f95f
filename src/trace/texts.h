/* The viewer's copy of a run's interned texts. */
#ifndef TRACE_TEXTS_H
#define TRACE_TEXTS_H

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

#endif
