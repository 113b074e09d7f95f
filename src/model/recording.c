#include "model/recording.h"

#include "model/snapshot.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUICK_TO_CHECK ((uint64_t)128 << 20) /* bytes, in a few hundredths of a second */

/* ---- Fields ---- */

/* Copies fields to `out` or, if that is NULL, from `in`. So each layout is stated only once. */
typedef struct {
    Bytes *out;
    Reader *in;
} Codec;

/* Returns the number written or read. One that is read fails the reader if it is over `most`. */
static uint64_t code_number(Codec codec, uint64_t number, uint64_t most) {
    if (codec.out) {
        bytes_add_number(codec.out, number);
        return number;
    }
    number = read_number(codec.in);
    codec.in->failed |= number > most;
    return number > most ? 0 : number;
}

static void code_text(Codec codec, char *text, size_t size) {
    const size_t length = code_number(codec, codec.out ? strlen(text) : 0, size - 1);
    if (codec.out)
        bytes_add(codec.out, text, length);
    else
        read_into(codec.in, text, length);
    text[length] = '\0';
}

static void code_choice(Codec codec, Choice *choice) {
    const uint64_t victim = (uint64_t)(choice->victim - ANY_VICTIM);
    choice->after = code_number(codec, choice->after, UINT64_MAX);
    choice->kind = (ChoiceKind)code_number(codec, choice->kind, CHOICE_KINDS - 1);
    choice->worker = (int16_t)code_number(codec, (uint64_t)choice->worker, MAX_WORKERS - 1);
    choice->victim = (int16_t)((int)code_number(codec, victim, MAX_WORKERS) + ANY_VICTIM);
}

static void code_heading(Codec codec, Heading *heading) {
    heading->workers = (unsigned)code_number(codec, heading->workers, MAX_WORKERS);
    heading->clock = (Clock)code_number(codec, heading->clock, CLOCK_COUNT - 1);
    heading->seed = code_number(codec, heading->seed, UINT64_MAX);
    heading->cpus = (unsigned)code_number(codec, heading->cpus, UINT64_MAX);
    heading->scheduler = (Scheduler)code_number(codec, heading->scheduler, SCHEDULER_COUNT - 1);
    code_text(codec, heading->title, sizeof heading->title);
    code_text(codec, heading->arguments, sizeof heading->arguments);
    code_text(codec, heading->code, sizeof heading->code);
    code_text(codec, heading->runtime, sizeof heading->runtime);
    heading->is_program = code_number(codec, heading->is_program, UINT64_MAX);
    heading->steering.count = (uint32_t)code_number(codec, heading->steering.count, MAX_CHOICES);
    for (uint32_t i = 0; i < heading->steering.count; i++)
        code_choice(codec, &heading->steering.choices[i]);
}

static void code_ending(Codec codec, Outcome *outcome, Notes *notes) {
    outcome->status = (Status)code_number(codec, outcome->status, STATUS_COUNT - 1);
    code_text(codec, outcome->text, sizeof outcome->text);
    outcome->exit_status = (uint8_t)code_number(codec, (uint64_t)outcome->exit_status, UINT64_MAX);
    outcome->unit_costs = code_number(codec, outcome->unit_costs, UINT64_MAX);
    notes->count = (unsigned)code_number(codec, notes->count, MAX_NOTES);
    for (unsigned i = 0; i < notes->count; i++)
        code_text(codec, notes->items[i], TEXT_SIZE);
}

/* ---- Writing ---- */

static void add_texts(Bytes *bytes, const Texts *texts, unsigned first) {
    bytes_add_number(bytes, texts->count - first);
    for (unsigned id = first; id < texts->count; id++)
        code_text((Codec){bytes}, texts->items[id], TEXT_SIZE);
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

static void write_heading(Heading *heading, Wst *file) {
    Bytes bytes = {0};
    code_heading((Codec){&bytes}, heading);
    write_record(file, WST_HEADING, &bytes);
}

void recording_catch_up(Tape *tape) {
    const bool first = !tape->file->size && !tape->file->failure;
    if (first)
        write_heading(&tape->heading, tape->file);
    if (tape->file->texts < tape->texts.count) {
        Bytes bytes = {0};
        add_texts(&bytes, &tape->texts, tape->file->texts);
        write_record(tape->file, WST_TEXTS, &bytes);
        tape->file->texts = tape->texts.count;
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
        /* If wsviz is killed before the first event, the file has at least this heading. That event
         * writes over it with one that also names the runtime. */
        write_heading(&tape->heading, file);
        wst_rewind(file);
    }
    if (!tape->source)
        recording_finish(tape);
}

/* A run that made no event never replaces a file. It is written to a new one only if it may have
 * no task, since its notes then say why. */
void recording_finish(Tape *tape) {
    tape->recording = false;
    tape->file->kept_old = !tape_end(tape) && tape->file->draft.replaces;
    if (tape->file->kept_old || (!tape_end(tape) && !tape_abilities(tape).may_have_no_task))
        return;
    recording_catch_up(tape);
    Bytes index = {0};
    code_ending((Codec){&index}, &tape->outcome, &tape->notes);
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

static bool read_texts(Reader *reader, Texts *texts) {
    for (uint64_t count = read_number(reader); count && !reader->failed; count--) {
        char text[TEXT_SIZE] = "";
        code_text((Codec){.in = reader}, text, sizeof text);
        texts_add(texts, text, sizeof text);
    }
    return !reader->failed;
}

static bool read_heading(Reader reader, Heading *heading) {
    code_heading((Codec){.in = &reader}, heading);
    heading->traced = true;
    const size_t length = strcspn(heading->arguments, " ");
    memcpy(heading->workload, heading->arguments, length < sizeof heading->workload ? length : 0);
    return !reader.failed;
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

static bool read_finished(Tape *tape, Walk *walk, uint64_t index, bool thorough) {
    const uint64_t body = walk->offset;
    if ((thorough || walk->file->size <= QUICK_TO_CHECK) && !all_checksums_hold(walk))
        return false;
    walk->offset = index;
    if (next_record(walk) != READ_WHOLE)
        return false;
    Reader reader = contents(walk, WST_INDEX);
    code_ending((Codec){.in = &reader}, &tape->outcome, &tape->notes);
    if (reader.failed)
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
    bool sound = first == READ_WHOLE && read_heading(contents(&walk, WST_HEADING), &heading);
    Tape *tape = tape_new(&heading, SIZE_MAX);
    tape->file = walk.file;
    sound = sound &&
            (index ? read_finished(tape, &walk, index, thorough) : read_unfinished(tape, &walk));
    if (first == READ_CUT_SHORT && !index)
        complain(problem, "%s is incomplete: it ends before its heading", path);
    else if (!sound)
        complain(problem, "%s is damaged, near byte %" PRIu64, path, walk.offset);
    if (!sound)
        tape_free(tape);
    bytes_free(&walk.packed);
    bytes_free(&walk.plain);
    return sound ? tape : NULL;
}
