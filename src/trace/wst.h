/* A .wst file as a series of checked records. wsviz(5) describes the format. */
#pragma once

#include "base/bytes.h"
#include "trace/draft.h"

enum { WST_VERSION = 2, WST_FIRST_RECORD = 12 };

typedef enum {
    WST_HEADING = 'H',
    WST_TEXTS = 'T',
    WST_EVENTS = 'E',
    WST_SNAPSHOT = 'S',
    WST_INDEX = 'I',
} RecordType;

typedef struct {
    char *path;
    Draft draft; /* one that is only read has just the descriptor */
    uint64_t size;
    unsigned texts; /* how many of its run's texts have been written */
    bool regular;   /* so it can be rewound */
    bool kept_old;  /* it was given up, for the sake of the file that it would have replaced */
    int failure;    /* the errno of the first write that failed */
} Wst;

/* ---- Writing ---- */

/* An existing file is left as it is until wst_finish or, when `only_new`, refused with EEXIST. */
Wst *wst_create(const char *path, bool only_new, Problem *problem);

/* Takes a descriptor that is open for writing. `path` is only what messages call it. */
Wst *wst_on_stream(const char *path, int fd);

/* Returns the record's offset, or 0 once any write has failed. */
uint64_t wst_write(Wst *file, RecordType type, const Bytes *packed);

/* Makes the next record the first again. False if those so far have gone down a stream. */
bool wst_rewind(Wst *file);

/* Ends the file with where its index is and, if every write succeeded, puts it in its place. */
void wst_finish(Wst *file, uint64_t index);

/* Whether the records that are written can be read back. */
bool wst_can_be_read(const Wst *file);

/* False, saying why, if a write has failed. */
bool wst_is_sound(const Wst *file, Problem *problem);

/* ---- Reading ---- */

/* Refuses a file that is not a recording, or is of a newer version. */
Wst *wst_open(const char *path, Problem *problem);

typedef enum { READ_WHOLE, READ_CUT_SHORT, READ_DAMAGED } Reading;

/* Reads the record at `*offset`, and moves that on to the next. */
Reading wst_read(const Wst *file, uint64_t *offset, RecordType *type, Bytes *packed);

/* Where the index is, or 0 if the file was never finished. */
uint64_t wst_index(const Wst *file);

/* Whether there is room for the file's ending at `offset`. */
bool wst_ends_at(const Wst *file, uint64_t offset);

/* A new file that has no record is removed. */
void wst_close(Wst *file);
