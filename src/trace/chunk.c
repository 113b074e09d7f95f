#include "trace/chunk.h"

#include "base/problem.h"
#include "base/random.h"
#include "probe/record.h"

#include <stdlib.h>

enum {
    STREAMS = MAX_WORKERS + 1, /* the first is for threads outside the pool */
    MAX_EVENT_BYTES = 8 * MAX_NUMBER_BYTES,
    SIZE_BITS = 8,
    RESULT_BITS = 6,
};

/* An event starts with a token, which has its kind and its detail. A label starts with its fork
 * kind and its text. Each pair is one number, in which the kind's low digit comes first and the
 * rest of the kind comes last. So the common pairs are small, and there is room for more kinds. */
enum { LOW_KINDS = 16, LOW_FORK_KINDS = 8, TEXTS = UINT16_MAX + 1 };

static inline uint64_t pack(uint64_t kind, uint64_t other, uint64_t low_kinds, uint64_t others) {
    return kind % low_kinds + low_kinds * (other + others * (kind / low_kinds));
}

static inline uint64_t kind_in(uint64_t pair, uint64_t low_kinds, uint64_t others) {
    return pair % low_kinds + pair / low_kinds / others * low_kinds;
}

/* What both directions remember of one worker, to guess its next event from. */
typedef struct {
    uint64_t time;
    TaskId task;
    uint64_t size;
    uint64_t values[LABEL_VALUES];
    /* A task's result is guessed from that of the last task of the same size. */
    uint8_t size_class[1 << SIZE_BITS];
    uint64_t results[1 << RESULT_BITS];
} Guesses;

/* The code_ functions give the layout once, for both directions. With a `reader`, each ignores the
 * value that it is given, and reads one. Otherwise it writes that value at `at`. */
typedef struct {
    unsigned char *at;
    Reader *reader;
} Coder;

ALWAYS_INLINE uint64_t code_number(Coder *coder, uint64_t number) {
    if (coder->reader)
        return read_number(coder->reader);
    coder->at = put_number(coder->at, number);
    return number;
}

/* Small differences of either sign make small numbers. The guess becomes the value. */
ALWAYS_INLINE uint64_t code_change(Coder *coder, uint64_t *guess, uint64_t value) {
    const uint64_t change = value - *guess;
    const uint64_t number = code_number(coder, change << 1 ^ -(change >> 63));
    return *guess = coder->reader ? *guess + (number >> 1 ^ -(number & 1)) : value;
}

/* What follows an event's token and its task. It assigns to `event`, so the encoder gives a copy.
 */
ALWAYS_INLINE void code_fields(Coder *coder, Guesses *guesses, Event *event, unsigned fields) {
    uint8_t *size_class = &guesses->size_class[hash_bits(event->task, SIZE_BITS)];
    if (fields & FIELD_LABEL) {
        const uint64_t number = code_number(
            coder, pack((uint16_t)event->fork_kind, event->text, LOW_FORK_KINDS, TEXTS));
        event->fork_kind = (int16_t)kind_in(number, LOW_FORK_KINDS, TEXTS);
        event->text = (TextId)(number / LOW_FORK_KINDS);
        event->value = code_change(coder, &guesses->size, event->value);
#pragma GCC unroll 3
        for (int i = 0; i < LABEL_VALUES; i++)
            event->values[i] =
                (int64_t)code_change(coder, &guesses->values[i], (uint64_t)event->values[i]);
        *size_class = (uint8_t)hash_bits(event->value, RESULT_BITS);
    }
    if (fields & FIELD_VICTIM)
        event->victim = (int16_t)code_number(coder, (uint64_t)event->victim);
    if (fields & FIELD_RESULT) {
        event->text = (TextId)code_number(coder, event->text);
        event->value = code_change(coder, &guesses->results[*size_class], event->value);
    }
    for (int i = 0; fields & FIELD_VALUES && i < LABEL_VALUES; i++)
        event->values[i] = (int64_t)code_number(coder, (uint64_t)event->values[i]);
    if (fields & FIELD_VALUE)
        event->value = code_number(coder, event->value);
}

/* ---- Encoding ---- */

typedef struct {
    Guesses guesses;
    Bytes events, times;
} StreamWriter;

struct Encoder {
    StreamWriter streams[STREAMS];
    Bytes turns;
    unsigned used, current; /* streams */
    size_t count, in_turn;  /* events: in all, and since the current stream took its turn */
};

Encoder *encoder_new(void) {
    return allocate(1, sizeof(Encoder));
}

void encoder_free(Encoder *encoder) {
    for (StreamWriter *stream = encoder->streams; stream < encoder->streams + STREAMS; stream++) {
        bytes_free(&stream->events);
        bytes_free(&stream->times);
    }
    bytes_free(&encoder->turns);
    free(encoder);
}

static void end_turn(Encoder *encoder) {
    if (encoder->in_turn) {
        bytes_add_number(&encoder->turns, encoder->current);
        bytes_add_number(&encoder->turns, encoder->in_turn);
    }
    encoder->in_turn = 0;
}

