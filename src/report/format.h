/* Numbers and labels in words. Each function returns its text by value, so that it can be used in
 * the middle of a printf: `with_commas(n).text`. */
#pragma once

#include "model/state.h"
#include "probe/channel.h"

#include <wchar.h>

typedef struct {
    char text[2 * TEXT_SIZE];
} Phrase;

extern const char *const clock_names[CLOCK_COUNT];
extern const char *const scheduler_names[SCHEDULER_COUNT];
extern const char *const status_names[STATUS_COUNT];
extern const char *const spent_names[SPENT_WAYS];
extern const char *const event_names[EVENT_KINDS];

/* Empty if the event has none. */
const char *detail_name(const Event *event);

/* NULL past the last. */
const char *clock_name(size_t index);
const char *scheduler_name(size_t index);

/* As printf, cut to fit. */
Phrase phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Writes up to 20 digits and no terminator, and returns their end. */
char *put_decimal(char *at, uint64_t number);

/* 1,562,500 */
Phrase with_commas(uint64_t number);

/* 1.6M: at most four characters. */
Phrase in_short(uint64_t number);

/* "1 steal", "2 steals" */
Phrase count_of(uint64_t number, const char *noun);

/* "13.2 ms", or "1,024 ticks" */
Phrase duration(uint64_t time, Clock clock);

/* A label's format with its values filled in. */
Phrase label_text(const char *format, const int64_t values[LABEL_VALUES], bool commas);

/* The next character of UTF-8 text, made fit to show: bad bytes and control characters come back
 * as U+FFFD. All text from outside wsviz goes through here on its way to a terminal. */
wchar_t next_character(const char **text);

/* The same for a whole text, which stays UTF-8. */
Phrase printable(const char *text);

/* Whether the locale, which --ascii sets to "C", cannot show UTF-8. */
bool is_ascii_only(void);

/* The columns that a character from next_character takes: 0, 1 or 2. */
int character_width(wchar_t character);
int text_width(const char *text);

/* Word wrapping: how many bytes of the text go on a first line of `width` columns. */
size_t line_length(const char *text, int width);
