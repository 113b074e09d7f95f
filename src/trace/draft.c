#include "trace/draft.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,
    LONGEST_STEM = 200, /* with the longest extension, these leave room for ".partial-N" */
    LONGEST_EXTENSION = 16,
    DRAFTS_SOUGHT = 32,
    CREATE = O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
    READ_AND_WRITE = 0666, /* for anyone, less the umask */
};

bool is_same_file(const char *path, int fd) {
    struct stat named;
    struct stat open;
    return stat(path, &named) == 0 && fstat(fd, &open) == 0 && named.st_dev == open.st_dev &&
           named.st_ino == open.st_ino;
}

size_t write_all(int fd, const void *data, size_t size) {
    size_t done = 0;
    while (done < size) {
        const ssize_t wrote = write(fd, (const char *)data + done, size - done);
        if (wrote < 0 && errno != EINTR)
            break;
        done += wrote > 0 ? (size_t)wrote : 0;
    }
    return done;
}

/* ---- Names ---- */

static bool names_a_descriptor(const char *path) {
    return strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           (strncmp(path, "/proc/", strlen("/proc/")) == 0 && strstr(path, "/fd/"));
}

/* Unlike realpath, it follows a link to a file that does not exist yet, and stops at /dev/fd. */
static char *follow_links(const char *path) {
    char *name = checked(strdup(path));
    for (int links = 0; links < MAX_LINKS && !names_a_descriptor(name); links++) {
        char link[PATH_MAX] = "";
        if (readlink(name, link, sizeof link - 1) < 0)
            break;
        const int folder = *link == '/' ? 0 : (int)(path_name(name) - name);
        char *next = formatted("%.*s%s", folder, name, link);
        free(name);
        name = next;
    }
    return name;
}

typedef enum { BESIDE_TARGET, IN_TEMPORARY_FOLDER } Place;

static char *draft_name(const char *target, Place place, unsigned number) {
    const char *base = path_name(target);
    const char *dot = strrchr(base, '.');
    const char *extension = dot && dot != base ? dot : base + strlen(base);
    const int stem = extension - base < LONGEST_STEM ? (int)(extension - base) : LONGEST_STEM;
    const char *temporary = getenv("TMPDIR");
    char *folder = place == BESIDE_TARGET
                       ? formatted("%.*s", (int)(base - target), target)
                       : formatted("%s/", temporary && *temporary ? temporary : "/tmp");
    char *name = formatted("%s%.*s.partial-%u%.*s", folder, stem, base, number, LONGEST_EXTENSION,
                           extension);
    free(folder);
    return name;
}

static bool is_newer_draft(const char *name, const struct stat *than) {
    struct stat draft;
    if (lstat(name, &draft) != 0 || (draft.st_uid != geteuid() && draft.st_uid != than->st_uid))
        return false;
    return draft.st_mtime == than->st_mtime ? draft.st_mtim.tv_nsec >= than->st_mtim.tv_nsec
                                            : draft.st_mtime > than->st_mtime;
}

char *draft_find(const char *path) {
    struct stat old;
    if (stat(path, &old) != 0)
        return NULL;
    char *target = follow_links(path);
    char *found = NULL;
    for (Place place = BESIDE_TARGET; place <= IN_TEMPORARY_FOLDER; place++) {
        for (unsigned number = DRAFTS_SOUGHT; number && !found; number--) {
            char *name = draft_name(target, place, number);
            if (is_newer_draft(name, &old))
                found = name;
            else
                free(name);
        }
    }
    free(target);
    return found;
}

bool draft_lies_aside(const Draft *draft) {
    return draft->name && strcmp(draft->name, draft->target) != 0;
}

/* ---- Opening ---- */

/* Takes the first free name. Only its owner can read the file, until it is committed. */
static bool create_in(Draft *draft, Place place) {
    unsigned number = 0;
    do {
        free(draft->name);
        draft->name = draft_name(draft->target, place, ++number);
        draft->fd = open(draft->name, CREATE, S_IRUSR | S_IWUSR);
    } while (draft->fd < 0 && errno == EEXIST);
    return draft->fd >= 0;
}

static bool create_aside(Draft *draft) {
    return create_in(draft, BESIDE_TARGET) || create_in(draft, IN_TEMPORARY_FOLDER);
}

