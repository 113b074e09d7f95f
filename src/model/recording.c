#include "model/recording.h"

#include "model/snapshot.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUICK_TO_CHECK ((uint64_t)128 << 20) /* bytes, in a few hundredths of a second */

/* ---- Writing ---- */

static void add_text(Bytes *bytes, const char *text) {
    bytes_add_number(bytes, strlen(text));
    bytes_add(bytes, text, strlen(text));
}

static void add_texts(Bytes *bytes, const Texts *texts, unsigned first) {
    bytes_add_number(bytes, texts->count - first);
    for (unsigned id = first; id < texts->count; id++)
        add_text(bytes, texts->items[id]);
}

/* Frees `plain`. */
static uint64_t write_record(Wst *file, RecordType type, Bytes *plain) {
    Bytes packed = {0};
    bytes_pack(plain, &packed);
    const uint64_t offset = wst_write(file, type, &packed);
    bytes_free(&packed);
    bytes_free(plain);
    return offset;
}

static void write_heading(const Heading *heading, Wst *file) {
    Bytes bytes = {0};
    bytes_add_number(&bytes, heading->workers);
    bytes_add_number(&bytes, heading->clock);
    bytes_add_number(&bytes, heading->seed);
    bytes_add_number(&bytes, heading->cpus);
    bytes_add_number(&bytes, heading->scheduler);
    add_text(&bytes, heading->title);
    add_text(&bytes, heading->arguments);
    add_text(&bytes, heading->code);
    add_text(&bytes, heading->runtime);
    bytes_add_number(&bytes, heading->is_program);
    bytes_add_number(&bytes, heading->steering.count);
    for (uint32_t i = 0; i < heading->steering.count; i++) {
        const Choice *choice = &heading->steering.choices[i];
        bytes_add_number(&bytes, choice->after);
        bytes_add_number(&bytes, choice->kind);
        bytes_add_number(&bytes, (uint64_t)choice->worker);
        bytes_add_number(&bytes, (uint64_t)(choice->victim - ANY_VICTIM));
    }
    write_record(file, WST_HEADING, &bytes);
}

void recording_catch_up(Tape *tape) {
    const bool first = !tape->file->size && !tape->file->failure;
    if (first)
        write_heading(&tape->heading, tape->file);
    if (tape->recorded_texts < tape->texts.count) {
        Bytes bytes = {0};
        add_texts(&bytes, &tape->texts, tape->recorded_texts);
        write_record(tape->file, WST_TEXTS, &bytes);
        tape->recorded_texts = tape->texts.count;
    }
    if (first)
        history_record(tape->history, tape->file);
}

void recording_start(Tape *tape, Wst *file) {
    tape->file = file;
    tape->recording = true;
    if (tape_end(tape)) {
        recording_catch_up(tape);
    } else if (file->draft.name) {
        /* A kill before the first event leaves this heading. That event brings a fuller one. */
        write_heading(&tape->heading, file);
        wst_rewind(file);
    }
    if (!tape->run)
        recording_finish(tape);
}

/* A run that made no event replaces no file. A program's is kept otherwise, for its notes. */
void recording_finish(Tape *tape) {
    tape->recording = false;
    tape->file->kept_old = !tape_end(tape) && tape->file->draft.replaces;
    if (tape->file->kept_old || (!tape_end(tape) && !tape->heading.is_program))
        return;
    recording_catch_up(tape);
    Bytes index = {0};
    bytes_add_number(&index, tape->outcome.status);
    add_text(&index, tape->outcome.text);
    bytes_add_number(&index, (uint64_t)tape->outcome.exit_status);
    bytes_add_number(&index, tape->outcome.unit_costs);
    bytes_add_number(&index, tape->notes.count);
    for (unsigned i = 0; i < tape->notes.count; i++)
        add_text(&index, tape->notes.items[i]);
    bytes_add_number(&index, snapshot_version());
    add_texts(&index, &tape->texts, 0);
    bytes_add_number(&index, tape->steals.count);
    bytes_add(&index, tape->steals.items, tape->steals.count * sizeof(Steal));
    history_write_index(tape->history, &index);
    wst_finish(tape->file, write_record(tape->file, WST_INDEX, &index));
}

