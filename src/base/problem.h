/* How the viewer reports what went wrong: one line, for the user. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct {
    char text[400];
} Problem;

/* Always returns false, so that a caller can fail in one statement. */
bool complain(Problem *problem, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Given NULL, ends the viewer with a message that memory ran out. */
void *checked(void *memory) __attribute__((returns_nonnull));

/* As printf. The caller frees it. */
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* calloc and realloc, checked. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
