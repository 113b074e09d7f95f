#include "trace/chunk.h"

#include "base/problem.h"

#include <stdlib.h>
#include <string.h>

enum {
    LANES = MAX_WORKERS + 1, /* the first is for threads outside the pool */
    MAX_EVENT_BYTES = 8 * MAX_NUMBER_BYTES,
    /* An event's first number: whether time moved, its kind, and its detail. */
    TOKEN_MOVED = 1,
    TOKEN_KIND = 2,
    TOKEN_DETAIL = 32,
    BONDS = 8, /* a label's number has room for so many */
    SIZE_BITS = 8,
    RESULT_BITS = 6,
};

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

static unsigned hash(uint64_t number, unsigned bits) {
    return (unsigned)(number * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits));
}

static void remember_size(Guesses *guesses, const Event *event) {
    guesses->size_class[hash(event->task, SIZE_BITS)] = (uint8_t)hash(event->value, RESULT_BITS);
}

static uint64_t *result_guess(Guesses *guesses, const Event *event) {
    return &guesses->results[guesses->size_class[hash(event->task, SIZE_BITS)]];
}

/* ---- Encoding ---- */

typedef struct {
    Guesses guesses;
    Bytes deeds, times;
} LaneWriter;

/* Small differences of either sign make small numbers. The guess becomes the value. */
static inline unsigned char *put_change(unsigned char *at, uint64_t *guess, uint64_t value) {
    const uint64_t change = value - *guess;
    *guess = value;
    return put_number(at, change << 1 ^ -(change >> 63));
}

static inline unsigned char *put_label(unsigned char *restrict at, Guesses *restrict guesses,
                                       const Event *restrict event) {
    at = put_number(at, (uint64_t)event->text * BONDS + (uint64_t)event->bond);
    remember_size(guesses, event);
    if (event->value == guesses->size &&
        memcmp(event->values, guesses->values, sizeof event->values) == 0)
        return (unsigned char *)memset(at, 0, 1 + LABEL_VALUES) + 1 + LABEL_VALUES;
    at = put_change(at, &guesses->size, event->value);
#pragma GCC unroll 3
    for (int i = 0; i < LABEL_VALUES; i++)
        at = put_change(at, &guesses->values[i], (uint64_t)event->values[i]);
    return at;
}

/* What follows the task, for the kinds that are seldom seen. */
static unsigned char *put_rest(unsigned char *at, const Event *event) {
    switch (event->kind) {
    case EVENT_STEAL:
    case EVENT_MISS:
        at = put_number(at, (uint64_t)event->victim);
        break;
    case EVENT_ACCESS:
        at = put_number(at, (uint64_t)event->victim);
        for (int i = 0; i < LABEL_VALUES; i++)
            at = put_number(at, (uint64_t)event->values[i]);
        at = put_number(at, event->value);
        break;
    case EVENT_STALL:
        at = put_number(at, event->value);
        break;
    default:
        break;
    }
    return at;
}

struct Encoder {
    LaneWriter lanes[LANES];
    Bytes speakers;
    unsigned used, speaker; /* lanes */
    size_t count, spoken;   /* events: in all, and by the speaker since another */
};

Encoder *encoder_new(void) {
    return allocate(1, sizeof(Encoder));
}

void encoder_free(Encoder *encoder) {
    for (LaneWriter *lane = encoder->lanes; lane < encoder->lanes + LANES; lane++) {
        bytes_free(&lane->deeds);
        bytes_free(&lane->times);
    }
    bytes_free(&encoder->speakers);
    free(encoder);
}

static void end_speech(Encoder *encoder) {
    if (encoder->spoken) {
        bytes_add_number(&encoder->speakers, encoder->speaker);
        bytes_add_number(&encoder->speakers, encoder->spoken);
    }
    encoder->spoken = 0;
}

/* Encodes some events of one worker and one time, and returns where they end. */
static const Event *encode_burst(LaneWriter *restrict lane, const Event *restrict event,
                                 const Event *end, Digest *restrict digest) {
    enum {
        LONGEST_BURST = 64,
        BARE = 1 << EVENT_POP | 1 << EVENT_BEGIN | 1 << EVENT_JOIN | 1 << EVENT_JOINED,
    };
    Guesses *guesses = &lane->guesses;
    const uint64_t time = event->time;
    const int16_t worker = event->worker;
    unsigned moved = time != guesses->time ? TOKEN_MOVED : 0;
    if (moved)
        bytes_add_number(&lane->times, time - guesses->time);
    guesses->time = time;
    end = end - event < LONGEST_BURST ? end : event + LONGEST_BURST;
    unsigned char *restrict at = bytes_room(&lane->deeds, LONGEST_BURST * MAX_EVENT_BYTES);
    TaskId task = guesses->task;
    uint32_t kinds = 0;
    do {
        const unsigned kind = event->kind;
        const unsigned detail = event->detail;
        at = put_number(at, moved + kind * TOKEN_KIND + detail * TOKEN_DETAIL);
        at = put_change(at, &task, event->task);
        moved = 0;
        kinds |= 1U << kind;
        if (1U << kind & BARE)
            continue;
        if (kind == EVENT_END) {
            digest->endings |= 1U << detail;
            at = put_number(at, event->text);
            at = put_change(at, result_guess(guesses, event), event->value);
        } else if (kind == EVENT_SUBMIT || kind == EVENT_PUSH) {
            at = put_label(at, guesses, event);
        } else {
            at = put_rest(at, event);
        }
    } while (++event < end && event->time == time && event->worker == worker);
    guesses->task = task;
    digest->kinds |= kinds;
    digest->workers |= worker_bit(worker);
    lane->deeds.size = (size_t)(at - lane->deeds.data);
    return event;
}

