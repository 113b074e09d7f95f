#include "trace/wst.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* As PNG's does, it shows up a transfer that changed line ends or dropped the top bit. */
static const char magic[8] = {'\x89', 'W', 'S', 'T', '\r', '\n', '\x1a', '\n'};

/* These three are as on disk: little-endian, with no padding. */
typedef struct {
    char magic[sizeof magic];
    uint32_t version;
} Opening;

typedef struct {
    uint32_t type, size;
    uint64_t checksum;
} RecordHead;

typedef struct {
    uint64_t index;
    char magic[sizeof magic];
} Closing;

static uint64_t checksum_of(uint64_t offset, uint32_t type, const Bytes *packed) {
    return XXH3_64bits_withSeed(packed->data, packed->size, offset << 8 ^ type);
}

static Wst *wst_new(const char *path, Draft draft, struct stat *facts) {
    Wst *file = allocate(1, sizeof *file);
    file->path = checked(strdup(path));
    file->draft = draft;
    file->regular = fstat(draft.fd, facts) == 0 && S_ISREG(facts->st_mode);
    return file;
}

void wst_close(Wst *file) {
    if (!file)
        return;
    if (!file->size)
        draft_discard(&file->draft);
    draft_close(&file->draft);
    free(file->path);
    free(file);
}

/* ---- Writing ---- */

Wst *wst_create(const char *path, bool only_new, Problem *problem) {
    Draft draft;
    if ((only_new ? draft_open_new : draft_open)(&draft, path))
        return wst_new(path, draft, &(struct stat){0});
    const int cause = errno;
    complain(problem, "cannot write %s: %s", path, strerror(cause));
    errno = cause;
    return NULL;
}

Wst *wst_on_stream(const char *path, int fd) {
    struct stat facts = {0};
    Wst *file = wst_new(path, (Draft){.fd = fd}, &facts);
    file->regular &= !facts.st_size; /* what it holds already is not for wst_rewind to take back */
    return file;
}

static void put(Wst *file, const void *data, size_t size) {
    if (file->failure)
        return;
    const size_t done = write_all(file->draft.fd, data, size);
    file->size += done;
    if (done < size)
        file->failure = errno;
}

uint64_t wst_write(Wst *file, RecordType type, const Bytes *packed) {
    if (!file->size && !file->failure) {
        Opening opening = {.version = htole32(WST_VERSION)};
        memcpy(opening.magic, magic, sizeof magic);
        if (file->regular && ftruncate(file->draft.fd, 0) != 0)
            file->failure = errno;
        put(file, &opening, sizeof opening);
    }
    const uint64_t offset = file->size;
    const RecordHead head = {htole32(type), htole32((uint32_t)packed->size),
                             htole64(checksum_of(offset, type, packed))};
    put(file, &head, sizeof head);
    put(file, packed->data, packed->size);
    return file->failure ? 0 : offset;
}

bool wst_rewind(Wst *file) {
    if (file->size && (!file->regular || lseek(file->draft.fd, 0, SEEK_SET) != 0))
        return false;
    file->size = file->texts = 0;
    return true;
}

void wst_finish(Wst *file, uint64_t index) {
    Closing closing = {.index = htole64(index)};
    memcpy(closing.magic, magic, sizeof magic);
    put(file, &closing, sizeof closing);
    if (!file->failure)
        file->failure = draft_commit(&file->draft);
}

bool wst_can_be_read(const Wst *file) {
    return file->regular && (fcntl(file->draft.fd, F_GETFL) & O_ACCMODE) != O_WRONLY;
}

bool wst_is_sound(const Wst *file, Problem *problem) {
    if (!file->failure)
        return true;
    const bool aside = file->size && draft_lies_aside(&file->draft);
    return complain(problem, "cannot write %s: %s%s%s", file->path, strerror(file->failure),
                    aside ? "; what was recorded is in " : "", aside ? file->draft.name : "");
}

/* ---- Reading ---- */

static bool get(const Wst *file, uint64_t offset, void *data, size_t size) {
    return pread(file->draft.fd, data, size, (off_t)offset) == (ssize_t)size;
}

static bool check_opening(const Wst *file, Problem *problem) {
    Opening opening = {0};
    const size_t size = file->size < sizeof opening ? file->size : sizeof opening;
    if (!file->regular)
        return complain(problem, "%s is not a regular file", file->path);
    if (!size)
        return complain(problem, "%s is empty", file->path);
    if (!get(file, 0, &opening, size) || memcmp(opening.magic, magic, size < 4 ? size : 4) != 0)
        return complain(problem, "%s is not a wsviz recording", file->path);
    if (size < sizeof opening)
        return complain(problem, "%s is incomplete: it ends before its heading", file->path);
    if (memcmp(opening.magic, magic, sizeof magic) != 0 || !opening.version)
        return complain(problem, "%s is damaged, perhaps by being copied as text", file->path);
    if (le32toh(opening.version) > WST_VERSION)
        return complain(problem, "%s is from a newer wsviz: it has format %u, and this reads %d",
                        file->path, le32toh(opening.version), WST_VERSION);
    return true;
}

Wst *wst_open(const char *path, Problem *problem) {
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) {
        complain(problem, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    struct stat facts = {0};
    Wst *file = wst_new(path, (Draft){.fd = fd}, &facts);
    file->size = (uint64_t)facts.st_size;
    if (check_opening(file, problem))
        return file;
    wst_close(file);
    return NULL;
}

Reading wst_read(const Wst *file, uint64_t *offset, RecordType *type, Bytes *packed) {
    RecordHead head;
    if (*offset > file->size || !get(file, *offset, &head, sizeof head) ||
        *offset + sizeof head + le32toh(head.size) > file->size)
        return READ_CUT_SHORT;
    packed->size = 0;
    if (!get(file, *offset + sizeof head, bytes_room(packed, le32toh(head.size)),
             le32toh(head.size)))
        return READ_CUT_SHORT;
    packed->size = le32toh(head.size);
    if (le64toh(head.checksum) != checksum_of(*offset, le32toh(head.type), packed))
        return READ_DAMAGED;
    *type = (RecordType)le32toh(head.type);
    *offset += sizeof head + packed->size;
    return READ_WHOLE;
}

uint64_t wst_index(const Wst *file) {
    Closing closing;
    if (file->size < sizeof(Opening) + sizeof closing ||
        !get(file, file->size - sizeof closing, &closing, sizeof closing) ||
        memcmp(closing.magic, magic, sizeof magic) != 0)
        return 0;
    return closing.index ? le64toh(closing.index) : UINT64_MAX;
}

bool wst_ends_at(const Wst *file, uint64_t offset) {
    return offset + sizeof(Closing) <= file->size;
}
