#include "trace/texts.h"

#include "base/problem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void texts_add(Texts *texts, const char *text, size_t size) {
    if (texts->count < MAX_TEXTS)
        texts->items[texts->count++] = checked(strndup(text, size));
}

const char *texts_get(const Texts *texts, TextId id) {
    return id < texts->count ? texts->items[id] : "?";
}

void texts_free(Texts *texts) {
    while (texts->count)
        free(texts->items[--texts->count]);
}

void notes_add(Notes *notes, const char *text) {
    for (unsigned i = 0; i < notes->count; i++) {
        if (strncmp(notes->items[i], text, TEXT_SIZE - 1) == 0)
            return;
    }
    if (*text && notes->count < MAX_NOTES)
        snprintf(notes->items[notes->count++], TEXT_SIZE, "%s", text);
}
