/* Lists of errors. Whoever holds a list owns it. */
#pragma once

#include "runtime/wsviz.h"

#include <stdarg.h>

/* Like ws_error_new, this never fails: out of memory, it returns an error that says so. */
ws_error *error_from(int code, const char *format, va_list values)
    __attribute__((format(printf, 2, 0)));
ws_error *error_no_memory(void);
ws_error *error_cancelled(void);
ws_error *error_inherited(void);

/* One list from two, either of which may be NULL. A failure outranks a cancellation. */
ws_error *error_merge(ws_error *first, ws_error *second);

/* Stops the process, where going on would corrupt memory. */
void fatal(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn, cold));
