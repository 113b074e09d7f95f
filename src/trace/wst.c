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
static const char magic[8] = "\x89WST\r\n\x1a\n";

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

static Wst *wst_new(const char *path, int fd, struct stat *facts) {
    Wst *file = allocate(1, sizeof *file);
    file->path = checked(strdup(path));
    file->fd = fd;
    file->regular = fstat(fd, facts) == 0 && S_ISREG(facts->st_mode);
    return file;
}

void wst_close(Wst *file) {
    if (!file)
        return;
    if (file->created && !file->size)
        unlink(file->path);
    close(file->fd);
    free(file->path);
    free(file);
}

/* ---- Writing ---- */

Wst *wst_create(const char *path, bool only_new, Problem *problem) {
    struct stat facts;
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    const bool created = fd >= 0;
    if (!created && errno == EEXIST && !only_new) {
        const bool stream = stat(path, &facts) == 0 && !S_ISREG(facts.st_mode);
        fd = open(path, (stream ? O_WRONLY : O_RDWR) | O_CREAT | O_CLOEXEC, 0666);
    }
    if (fd < 0) {
        complain(problem, "cannot write %s: %s", path, strerror(errno));
        return NULL;
    }
    Wst *file = wst_new(path, fd, &facts);
    file->created = created;
    return file;
}

static void put(Wst *file, const void *data, size_t size) {
    for (size_t done = 0; done < size && !file->failure;) {
        const ssize_t wrote = write(file->fd, (const char *)data + done, size - done);
        if (wrote < 0 && errno != EINTR)
            file->failure = errno;
        done += wrote > 0 ? (size_t)wrote : 0;
        file->size += wrote > 0 ? (size_t)wrote : 0;
    }
}

uint64_t wst_write(Wst *file, RecordType type, const Bytes *packed) {
    if (!file->size && !file->failure) {
        Opening opening = {.version = htole32(WST_VERSION)};
        memcpy(opening.magic, magic, sizeof magic);
        if (file->regular && ftruncate(file->fd, 0) != 0)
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
    if (file->size && (!file->regular || lseek(file->fd, 0, SEEK_SET) != 0))
        return false;
    file->size = 0;
    return true;
}

void wst_finish(Wst *file, uint64_t index) {
    Closing closing = {.index = htole64(index)};
    memcpy(closing.magic, magic, sizeof magic);
    put(file, &closing, sizeof closing);
    /* Some file systems report a full disk only when a descriptor is closed. */
    if (!file->failure && close(dup(file->fd)) != 0)
        file->failure = errno;
}

bool wst_is_sound(const Wst *file, Problem *problem) {
    return !file->failure ||
           complain(problem, "cannot write %s: %s", file->path, strerror(file->failure));
}

/* ---- Reading ---- */

static bool get(const Wst *file, uint64_t offset, void *data, size_t size) {
    return pread(file->fd, data, size, (off_t)offset) == (ssize_t)size;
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
    Wst *file = wst_new(path, fd, &facts);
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
