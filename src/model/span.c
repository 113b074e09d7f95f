#include "model/span.h"

typedef struct {
    const uint64_t *from, *to; /* only compared: the tasks that they were in may be gone */
    uint32_t task;             /* the number of the one that had `from`, or 0 */
} Edge;

void span_log(Span *span, const Task *owner, const uint64_t *from, const uint64_t *to) {
    bytes_add(span->log, &(Edge){from, to, owner ? owner->number : 0}, sizeof(Edge));
}

void span_mark_path(const Span *span, bool *critical, uint32_t count) {
    const uint64_t *vertex = &span->length;
    for (size_t i = span->unknown ? 0 : span->log->size / sizeof(Edge); i-- > 0;) {
        const Edge *edge = (const Edge *)span->log->data + i;
        if (edge->to != vertex)
            continue;
        vertex = edge->from;
        if (edge->task && edge->task <= count)
            critical[edge->task - 1] = true;
    }
}
