/* A growing run of bytes, and a checked way to read one. Numbers are LEB128. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_NUMBER_BYTES = 10 };

/* More than the snapshot of a full deque. */
#define MAX_UNPACKED_BYTES ((size_t)2 << 30)

typedef struct {
    unsigned char *data;
    size_t size, capacity;
} Bytes;

/* Once it has `failed`, every read gives zeros. */
typedef struct {
    const unsigned char *at, *end;
    bool failed;
} Reader;

void bytes_grow(Bytes *bytes, size_t more);
void bytes_add(Bytes *bytes, const void *data, size_t size);
void bytes_free(Bytes *bytes);

/* Returns the end, with room for `more` bytes there. */
static inline unsigned char *bytes_room(Bytes *bytes, size_t more) {
    if (bytes->capacity - bytes->size <= more)
        bytes_grow(bytes, more);
    return bytes->data + bytes->size;
}

/* Returns the end of what it wrote. */
static inline unsigned char *put_number(unsigned char *at, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        *at++ = (unsigned char)(number | 0x80);
    *at++ = (unsigned char)number;
    return at;
}

static inline void bytes_add_number(Bytes *bytes, uint64_t number) {
    const unsigned char *end = put_number(bytes_room(bytes, MAX_NUMBER_BYTES), number);
    bytes->size = (size_t)(end - bytes->data);
}

static inline Reader reader_of(const Bytes *bytes) {
    return (Reader){bytes->data, bytes->data ? bytes->data + bytes->size : NULL, false};
}

static inline uint64_t read_number(Reader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && reader->at != reader->end; shift += 7) {
        const unsigned char byte = *reader->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    *reader = (Reader){reader->end, reader->end, true};
    return 0;
}

/* Splits off the next `size` bytes. */
Reader read_part(Reader *reader, uint64_t size);
void read_into(Reader *reader, void *data, size_t size);

/* With zstd, which adds a checksum. Unpacking fails on damage, or past `limit` bytes. */
void bytes_pack(const Bytes *plain, Bytes *packed);
bool bytes_unpack(const Bytes *packed, Bytes *plain, size_t limit);