/* ---- Reading ---- */

typedef struct {
    Wst *file;
    uint64_t offset; /* of the next record */
    RecordType type;
    Bytes packed, plain;
} Walk;

static Reading next_record(Walk *walk) {
    return wst_read(walk->file, &walk->offset, &walk->type, &walk->packed);
}

/* A reader of the record just read. It has failed already unless that is of this type. */
static Reader contents(Walk *walk, RecordType type) {

    if (walk->type == type && bytes_unpack(&walk->packed, &walk->plain, unpacked_limit(type)))
        return reader_of(&walk->plain);
    return (Reader){.failed = true};
}

static void read_text(Reader *reader, char *text, size_t size) {
    const uint64_t length = read_number(reader);
    read_into(reader, text, length < size ? length : 0);
    text[length < size ? length : 0] = '\0';
    reader->failed |= length >= size;
}

static bool read_texts(Reader *reader, Texts *texts) {
    for (uint64_t count = read_number(reader); count && !reader->failed; count--) {
        char text[TEXT_SIZE];
        read_text(reader, text, sizeof text);
        texts_add(texts, text, sizeof text);
    }
    return !reader->failed;
}

static bool read_choices(Reader *reader, Steering *steering) {
    for (uint64_t count = read_number(reader); count; count--) {
        const uint64_t after = read_number(reader);
        const uint64_t kind = read_number(reader);
        const uint64_t worker = read_number(reader);
        const uint64_t victim = read_number(reader);
        if (steering->count == MAX_CHOICES || kind >= CHOICE_KINDS || worker >= MAX_WORKERS ||
            victim > MAX_WORKERS)
            return false;
        steering->choices[steering->count++] =
            (Choice){after, (ChoiceKind)kind, (int16_t)worker, (int16_t)((int)victim + ANY_VICTIM)};
    }
    return true;
}

static bool read_heading(Reader reader, Heading *heading) {
    const uint64_t workers = read_number(&reader);
    const uint64_t clock = read_number(&reader);
    heading->workers = (unsigned)workers;
    heading->clock = clock == CLOCK_REAL ? CLOCK_REAL : CLOCK_PACED;
    heading->seed = read_number(&reader);
    heading->cpus = (unsigned)read_number(&reader);
    heading->traced = true;
    const uint64_t scheduler = read_number(&reader);
    heading->scheduler = (Scheduler)(scheduler % SCHEDULER_COUNT);
    read_text(&reader, heading->title, sizeof heading->title);
    read_text(&reader, heading->arguments, sizeof heading->arguments);
    read_text(&reader, heading->code, sizeof heading->code);
    read_text(&reader, heading->runtime, sizeof heading->runtime);
    heading->is_program = read_number(&reader);
    return read_choices(&reader, &heading->steering) && !reader.failed && workers <= MAX_WORKERS &&
           clock < CLOCK_COUNT && scheduler < SCHEDULER_COUNT;
}

static bool read_steals(Reader *reader, Tape *tape) {
    const uint64_t count = read_number(reader);
    for (; tape->steals.count < count && tape->steals.count < MAX_STEALS; tape->steals.count++) {
        Steal *steal = &tape->steals.items[tape->steals.count];
        read_into(reader, steal, sizeof *steal);
        if (steal->from_piece > tape->steals.count || (unsigned)steal->thief >= MAX_WORKERS ||
            (unsigned)steal->victim >= MAX_WORKERS)
            return false;
    }
    return count <= MAX_STEALS;
}

static bool fold_last_chunks(Tape *tape) {
    const uint64_t end = history_end(tape->history);
    return tape_rewind(tape, &tape->latest, history_base(tape->history, end)) &&
           tape_fold(tape, &tape->latest, end);
}

