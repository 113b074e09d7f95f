#include "report/format.h"

#include <inttypes.h>
#include <langinfo.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

enum { REPLACEMENT = 0xfffd };

const char *const clock_names[CLOCK_COUNT] = {[CLOCK_PACED] = "paced", [CLOCK_REAL] = "real"};

const char *const scheduler_names[SCHEDULER_COUNT] = {[SCHEDULER_STEAL] = "steal",
                                                      [SCHEDULER_FIFO] = "fifo",
                                                      [SCHEDULER_SHARED] = "shared",
                                                      [SCHEDULER_STATIC] = "static"};

const char *const status_names[STATUS_COUNT] = {
    [STATUS_INCOMPLETE] = "incomplete", [STATUS_OK] = "ok",
    [STATUS_FAILED] = "failed",         [STATUS_CANCELLED] = "cancelled",
    [STATUS_DEADLOCK] = "deadlock",
};

#define NAME(kind, name, ...) #name,
const char *const event_names[EVENT_KINDS] = {EVENT_TABLE(NAME)};

const char *const spent_names[SPENT_WAYS] = {
    [SPENT_WORKING] = "working", [SPENT_SCHEDULING] = "scheduling", [SPENT_SEARCHING] = "searching",
    [SPENT_JOINING] = "joining", [SPENT_ASLEEP] = "asleep",         [SPENT_STALLED] = "stalled",
};

const char *detail_name(const Event *event) {
#define DETAIL_NAMES(kind, name, fields, ...) {__VA_ARGS__},
    static const char *const names[EVENT_KINDS][MAX_DETAILS] = {EVENT_TABLE(DETAIL_NAMES)};
    return names[event->kind][event->detail];
}

const char *clock_name(size_t index) {
    return index < CLOCK_COUNT ? clock_names[index] : NULL;
}

const char *scheduler_name(size_t index) {
    return index < SCHEDULER_COUNT ? scheduler_names[index] : NULL;
}

Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list values;
    va_start(values, format);
    vsnprintf(result.text, sizeof result.text, format, values);
    va_end(values);
    return result;
}

char *put_decimal(char *at, uint64_t number) {
    char *end = at + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > at; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

Phrase with_commas(uint64_t number) {
    char digits[24];
    const int count = (int)(put_decimal(digits, number) - digits);
    Phrase result;
    char *out = result.text;
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    *out = '\0';
    return result;
}

Phrase in_short(uint64_t number) {
    if (number < 1000)
        return with_commas(number);
    const char *suffix = "kMGTPE";
    double scaled = (double)number / 1000;
    for (; scaled >= 999.5; suffix++)
        scaled /= 1000;
    const double rounded =
        scaled < 9.95 ? round(10 * scaled) / 10 : round(scaled); /* halves go up */
    return phrase("%.*f%c", rounded < 10, rounded, *suffix);
}

Phrase count_of(uint64_t number, const char *noun) {
    const char last = noun[strlen(noun) - 1];
    const char *plural = last == 's' || last == 'h' ? "es" : "s";
    return phrase("%s %s%s", with_commas(number).text, noun, number == 1 ? "" : plural);
}

Phrase duration(uint64_t time, Clock clock) {
    if (clock == CLOCK_PACED)
        return count_of(time, "tick");
    if (time < 1000)
        return phrase("%" PRIu64 " ns", time);
    static const char *const units[] = {"us", "ms", "s"};
    size_t unit = 0;
    double scaled = (double)time / 1000;
    for (; scaled >= 999.5 && unit < 2; unit++)
        scaled /= 1000;
    return phrase("%.*f %s", (scaled < 9.995) + (scaled < 99.95), scaled, units[unit]);
}

Phrase label_text(const char *format, const int64_t values[LABEL_VALUES], bool commas) {
    Phrase result; /* a format and its values always fit */
    char *out = result.text;
    const char *end = format + strnlen(format, TEXT_SIZE);
    for (int used = 0; format < end;) {
        if (format[0] != '{' || format[1] != '}' || used == LABEL_VALUES) {
            *out++ = *format++;
            continue;
        }
        const int64_t value = values[used++];
        const uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
        if (value < 0)
            *out++ = '-';
        out = commas ? stpcpy(out, with_commas(size).text) : put_decimal(out, size);
        format += 2;
    }
    *out = '\0';
    return result;
}

wchar_t next_character(const char **text) {
    ucs4_t character = (unsigned char)**text;
    if (character >= ' ' && character <= '~')
        return (wchar_t)(++*text, character);
    *text += u8_mbtouc(&character, (const uint8_t *)*text, strnlen(*text, 4));
    return (wchar_t)(uc_is_print(character) && !uc_is_property_bidi_control(character)
                         ? character
                         : REPLACEMENT);
}

Phrase printable(const char *text) {
    Phrase result;
    size_t size = 0;
    for (; *text >= ' ' && *text <= '~' && size + 4 < sizeof result.text;
         text++) /* the usual case */
        result.text[size++] = *text;
    while (*text && size + 4 < sizeof result.text)
        size += (size_t)u8_uctomb((uint8_t *)result.text + size, (ucs4_t)next_character(&text), 4);
    result.text[size] = '\0';
    return result;
}

bool is_ascii_only(void) {
    return strcmp(nl_langinfo(CODESET), "UTF-8") != 0;
}

int character_width(wchar_t character) {
    return character < 0x300 ? 1 : uc_width((ucs4_t)character, "UTF-8");
}

int text_width(const char *text) {
    int width = 0;
    while (*text)
        width += character_width(next_character(&text));
    return width;
}

size_t line_length(const char *text, int width) {
    size_t length = strcspn(text, " "); /* the first word stays, even if it is too wide */
    for (const char *at = text; width >= 0;) {
        if (*at == ' ' || !*at)
            length = (size_t)(at - text);
        if (!*at)
            break;
        width -= character_width(next_character(&at));
    }
    return length;
}
