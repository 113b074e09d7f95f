#include "adapters/java/utf8.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    HIGH_SURROGATE = 0xD800, /* each kind of surrogate carries 10 bits of a character */
    LOW_SURROGATE = 0xDC00,
    SURROGATE_BITS = 10,
    FIRST_PAIRED = 0x10000,
    REPLACEMENT = 0xFFFD,
};

/* Each byte of a character after the first is 10xxxxxx. */
enum { FOLLOWER = 0x80, FOLLOWER_BITS = 6, FOLLOWER_VALUE = (1 << FOLLOWER_BITS) - 1 };

static bool is_surrogate(uint32_t unit, uint32_t kind) {
    return unit >> SURROGATE_BITS == kind >> SURROGATE_BITS;
}

/* Reads one UTF-16 unit, whose first byte is 0xxxxxxx, 110xxxxx or 1110xxxx. */
static uint32_t read_unit(const unsigned char **at) {
    const unsigned char first = *(*at)++;
    uint32_t unit = first & (first < 0x80 ? 0x7FU : first < 0xE0 ? 0x1FU : 0x0FU);
    while ((**at & ~FOLLOWER_VALUE) == FOLLOWER)
        unit = unit << FOLLOWER_BITS | (*(*at)++ & FOLLOWER_VALUE);
    return unit;
}

static uint32_t read_character(const unsigned char **at) {
    const uint32_t unit = read_unit(at);
    if (!is_surrogate(unit, HIGH_SURROGATE))
        return unit && !is_surrogate(unit, LOW_SURROGATE) ? unit : REPLACEMENT;
    const unsigned char *after_pair = *at;
    const uint32_t partner = **at ? read_unit(&after_pair) : 0;
    if (!is_surrogate(partner, LOW_SURROGATE))
        return REPLACEMENT;
    *at = after_pair;
    return FIRST_PAIRED + ((unit - HIGH_SURROGATE) << SURROGATE_BITS) + (partner - LOW_SURROGATE);
}

static size_t size_of(uint32_t character) {
    return character < 0x80 ? 1 : character < 0x800 ? 2 : character < FIRST_PAIRED ? 3 : 4;
}

static void write_character(char *out, uint32_t character) {
    static const uint8_t first_bits[] = {[1] = 0x00, [2] = 0xC0, [3] = 0xE0, [4] = 0xF0};
    const size_t size = size_of(character);
    for (size_t i = size - 1; i > 0; i--, character >>= FOLLOWER_BITS)
        out[i] = (char)(FOLLOWER | (character & FOLLOWER_VALUE));
    out[0] = (char)(first_bits[size] | character);
}

void utf8_append_modified(char *text, size_t size, const char *modified) {
    size_t length = strlen(text);
    for (const unsigned char *at = (const unsigned char *)modified; *at;) {
        const uint32_t character = read_character(&at);
        if (length + size_of(character) >= size)
            break;
        write_character(text + length, character);
        length += size_of(character);
    }
    text[length] = '\0';
}