bool draft_open_new(Draft *draft, const char *path) {
    *draft = (Draft){.fd = open(path, CREATE, READ_AND_WRITE)};
    if (draft->fd < 0)
        return false;
    draft->target = checked(strdup(path));
    draft->name = checked(strdup(path));
    return true;
}

static bool open_target(Draft *draft, const char *target) {
    struct stat old;
    if (draft_open_new(draft, target))
        return true;
    if (errno != EEXIST || stat(target, &old) != 0)
        return false;
    const bool regular = S_ISREG(old.st_mode);
    if (!regular || names_a_descriptor(target)) {
        draft->fd = open(target, (regular ? O_RDWR | O_TRUNC : O_WRONLY) | O_NOCTTY | O_CLOEXEC);
        return draft->fd >= 0;
    }
    draft->target = checked(strdup(target));
    draft->replaces = old.st_size > 0;
    return access(target, W_OK) == 0 && create_aside(draft);
}

bool draft_open(Draft *draft, const char *path) {
    char *target = follow_links(path);
    const bool opened = open_target(draft, target);
    const int cause = errno;
    free(target);
    if (!opened)
        draft_close(draft);
    errno = cause;
    return opened;
}

/* ---- Committing ---- */

/* The room is reserved first, so that a full disk leaves `to` as it was. Returns 0 or an errno. */
static int copy_contents(int from, int to) {
    struct stat source;
    struct stat old;
    if (fstat(from, &source) != 0 || fstat(to, &old) != 0)
        return errno;
    const size_t size = (size_t)source.st_size;
    void *contents = mmap(NULL, size, PROT_READ, MAP_SHARED, from, 0);
    if (contents == MAP_FAILED)
        return errno;
    int cause = posix_fallocate(to, 0, source.st_size);
    if (cause)
        (void)!ftruncate(to, old.st_size);
    else if (write_all(to, contents, size) < size || ftruncate(to, source.st_size) != 0 ||
             fsync(to) != 0)
        cause = errno;
    munmap(contents, size);
    return cause;
}

/* For a target that cannot be renamed over. The lock makes two such copies take turns. */
static int overwrite_target(const Draft *draft) {
    const int target = open(draft->target, O_WRONLY | O_CLOEXEC);
    if (target < 0)
        return errno;
    flock(target, LOCK_EX);
    const int cause = copy_contents(draft->fd, target);
    close(target);
    if (!cause)
        unlink(draft->name);
    return cause;
}

/* False if the draft cannot have the owner, group and permissions of the file that it replaces. */
static bool take_permissions(const Draft *draft) {
    struct stat old;
    return stat(draft->target, &old) != 0 ||
           (fchown(draft->fd, old.st_uid, old.st_gid) == 0 &&
            fchmod(draft->fd, old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO)) == 0);
}

static int replace_target(const Draft *draft) {
    if (fsync(draft->fd) != 0 && errno != EINVAL)
        return errno;
    return take_permissions(draft) && rename(draft->name, draft->target) == 0
               ? 0
               : overwrite_target(draft);
}

/* Another draft was committed over this one, or the user removed it, so it needs a new file. */
static int regain_name(Draft *draft) {
    Draft copy = {.target = draft->target, .replaces = draft->replaces};
    const int cause = create_aside(&copy) ? copy_contents(draft->fd, copy.fd) : errno;
    if (cause)
        draft_discard(&copy);
    const Draft spare = cause ? copy : *draft;
    if (!cause)
        *draft = copy;
    close(spare.fd);
    free(spare.name);
    return cause;
}

static void forget_name(Draft *draft) {
    free(draft->name);
    draft->name = NULL;
}

int draft_commit(Draft *draft) {
    /* Some file systems report a full disk only when a descriptor is closed. */
    const int twin = fcntl(draft->fd, F_DUPFD_CLOEXEC, 0);
    int cause = twin < 0 || close(twin) == 0 ? 0 : errno;
    if (!cause && draft->name && !is_same_file(draft->name, draft->fd))
        cause = regain_name(draft);
    if (!cause && draft_lies_aside(draft))
        cause = replace_target(draft);
    if (!cause)
        forget_name(draft);
    return cause;
}

void draft_discard(Draft *draft) {
    if (draft->name && is_same_file(draft->name, draft->fd))
        unlink(draft->name);
    forget_name(draft);
}

void draft_close(Draft *draft) {
    close(draft->fd);
    free(draft->target);
    free(draft->name);
    *draft = (Draft){.fd = -1};
}