/* Folds every event again, to the index or to where the file was cut short. */
static bool rebuild(Tape *tape, Walk *walk) {
    Event *events = allocate(CHUNK_EVENTS, sizeof *events);
    bool sound = true;
    for (uint64_t start = walk->offset; sound; start = walk->offset) {
        const Reading reading = next_record(walk);
        sound = reading != READ_DAMAGED;
        if (reading != READ_WHOLE || walk->type == WST_INDEX)
            break;
        if (walk->type == WST_TEXTS) {
            Reader reader = contents(walk, WST_TEXTS);
            sound = read_texts(&reader, &tape->texts);
        } else if (walk->type == WST_EVENTS) {
            const size_t count =
                contents(walk, WST_EVENTS).failed ? 0 : chunk_decode(&walk->plain, events);
            history_adopt(tape->history, walk->file, start);
            sound = count && tape_end(tape) % CHUNK_EVENTS == 0 && tape_add(tape, events, count);
        }
    }
    free(events);
    return sound;
}

static bool read_unfinished(Tape *tape, Walk *walk) {
    if (!rebuild(tape, walk) || (walk->type == WST_INDEX && wst_ends_at(walk->file, walk->offset)))
        return false;
    snprintf(tape->outcome.text, sizeof tape->outcome.text,
             "the recording was cut short, and has only its first %" PRIu64 " events",
             tape_end(tape));
    return true;
}

static bool all_checksums_hold(Walk *walk) {
    while (next_record(walk) == READ_WHOLE) {
        if (walk->type == WST_INDEX)
            return wst_ends_at(walk->file, walk->offset);
    }
    return false;
}

static bool read_outcome(Reader *reader, Tape *tape) {
    Outcome *outcome = &tape->outcome;
    const uint64_t status = read_number(reader);
    outcome->status = (Status)(status % STATUS_COUNT);
    read_text(reader, outcome->text, sizeof outcome->text);
    outcome->exit_status = (uint8_t)read_number(reader);
    outcome->unit_costs = read_number(reader);
    for (uint64_t count = read_number(reader); count && !reader->failed; count--) {
        char note[TEXT_SIZE];
        read_text(reader, note, sizeof note);
        notes_add(&tape->notes, note);
    }
    return !reader->failed && status < STATUS_COUNT;
}

static bool read_finished(Tape *tape, Walk *walk, uint64_t index, bool thorough) {
    const uint64_t body = walk->offset;
    if ((thorough || walk->file->size <= QUICK_TO_CHECK) && !all_checksums_hold(walk))
        return false;
    walk->offset = index;
    if (next_record(walk) != READ_WHOLE)
        return false;
    Reader reader = contents(walk, WST_INDEX);
    if (!read_outcome(&reader, tape))
        return false;
    if (read_number(&reader) == snapshot_version())
        return read_texts(&reader, &tape->texts) && read_steals(&reader, tape) &&
               history_read_index(tape->history, walk->file, &reader) && fold_last_chunks(tape);
    walk->offset = body;
    walk->type = WST_HEADING;
    return rebuild(tape, walk) && walk->type == WST_INDEX;
}

Tape *recording_open(const char *path, bool thorough, Problem *problem) {
    Walk walk = {wst_open(path, problem), WST_FIRST_RECORD};
    if (!walk.file)
        return NULL;
    const uint64_t index = wst_index(walk.file);
    const Reading first = next_record(&walk);
    Heading heading = {0};
    Tape *tape = NULL;
    if (first == READ_WHOLE && read_heading(contents(&walk, WST_HEADING), &heading)) {
        tape = tape_new(&heading, SIZE_MAX);
        tape->file = walk.file;
        if (!(index ? read_finished(tape, &walk, index, thorough) : read_unfinished(tape, &walk))) {
            tape_free(tape);
            tape = NULL;
        }
    } else {
        wst_close(walk.file);
    }
    if (!tape && first == READ_CUT_SHORT && !index)
        complain(problem, "%s is incomplete: it ends before its heading", path);
    else if (!tape)
        complain(problem, "%s is damaged, near byte %" PRIu64, path, walk.offset);
    bytes_free(&walk.packed);
    bytes_free(&walk.plain);
    return tape;
}