/* Encodes some events of one worker and one time, and returns where they end. */
static const Event *encode_burst(StreamWriter *restrict stream, const Event *restrict event,
                                 const Event *end, Digest *restrict digest) {
    enum { LONGEST_BURST = 64 };
    Guesses *guesses = &stream->guesses;
    const uint64_t time = event->time;
    const int16_t worker = event->worker;
    unsigned moved = time != guesses->time;
    if (moved)
        bytes_add_number(&stream->times, time - guesses->time);
    guesses->time = time;
    end = end - event < LONGEST_BURST ? end : event + LONGEST_BURST;
    Coder coder = {bytes_room(&stream->events, LONGEST_BURST * MAX_EVENT_BYTES)};
    TaskId task = guesses->task;
    uint32_t kinds = 0;
    do {
#define PUT(KIND, name, fields, ...)                                                               \
    case KIND:                                                                                     \
        code_number(&coder, moved + 2 * pack(KIND, event->detail, LOW_KINDS, MAX_DETAILS));        \
        code_change(&coder, &task, event->task);                                                   \
        code_fields(&coder, guesses, (Event[]){*event}, fields);                                   \
        kinds |= 1U << (KIND);                                                                     \
        digest->endings |= (KIND) == EVENT_END ? 1U << event->detail : 0;                          \
        break;
        switch (event->kind) { EVENT_TABLE(PUT) }
        moved = 0;
    } while (++event < end && event->time == time && event->worker == worker);
    guesses->task = task;
    digest->kinds |= kinds;
    digest->workers |= worker_bit(worker);
    stream->events.size = (size_t)(coder.at - stream->events.data);
    return event;
}

void encoder_add(Encoder *encoder, const Event *events, size_t count, Digest *digest) {
    if (count && !encoder->count)
        digest->time = events->time;
    for (const Event *event = events, *next; event < events + count; event = next) {
        const unsigned stream = (unsigned)(event->worker - OUTSIDE);
        if (stream != encoder->current)
            end_turn(encoder);
        next = encode_burst(&encoder->streams[stream], event, events + count, digest);
        encoder->current = stream;
        encoder->in_turn += (size_t)(next - event);
        encoder->used = stream < encoder->used ? encoder->used : stream + 1;
    }
    encoder->count += count;
}

static void add_part(Bytes *bytes, Bytes *part) {
    bytes_add_number(bytes, part->size);
    bytes_add(bytes, part->data, part->size);
    part->size = 0;
}

void encoder_finish(Encoder *encoder, Bytes *bytes) {
    end_turn(encoder);
    bytes->size = 0;
    bytes_add_number(bytes, encoder->count);
    bytes_add_number(bytes, encoder->used);
    for (unsigned i = 0; i < encoder->used; i++)
        add_part(bytes, &encoder->streams[i].events);
    add_part(bytes, &encoder->turns);
    for (unsigned i = 0; i < encoder->used; i++) {
        add_part(bytes, &encoder->streams[i].times);
        encoder->streams[i].guesses = (Guesses){0};
    }
    encoder->count = encoder->used = 0;
}

/* ---- Decoding ---- */

typedef struct {
    Guesses guesses;
    Reader events, times;
} StreamReader;

static bool decode_event(StreamReader *stream, Event *event, int worker) {
    Guesses *guesses = &stream->guesses;
    Coder coder = {.reader = &stream->events};
    const uint64_t token = read_number(coder.reader);
    if (token % 2)
        guesses->time += read_number(&stream->times);
    *event = (Event){.time = guesses->time,
                     .task = code_change(&coder, &guesses->task, 0),
                     .detail = token / 2 / LOW_KINDS % MAX_DETAILS,
                     .worker = (int16_t)worker};
#define GET(KIND, name, fields, ...)                                                               \
    case KIND:                                                                                     \
        code_fields(&coder, guesses, event, fields);                                               \
        event->kind = KIND;                                                                        \
        return event_is_valid(event);
    switch (kind_in(token / 2, LOW_KINDS, MAX_DETAILS)) { EVENT_TABLE(GET) }
    return false;
}

static bool used_up(const Reader *reader) {
    return !reader->failed && reader->at == reader->end;
}

static bool decode_streams(Reader *reader, StreamReader *streams, uint64_t used, Event *event,
                           const Event *end) {
    for (unsigned i = 0; i < used; i++)
        streams[i].events = read_part(reader, read_number(reader));
    Reader turns = read_part(reader, read_number(reader));
    for (unsigned i = 0; i < used; i++)
        streams[i].times = read_part(reader, read_number(reader));

    while (event < end) {
        const uint64_t stream = read_number(&turns);
        uint64_t length = read_number(&turns);
        if (stream >= used || length == 0 || length > (uint64_t)(end - event))
            return false;
        while (length--) {
            if (!decode_event(&streams[stream], event++, (int)stream + OUTSIDE))
                return false;
        }
    }
    for (unsigned i = 0; i < used; i++) {
        if (!used_up(&streams[i].events) || !used_up(&streams[i].times))
            return false;
    }
    return used_up(&turns) && used_up(reader);
}

size_t chunk_decode(const Bytes *bytes, Event *events) {
    Reader reader = reader_of(bytes);
    const uint64_t count = read_number(&reader);
    const uint64_t used = read_number(&reader);
    if (count > CHUNK_EVENTS || used > STREAMS)
        return 0;
    StreamReader *streams = allocate(used, sizeof *streams);
    const bool whole = decode_streams(&reader, streams, used, events, events + count);
    free(streams);
    return whole ? count : 0;
}
