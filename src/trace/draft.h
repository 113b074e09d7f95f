/*
 * A file that is being written for the user, who named it `path`. What is there already stays whole
 * until the draft is committed.
 *
 *   at `path` there is            the draft is                    and to commit it
 *   nothing                       `path` itself                   does nothing
 *   a file, such as run.wst       run.partial-1.wst, beside it    renames it
 *   a file in a locked folder     that name, in $TMPDIR           copies it over the old one
 *   a pipe, device or /dev/fd/N   that stream                     does nothing
 *
 * No two drafts share a file. Of several for one path, the last to be committed stays there.
 */
#pragma once

#include "base/problem.h"

typedef struct {
    int fd;
    char *target;  /* `path`, with its symbolic links followed; NULL for a stream */
    char *name;    /* where the draft lies; NULL for a stream, and once it is committed */
    bool replaces; /* the target had something in it */
} Draft;

/* Each returns false with errno set. The second fails, with EEXIST, unless the name is free. */
bool draft_open(Draft *draft, const char *path);
bool draft_open_new(Draft *draft, const char *path);

/* Puts it in its place. Returns 0, or an errno with the draft left where it lies. */
int draft_commit(Draft *draft);

/* Removes its file, unless it was committed. */
void draft_discard(Draft *draft);

/* One that was neither committed nor discarded stays under its name. */
void draft_close(Draft *draft);

/* Whether it has a file of its own that is not the target. */
bool draft_lies_aside(const Draft *draft);

/* The name of a draft for `path` that is newer than the file there, or NULL. Free it. */
char *draft_find(const char *path);

/* Whether `path` names the file that is open as `fd`. */
bool is_same_file(const char *path, int fd);

/* Returns how much was written. If that is not all, errno says why. */
size_t write_all(int fd, const void *data, size_t size);