void encoder_add(Encoder *encoder, const Event *events, size_t count, Digest *digest) {
    if (count && !encoder->count)
        digest->time = events->time;
    for (const Event *event = events, *next; event < events + count; event = next) {
        const unsigned lane = (unsigned)(event->worker - OUTSIDE);
        if (lane != encoder->speaker)
            end_speech(encoder);
        next = encode_burst(&encoder->lanes[lane], event, events + count, digest);
        encoder->speaker = lane;
        encoder->spoken += (size_t)(next - event);
        encoder->used = lane < encoder->used ? encoder->used : lane + 1;
    }
    encoder->count += count;
}

static void add_part(Bytes *bytes, Bytes *part) {
    bytes_add_number(bytes, part->size);
    bytes_add(bytes, part->data, part->size);
    part->size = 0;
}

void encoder_finish(Encoder *encoder, Bytes *bytes) {
    end_speech(encoder);
    bytes->size = 0;
    bytes_add_number(bytes, encoder->count);
    bytes_add_number(bytes, encoder->used);
    for (unsigned i = 0; i < encoder->used; i++)
        add_part(bytes, &encoder->lanes[i].deeds);
    add_part(bytes, &encoder->speakers);
    for (unsigned i = 0; i < encoder->used; i++) {
        add_part(bytes, &encoder->lanes[i].times);
        encoder->lanes[i].guesses = (Guesses){0};
    }
    encoder->count = encoder->used = 0;
}

/* ---- Decoding ---- */

typedef struct {
    Guesses guesses;
    Reader deeds, times;
} LaneReader;

static uint64_t read_change(Reader *reader, uint64_t *guess) {
    const uint64_t number = read_number(reader);
    return *guess += number >> 1 ^ -(number & 1);
}

static bool decode_event(LaneReader *lane, Event *event, int worker) {
    Guesses *guesses = &lane->guesses;
    Reader *deeds = &lane->deeds;
    const uint64_t token = read_number(deeds);
    if (token & TOKEN_MOVED)
        guesses->time += read_number(&lane->times);
    *event = (Event){.time = guesses->time,
                     .task = read_change(deeds, &guesses->task),
                     .kind = (uint8_t)(token % TOKEN_DETAIL / TOKEN_KIND),
                     .detail = (uint8_t)(token / TOKEN_DETAIL),
                     .worker = (int16_t)worker};
    switch (event->kind) {
    case EVENT_SUBMIT:
    case EVENT_PUSH:
        event->value = read_number(deeds);
        event->text = (TextId)(event->value / BONDS);
        event->bond = (int16_t)(event->value % BONDS);
        event->value = read_change(deeds, &guesses->size);
        for (int i = 0; i < LABEL_VALUES; i++)
            event->values[i] = (int64_t)read_change(deeds, &guesses->values[i]);
        remember_size(guesses, event);
        break;
    case EVENT_END:
        event->text = (TextId)read_number(deeds);
        event->value = read_change(deeds, result_guess(guesses, event));
        break;
    case EVENT_STEAL:
    case EVENT_MISS:
        event->victim = (int16_t)read_number(deeds);
        break;
    case EVENT_ACCESS:
        event->victim = (int16_t)read_number(deeds);
        for (int i = 0; i < LABEL_VALUES; i++)
            event->values[i] = (int64_t)read_number(deeds);
        event->value = read_number(deeds);
        break;
    case EVENT_STALL:
        event->value = read_number(deeds);
        break;
    default:
        break;
    }
    return event_is_valid(event);
}

static bool used_up(const Reader *reader) {
    return !reader->failed && reader->at == reader->end;
}

static bool decode_lanes(Reader *reader, LaneReader *lanes, uint64_t used, Event *event,
                         const Event *end) {
    for (unsigned i = 0; i < used; i++)
        lanes[i].deeds = read_part(reader, read_number(reader));
    Reader speakers = read_part(reader, read_number(reader));
    for (unsigned i = 0; i < used; i++)
        lanes[i].times = read_part(reader, read_number(reader));

    while (event < end) {
        const uint64_t lane = read_number(&speakers);
        uint64_t length = read_number(&speakers);
        if (lane >= used || length == 0 || length > (uint64_t)(end - event))
            return false;
        while (length--) {
            if (!decode_event(&lanes[lane], event++, (int)lane + OUTSIDE))
                return false;
        }
    }
    for (unsigned i = 0; i < used; i++) {
        if (!used_up(&lanes[i].deeds) || !used_up(&lanes[i].times))
            return false;
    }
    return used_up(&speakers) && used_up(reader);
}

size_t chunk_decode(const Bytes *bytes, Event *events) {
    Reader reader = reader_of(bytes);
    const uint64_t count = read_number(&reader);
    const uint64_t used = read_number(&reader);
    if (count > CHUNK_EVENTS || used > LANES)
        return 0;
    LaneReader *lanes = allocate(used, sizeof *lanes);
    const bool whole = decode_lanes(&reader, lanes, used, events, events + count);
    free(lanes);
    return whole ? count : 0;
}
