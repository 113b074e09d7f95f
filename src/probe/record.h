/*
 * What a ring holds: records of 64-bit words. The first word has a kind, a detail and a task.
 *
 *   an event       then as many of these as its kind uses: text and victim, value, three values
 *   RECORD_BRIEF   added to an event's kind: its value and its three values are 0, and left out
 *   RECORD_TIME    then the time of the events that follow, in ticks or cycles
 *   RECORD_AFTER   its task is the mark of the next event's cause. With a detail of 1, that event
 *                  took a task from a tail, and the next word says how many left that tail before
 *   RECORD_WRAP    the next record is at the start of the ring
 */
#pragma once

#include "probe/event.h"

#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), true)
#define UNLIKELY(condition) __builtin_expect(!!(condition), false)

typedef uint64_t Word;

enum { RECORD_TIME = MAX_EVENT_KINDS, RECORD_AFTER, RECORD_WRAP, RECORD_BRIEF = 64 };
enum { KIND_BITS = 7, DETAIL_BITS = 4, TEXT_BITS = 16, LONGEST_RECORD = 3 + LABEL_VALUES };

ALWAYS_INLINE Word record_head(unsigned kind, unsigned detail, TaskId task) {
    return task << (KIND_BITS + DETAIL_BITS) | detail << KIND_BITS | kind;
}

ALWAYS_INLINE unsigned record_kind(Word head) {
    return head % (1 << KIND_BITS);
}

ALWAYS_INLINE unsigned record_detail(Word head) {
    return (head >> KIND_BITS) % (1 << DETAIL_BITS);
}

ALWAYS_INLINE TaskId record_task(Word head) {
    return head >> (KIND_BITS + DETAIL_BITS);
}

ALWAYS_INLINE bool record_is_event(unsigned kind) {
    return kind % RECORD_BRIEF < MAX_EVENT_KINDS;
}

/* An event's record stops after the last word that its fields need. */
ALWAYS_INLINE unsigned record_words(unsigned kind) {
    if (kind >= MAX_EVENT_KINDS)
        return kind == RECORD_WRAP ? 1 : 2;
    const unsigned fields = event_layouts[kind].fields;
    if (fields & (FIELD_LABEL | FIELD_VALUES))
        return LONGEST_RECORD;
    return fields & (FIELD_RESULT | FIELD_VALUE) ? 3 : fields ? 2 : 1;
}

/* Returns the end of what it wrote. The ring, and not the event, has the time and the worker. */
ALWAYS_INLINE Word *record_put(Word *at, Event event) {
    /* A result that happens to be 0 has a detail, and stays whole, so this branch is predictable.
     */
    const bool brief = record_words(event.kind) > 2 && !event.detail && !event.value &&
                       !event.values[0] && !event.values[1] && !event.values[2];
    const unsigned kind = brief ? RECORD_BRIEF + (unsigned)event.kind : event.kind;
    const unsigned words = record_words(kind);
    at[0] = record_head(kind, event.detail, event.task);
    if (words > 1)
        at[1] = (Word)(uint16_t)event.victim << TEXT_BITS | event.text;
    if (words > 2)
        at[2] = event.value;
    if (words > 3) {
        at[3] = (Word)event.values[0];
        at[4] = (Word)event.values[1];
        at[5] = (Word)event.values[2];
    }
    return at + words;
}

/* Sets the fields that the record has. The run may overwrite the ring at any moment, so the first
 * word is passed as it was when its kind was checked. */
ALWAYS_INLINE void record_get(const Word *at, Word head, unsigned kind, Event *event) {
    const unsigned words = record_words(kind);
    event->task = record_task(head);
    event->kind = (uint8_t)(kind % RECORD_BRIEF);
    event->detail = (uint8_t)record_detail(head);
    if (words > 1) {
        const Word pair = at[1];
        event->victim = (int16_t)(pair >> TEXT_BITS);
        event->text = (TextId)pair;
    }
    if (words > 2)
        event->value = at[2];
    if (words > 3)
        memcpy(event->values, &at[3], sizeof event->values);
}
