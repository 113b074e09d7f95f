#include "model/recording.h"

#include "model/snapshot.h"
#include "report/format.h"
#include "report/report.h"
#include "support/areas.h"
#include "support/story.h"

#include <fcntl.h>
#include <jansson.h>
#include <stdlib.h>
#include <unistd.h>

static char path[] = "/tmp/wsviz-test-XXXXXX";

static void remove_file(void) {
    unlink(path);
}

static Wst *new_file(void) {
    Problem problem;
    close(mkstemp(path));
    atexit(remove_file);
    return checked(wst_create(path, false, &problem));
}

static Tape *recorded_story(uint64_t seed, size_t events) {
    Tape *tape = story_tape(seed, events, HISTORY_CAP);
    tape->outcome = (Outcome){STATUS_OK, .text = "42"};
    recording_start(tape, new_file());
    return tape;
}

static Tape *opened(void) {
    Problem problem = {""};
    Tape *tape = recording_open(path, true, &problem);
    ck_assert_msg(tape, "%s", problem.text);
    return checked(tape);
}

static void assert_refused(const char *words) {
    Problem problem;
    REQUIRE(!recording_open(path, true, &problem));
    if (!strstr(problem.text, words))
        ck_abort_msg("'%s' lacks '%s'", problem.text, words);
}

/* At every `stride`th position, from the end back. */
static void assert_same_run(Tape *live, Tape *recorded, uint64_t stride) {
    Cursor *first = cursor_new(live);
    Cursor *second = cursor_new(recorded);
    for (uint64_t position = tape_end(recorded) % stride; position <= tape_end(recorded);
         position += stride) {
        cursor_seek(first, position);
        cursor_seek(second, position);
        REQUIRE(!second->damaged && same_state(&first->state, &second->state));
        REQUIRE(!position || !memcmp(&cursor_moment(first, 0)->event,
                                     &cursor_moment(second, 0)->event, sizeof(Event)));
    }
    cursor_free(first);
    cursor_free(second);
}

/* Recording starts part of the way through, as when the run on screen is saved. */
START_TEST(a_recording_is_the_live_run_at_every_event) {
    Tape *live = live_tape(_i ? "-n 12M --clock real -w 3" : "-n 12M --fail-at 5");
    Tape *copy = tape_new(&live->heading, HISTORY_CAP);
    tape_pump_until(live, CHUNK_EVENTS + 10);
    recording_start(live, new_file());
    for (uint64_t position = 0; live->source || position < tape_end(live);) {
        size_t count = 0;
        const Event *events = history_read(live->history, position, &count);
        REQUIRE(tape_add(copy, events, count));
        position += count;
        if (position == tape_end(live))
            tape_pump_until(live, position + 1);
    }
    Tape *recorded = opened();
    ck_assert_uint_eq(tape_end(recorded), tape_end(copy));
    ck_assert_int_eq(recorded->outcome.status, _i ? STATUS_OK : STATUS_FAILED);
    ck_assert_str_eq(recorded->outcome.text, live->outcome.text);
    ck_assert_str_eq(recorded->heading.arguments, live->heading.arguments);
    ck_assert_uint_eq(recorded->texts.count, live->texts.count);
    assert_same_run(copy, recorded, 1);
    assert_same_run(copy, live, 9973);
    tape_free(recorded);
    tape_free(copy);
    tape_free(live);
}
END_TEST

START_TEST(a_run_may_end_at_the_edge_of_a_chunk) {
    Tape *live = recorded_story(1, CHUNK_EVENTS - 1 + (size_t)_i);
    Tape *recorded = opened();
    ck_assert_uint_eq(tape_end(recorded), tape_end(live));
    assert_same_run(live, recorded, 4999);
    tape_free(recorded);
    tape_free(live);
}
END_TEST

/* A small file at every byte; a larger one at a sample. */
START_TEST(a_recording_cut_anywhere_opens_to_its_last_whole_chunk) {
    const size_t events = _i ? 2 * CHUNK_EVENTS + 100 : 100;
    Tape *plain = story_tape(1, events, HISTORY_CAP);
    Tape *live = recorded_story(1, events);
    Random random = {(uint64_t)_i};
    uint64_t last = events;
    unsigned lengths = 0;
    for (int64_t size = (int64_t)live->file->size - 1; size > 0;
         size -= _i ? 1 + random_below(&random, (uint32_t)size / 8 + 1) : 1) {
        REQUIRE(truncate(path, size) == 0);
        Problem problem;
        Tape *cut = recording_open(path, true, &problem);
        REQUIRE(strstr(cut ? status_names[cut->outcome.status] : problem.text, "incomplete"));
        if (!cut)
            continue;
        REQUIRE(tape_end(cut) <= last &&
                (tape_end(cut) == events || tape_end(cut) % CHUNK_EVENTS == 0));
        if (tape_end(cut) < last || !lengths) {
            lengths++;
            assert_same_run(plain, cut, 1 + tape_end(cut) / 5);
        }
        last = tape_end(cut);
        tape_free(cut);
    }
    ck_assert_uint_ge(lengths, _i ? 3 : 2);
    tape_free(live);
    tape_free(plain);
}
END_TEST

static void flip(int fd, off_t at, int bit) {
    unsigned char byte = 0;
    REQUIRE(pread(fd, &byte, 1, at) == 1);
    byte ^= (unsigned char)(1 << bit);
    REQUIRE(pwrite(fd, &byte, 1, at) == 1);
}

