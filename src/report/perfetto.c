/* A track for each worker with a slice for each task, an arrow for each steal, and a counter for
 * each deque's depth. The format's times are microseconds, so one tick is written as 1 ns. */
#include "report/report.h"
#include "report/sentence.h"

#include <inttypes.h>
#include <jansson.h>

typedef struct {
    FILE *out;
    const Cursor *cursor;
    uint64_t time;
    uint32_t open[MAX_WORKERS + 1]; /* slices on each track */
} Writer;

static void put_string(FILE *out, const char *text) {
    json_t *string = checked(json_string(printable(text).text));
    json_dumpf(string, out, JSON_ENCODE_ANY | (is_ascii_only() ? JSON_ENSURE_ASCII : 0));
    json_decref(string);
}

/* Leaves the object open. Track 1 is for threads outside the pool. */
static void start(Writer *writer, char phase, int worker, const char *name) {
    fprintf(writer->out, ",\n{\"ph\":\"%c\",\"pid\":1,\"tid\":%d,\"ts\":%" PRIu64 ".%03u", phase,
            worker + 2, writer->time / 1000, (unsigned)(writer->time % 1000));
    if (name) {
        fputs(",\"name\":", writer->out);
        put_string(writer->out, name);
    }
}

static void finish_with(Writer *writer, const char *key, const char *text) {
    fprintf(writer->out, ",\"args\":{\"%s\":", key);
    put_string(writer->out, text);
    fputs("}}", writer->out);
}

static void name_track(Writer *writer, int worker) {
    start(writer, 'M', worker, "thread_name");
    finish_with(writer, "name",
                worker == OUTSIDE ? "outside the pool" : phrase("W%d", worker).text);
}

static void open_slice(Writer *writer, int worker, const char *name, TaskId task) {
    start(writer, 'B', worker, name);
    fprintf(writer->out, task ? ",\"args\":{\"task\":%" PRIu64 "}}" : "}", task);
    writer->open[worker + 1]++;
}

static void close_slice(Writer *writer, int worker, const char *error) {
    if (!writer->open[worker + 1])
        return;
    writer->open[worker + 1]--;
    start(writer, 'E', worker, NULL);
    if (error)
        finish_with(writer, "error", error);
    else
        fputc('}', writer->out);
}

static void mark(Writer *writer, int worker, const char *name, const char *detail) {
    start(writer, 'i', worker, name);
    finish_with(writer, "detail", detail);
}

static void count_depth(Writer *writer, int worker, bool shared) {
    const State *state = &writer->cursor->state;
    start(writer, 'C', OUTSIDE, shared ? "shared queue" : phrase("W%d", worker).text);
    fprintf(writer->out, ",\"args\":{\"depth\":%" PRIu32 "}}",
            shared ? state->places.lists[AT_SHARED_QUEUE].count
                   : state->workers[worker].deque.count);
}

/* An arrow needs a slice at each end, so each end gets one of no length. */
static void arrow_end(Writer *writer, int worker, const char *name, const char *flow, uint64_t id) {
    start(writer, 'X', worker, name);
    fprintf(writer->out, ",\"dur\":0,\"bind_id\":\"0x%" PRIx64 "\",\"%s\":true}", id, flow);
}

static void write_event(Writer *writer, const Moment *moment) {
    const Tape *tape = writer->cursor->tape;
    const Event *event = &moment->event;
    const int worker = event->worker;
    switch ((EventKind)event->kind) {
    case EVENT_PUSH:
    case EVENT_POP:
        if (event->task == moment->runner.id) /* it pauses */
            close_slice(writer, worker, NULL);
        count_depth(writer, worker, event->detail == PLACE_SHARED);
        break;
    case EVENT_STEAL:
        count_depth(writer, event->victim, false);
        arrow_end(writer, event->victim, "robbed", "flow_out", moment->position);
        arrow_end(writer, worker, "steal", "flow_in", moment->position);
        break;
    case EVENT_BEGIN:
        open_slice(writer, worker, label_of(tape, &moment->task.label, true).text, event->task);
        break;
    case EVENT_END:
        close_slice(writer, worker,
                    event->detail == END_FAILED      ? texts_get(&tape->texts, event->text)
                    : event->detail == END_CANCELLED ? "cancelled"
                                                     : NULL);
        break;
    case EVENT_SLEEP:
        open_slice(writer, worker, "asleep", 0);
        break;
    case EVENT_WAKE:
        close_slice(writer, worker, NULL);
        break;
    case EVENT_JOIN:
    case EVENT_JOINED:
        break;
    default:
        if (event->kind == EVENT_CANCEL && moment->task.id && moment->task.location == AT_DEQUE)
            count_depth(writer, moment->task.worker, false);
        mark(writer, worker, event_names[event->kind], sentence_of(tape, moment, false).what.text);
    }
}

bool export_perfetto(Tape *tape, FILE *out) {
    Cursor *cursor = cursor_new(tape);
    Writer writer = {out, cursor};
    const bool paced = tape_abilities(tape).has_model_time;
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\"",
          out);
    finish_with(&writer, "name",
                phrase("%s (%s)", tape->heading.title,
                       paced ? "model time: 1 ns here is 1 tick" : "measured time")
                    .text);
    for (int worker = OUTSIDE; worker < (int)tape->latest.facts.workers; worker++)
        name_track(&writer, worker);

    while (!ferror(out) && cursor_step(cursor)) {
        writer.time = cursor->state.facts.time;
        write_event(&writer, cursor_moment(cursor, 0));
    }
    for (int worker = 0; worker < MAX_WORKERS; worker++) {
        while (writer.open[worker + 1])
            close_slice(&writer, worker, NULL);
    }
    fputs("\n]}\n", out);
    const bool sound = !cursor->damaged;
    cursor_free(cursor);
    return sound;
}
