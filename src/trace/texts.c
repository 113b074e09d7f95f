#include "trace/texts.h"

#include "trace/problem.h"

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
