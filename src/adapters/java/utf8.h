/*
 * The JVM gives names and strings in "modified UTF-8", which differs from UTF-8 in two ways. A
 * character above U+FFFF is a pair of UTF-16 surrogates, of three bytes each. NUL is C0 80.
 */
#ifndef ADAPTERS_JAVA_UTF8_H
#define ADAPTERS_JAVA_UTF8_H

#include <stddef.h>

/* Appends as many whole characters as fit to `text`, which has room for `size` bytes in all. A NUL,
 * or a surrogate without its partner, becomes the replacement character U+FFFD. */
void utf8_append_modified(char *text, size_t size, const char *modified);

#endif
