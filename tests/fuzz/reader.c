/*
 * A libFuzzer target for the reader of recordings. Checksums would stop almost every mutation, so
 * an input is the *contents* of a file's records, each a type, a length and its bytes, and this
 * packs and seals them. `make fuzz` runs it; given a .wst file, UNWRAP prints it as such an input.
 */
#include "base/platform.h"
#include "model/recording.h"
#include "model/search.h"
#include "report/report.h"
#include "ui/views/scene.h"

#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void unwrap(const char *path) {
    Problem problem;
    const Wst *file = checked(wst_open(path, &problem));
    Bytes packed = {0};
    Bytes plain = {0};
    Bytes input = {0};
    RecordType type = WST_HEADING;
    for (uint64_t offset = WST_FIRST_RECORD;
         wst_read(file, &offset, &type, &packed) == READ_WHOLE;) {
        bytes_unpack(&packed, &plain, MAX_UNPACKED_BYTES);
        bytes_add_number(&input, type);
        bytes_add_number(&input, plain.size);
        bytes_add(&input, plain.data, plain.size);
    }
    fwrite(input.data, 1, input.size, stdout);
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    const char *path = getenv("UNWRAP");
    if (path)
        unwrap(path);
    return 0;
}

static void seal(const char *path, Reader input) {
    Problem problem;
    Wst *file = checked(wst_create(path, false, &problem));
    Bytes packed = {0};
    while (input.at != input.end) {
        const RecordType type = (RecordType)(read_number(&input) & 0xff);
        const Reader part = read_part(&input, read_number(&input));
        bytes_pack(&(Bytes){(unsigned char *)part.at, (size_t)(part.end - part.at)}, &packed);
        const uint64_t offset = wst_write(file, type, &packed);
        if (type == WST_INDEX)
            wst_finish(file, offset);
    }
    bytes_free(&packed);
    wst_close(file);
}

static void use(Tape *tape, FILE *sink) {
    report_text(tape, sink);
    report_json(tape, sink);
    if (tape_end(tape) < 2000) {
        export_csv(tape, sink);
        export_perfetto(tape, sink);
    }
    Cursor *cursor = cursor_new(tape);
    Canvas canvas = {0};
    const uint64_t places[] = {tape_end(tape), tape_end(tape) - 1, tape_end(tape) / 3,
                               find_goal(tape, (Goal){GOAL_SHARE, WHOLE_SHARE - 9})};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        cursor_seek(cursor, places[i]);
        Scene scene = scene_at(cursor);
        for (; scene.settings.view < (i == 1 ? VIEW_COUNT : 1); scene.settings.view++)
            draw_screen(canvas_reset(&canvas, i % 2 ? 120 : 50, i % 2 ? 40 : 14), &scene);
    }
    canvas_free(&canvas);
    cursor_free(cursor);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const int fd = platform_shared_memory(0);
    const Phrase path = phrase("/dev/fd/%d", fd);
    seal(path.text, (Reader){data, data + size});
    Problem problem;
    Tape *tape = recording_open(path.text, false, &problem);
    FILE *sink = checked(fopen("/dev/null", "w"));
    if (tape)
        use(tape, sink);
    fclose(sink);
    tape_free(tape);
    close(fd);
    return 0;
}
