#include "report/report.h"
#include "report/sentence.h"

#include <stdlib.h>
#include <string.h>

/* A spreadsheet would run text that starts as a formula does, so an apostrophe goes first. */
static char *put_field(char *at, const char *raw) {
    const Phrase safe = printable(raw);
    const char *text = safe.text;
    const bool quoted = strpbrk(text, ",\";") != NULL;
    if (quoted)
        *at++ = '"';
    if (*text && strchr("=+-@'", text[strspn(text, " ")]))
        *at++ = '\'';
    for (; *text; text++) {
        if (*text == '"')
            *at++ = '"';
        *at++ = *text;
    }
    if (quoted)
        *at++ = '"';
    return at;
}

static char *put_cell(char *at, bool present, uint64_t number) {
    at = present ? put_decimal(at, number) : at;
    *at++ = ',';
    return at;
}

static const char *detail_of(const Moment *moment) {
    const Event *event = &moment->event;
    if (event->kind == EVENT_STEAL || (event->kind == EVENT_POP && event->detail != PLACE_SHARED))
        return origin_names[moment_origin(moment)];
    if (event->kind == EVENT_BEGIN && moment->task.uncounted)
        return moment->task.fork_kind == FORK_IMPLICIT ? "implicit" : "resumed";
    return detail_name(event);
}

/* The few events of a small task come close together, so its label and size are written once. */
typedef struct {
    TaskId task;
    size_t size;
    char text[2 * sizeof(Phrase) + 32];
} Described;

enum { DESCRIBED = 61 };

static char *put_description(char *at, const Tape *tape, const Task *task, Described *all) {
    Described *known = &all[mark_count(task->id) % DESCRIBED];
    if (known->task != task->id || !task->id) {
        char *end = task->id ? put_field(known->text, label_of(tape, &task->label, false).text)
                             : known->text;
        *end++ = ',';
        known->size = (size_t)(put_cell(end, task->label.size, task->label.size) - known->text);
        known->task = task->id;
    }
    return mempcpy(at, known->text, known->size);
}

static void write_row(const Tape *tape, const Moment *moment, Described *described, FILE *out) {
    const Event *event = &moment->event;
    char row[5 * sizeof(Phrase)];
    char *at = put_cell(row, true, moment->position);
    at = put_cell(at, true, event->time);
    at = event->worker == OUTSIDE ? stpcpy(at, "-1,") : put_cell(at, true, (uint64_t)event->worker);
    at = stpcpy(stpcpy(at, event_names[event->kind]), ",");
    at = put_cell(at, event->task, event->task);
    at = put_cell(at, has_victim(event), (uint64_t)event->victim);
    at = put_description(at, tape, &moment->task, described);
    at = stpcpy(stpcpy(at, detail_of(moment)), ",");
    if (event->kind == EVENT_STALL)
        at = put_decimal(at, event->value);
    else if (event->kind == EVENT_ACCESS)
        at = stpcpy(at, label_text("head={} tail={} stamp={}", event->values, false).text);
    else if (event->kind == EVENT_END && event->detail == END_FAILED)
        at = put_field(at, texts_get(&tape->texts, event->text));
    else if (event->kind == EVENT_END && event->detail != END_PLAIN &&
             event->detail != END_CANCELLED)
        at = stpcpy(at, result_text(event->detail, event->value, false).text);
    *at++ = '\n';
    fwrite(row, 1, (size_t)(at - row), out);
}

bool export_csv(Tape *tape, FILE *out) {
    Cursor *cursor = cursor_new(tape);
    Described *described = allocate(DESCRIBED, sizeof *described);
    fputs("seq,time,worker,event,task,victim,label,size,detail,value\n", out);
    while (!ferror(out) && cursor_step(cursor))
        write_row(tape, cursor_moment(cursor, 0), described, out);
    free(described);
    const bool sound = !cursor->damaged;
    cursor_free(cursor);
    return sound;
}
