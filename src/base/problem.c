#include "base/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool complain(Problem *problem, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(problem->text, sizeof problem->text, format, values);
    va_end(values);
    return false;
}

static bool out_of_memory;

/* Destructors run after the exit handler that restores the terminal, so the message stays. */
__attribute__((destructor)) static void last_words(void) {
    if (out_of_memory)
        fputs("wsviz: out of memory\n", stderr);
}

void *checked(void *memory) {
    if (memory)
        return memory;
    out_of_memory = true;
    exit(EXIT_FAILURE);
}

char *formatted(const char *format, ...) {
    char *text = NULL;
    va_list values;
    va_start(values, format);
    const int length = vasprintf(&text, format, values);
    va_end(values);
    return checked(length < 0 ? NULL : text);
}

void *allocate(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *resize(void *memory, size_t count, size_t size) {
    return checked(reallocarray(memory, count ? count : 1, size));
}
