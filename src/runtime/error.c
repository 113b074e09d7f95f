#include "runtime/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    ws_error error;
    ws_error *last; /* of the list that starts here */
    char message[];
} Failure;

ws_error *error_no_memory(void) {
    static ws_error error = {ENOMEM, "out of memory", NULL};
    return &error;
}

ws_error *error_cancelled(void) {
    static ws_error error = {ECANCELED, "cancelled", NULL};
    return &error;
}

ws_error *error_inherited(void) {
    static ws_error error = {ECHILD, "the pool has no workers here: it was created before a fork()",
                             NULL};
    return &error;
}

/* These shared errors stand only alone, never in a longer list. */
static bool is_shared(const ws_error *error) {
    return error == error_no_memory() || error == error_cancelled() || error == error_inherited();
}

ws_error *error_from(int code, const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    Failure *failure = length < 0 ? NULL : malloc(sizeof *failure + (size_t)length + 1);
    if (!failure)
        return error_no_memory();
    vsnprintf(failure->message, (size_t)length + 1, format, values);
    failure->error = (ws_error){code, failure->message, NULL};
    failure->last = &failure->error;
    return &failure->error;
}

ws_error *ws_error_new(int code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    ws_error *error = error_from(code, format, values);
    va_end(values);
    return error;
}

ws_error *error_merge(ws_error *first, ws_error *second) {
    if (!second || (first && second == error_cancelled()))
        return first;
    if (!first || is_shared(first))
        return second;
    if (!is_shared(second)) {
        Failure *failure = (Failure *)first;
        failure->last->next = second;
        failure->last = ((Failure *)second)->last;
    }
    return first;
}

void ws_error_free(ws_error *error) {
    while (error && !is_shared(error)) {
        ws_error *next = error->next;
        free(error);
        error = next;
    }
}

void fatal(const char *format, ...) {
    char message[256];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    fprintf(stderr, "libwsviz: %s\n", message);
    abort();
}

void ws_misused_(ws_misuse_ misuse, const char *task) {
    if (misuse == WS_UNJOINED_)
        fatal("task %s returned with a fork that it never joined", task);
    fatal("task %s used a future that it had already joined, or had never forked", task);
}