START_TEST(any_changed_bit_is_noticed_and_named) {
    Tape *live = recorded_story((uint64_t)_i, 100);
    for (off_t at = 0; at < (off_t)live->file->size; at++) {
        const int bit = at == 8 ? 7 : (int)(at + _i) % 8;
        flip(live->file->draft.fd, at, bit);
        assert_refused(at < 4 ? "not a wsviz recording" : at >= 8 && at < 12 ? "newer" : "damaged");
        flip(live->file->draft.fd, at, bit);
    }
    tape_free(opened());
    tape_free(live);
}
END_TEST

START_TEST(damage_found_late_stops_the_cursor) {
    tape_free(recorded_story(1, 3 * CHUNK_EVENTS));
    Tape *tape = opened();
    const int fd = open(path, O_RDWR | O_CLOEXEC);
    flip(fd, (off_t)tape->file->size / 2, 0);
    close(fd);
    Cursor *cursor = cursor_new(tape);
    cursor_seek(cursor, CHUNK_EVENTS + 5000);
    ck_assert(cursor->damaged);
    ck_assert_uint_eq(cursor_position(cursor), CHUNK_EVENTS);
    cursor_seek(cursor, 3 * CHUNK_EVENTS - 1);
    ck_assert(!cursor->damaged);
    cursor_free(cursor);
    tape_free(tape);
}
END_TEST

/* Its index is swapped for one with nothing after the version, which must then be all that is read.
 */
START_TEST(snapshots_of_another_version_are_rebuilt) {
    Tape *live = recorded_story(1, 2 * CHUNK_EVENTS + 100);
    Wst *file = live->file;
    Bytes index = {0};
    Bytes packed = {0};
    bytes_add_number(&index, STATUS_OK);
    bytes_add(&index, "\0\0\0", 4); /* no result, exit status, unit costs or notes */
    bytes_add_number(&index, snapshot_version() + 1);
    bytes_pack(&index, &packed);
    file->size = wst_index(file);
    ck_assert(ftruncate(file->draft.fd, (off_t)file->size) == 0 &&
              lseek(file->draft.fd, 0, SEEK_END) > 0);
    wst_finish(file, wst_write(file, WST_INDEX, &packed));

    Tape *recorded = opened();
    ck_assert_int_eq(recorded->outcome.status, STATUS_OK);
    ck_assert_uint_eq(tape_end(recorded), tape_end(live));
    ck_assert_uint_eq(recorded->texts.count, live->texts.count);
    assert_same_run(live, recorded, 9973);
    bytes_free(&index);
    bytes_free(&packed);
    tape_free(recorded);
    tape_free(live);
}
END_TEST

static char *exported(bool (*export)(Tape *, FILE *), const char *label) {
    static const Event events[] = {{0, 7, EVENT_SUBMIT, .worker = OUTSIDE, .values = {-5}},
                                   {1500, 7, EVENT_BEGIN},
                                   {2000, 7, EVENT_END, END_FAILED}};
    Tape *tape = tape_new(&(Heading){.workers = 1}, HISTORY_CAP);
    texts_add(&tape->texts, label, TEXT_SIZE);
    ck_assert(tape_add(tape, events, COUNT_OF(events)));
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    ck_assert(export(tape, out));
    fclose(out);
    tape_free(tape);
    return text;
}

START_TEST(labels_stay_text_in_exports) {
    static const struct {
        const char *label, *cell, *name;
    } labels[] = {
        {"=SUM(A1,\"x\")", "\"'=SUM(A1,\"\"x\"\")\"", "=SUM(A1,\"x\")"},
        {"{}+1", "'-5+1", "-5+1"},
        {" @a\\", "' @a\\", " @a\\"},
        {"\t=1\n\x1b\xff漢", "\ufffd=1\ufffd\ufffd\ufffd漢", "\ufffd=1\ufffd\ufffd\ufffd漢"},
    };
    char *csv = exported(export_csv, labels[_i].label);
    ASSERT_HAS(csv, phrase("\n2,1500,0,begin,7,,%s,,,\n", labels[_i].cell).text);
    free(csv);

    char *text = exported(export_perfetto, labels[_i].label);
    json_t *trace = json_loads(text, 0, NULL);
    const json_t *begin = json_array_get(json_object_get(trace, "traceEvents"), 4);
    ck_assert_str_eq(json_string_value(json_object_get(begin, "name")), labels[_i].name);
    ck_assert_double_eq(json_real_value(json_object_get(begin, "ts")), 1.5);
    json_decref(trace);
    free(text);
}
END_TEST

void recording_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_recording_is_the_live_run_at_every_event, 0, 2);
    tcase_add_loop_test(tests, a_run_may_end_at_the_edge_of_a_chunk, 0, 3);
    tcase_add_loop_test(tests, a_recording_cut_anywhere_opens_to_its_last_whole_chunk, 0, seeds(2));
    tcase_add_loop_test(tests, any_changed_bit_is_noticed_and_named, 0, seeds(1));
    tcase_add_test(tests, damage_found_late_stops_the_cursor);
    tcase_add_test(tests, snapshots_of_another_version_are_rebuilt);
    tcase_add_loop_test(tests, labels_stay_text_in_exports, 0, 4);
}
