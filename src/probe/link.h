/*
 * The link between a viewer and the processes of its run: one socket, which they all share. It
 * holds the viewer's offer of the channels' memory, and carries lines of notes back.
 *
 * A process inherits the socket. If a launcher has closed it on the way, as Python's and Java's do,
 * the process asks for it again at the viewer's door, which serves only the viewer's descendants.
 * LINK_VARIABLE has the socket's descriptor and inode, the viewer's process id and the door's name.
 */
#pragma once

#include "probe/event.h"

#define LINK_VARIABLE "WSVIZ_CHANNEL"

enum { LOWEST_SOCKET = 100 }; /* out of the way of the descriptors that programs expect to get */

/* It is the same in every version. */
typedef struct {
    uint64_t magic, size;
    Clock clock;
    int segment; /* with the descriptor that is attached, it makes a SharedMemory */
} Offer;

/* The first byte of a line. A line with neither says that something ran untraced, and why. */
typedef enum {
    NOTE_REMARK = 1,
    NOTE_IF_NO_TASK, /* it is shown only if the run ends with no task seen */
} NoteKind;

/* Sends a message with a descriptor attached. */
bool link_send(int socket, const void *message, size_t size, int fd);

/* A new descriptor for the offered memory, or -1 if there is no viewer. The offer stays. */
int link_peek(Offer *offer);

/* Wakes the viewer. */
void link_ring_bell(void);

/* What notes call this process: its program's name, unless it is given a better one that lasts. */
const char *link_process_name(void);
void link_name_process(const char *name);

/* Each of these sends a line for the report, and does nothing where there is no viewer. */
void link_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* "PROCESS used RUNTIME, untraced: WHY." */
void link_note_untraced(const char *runtime, const char *why, ...)
    __attribute__((format(printf, 2, 3)));

/* "PROCESS made no task: WHY." */
void link_note_if_no_task(const char *why, ...) __attribute__((format(printf, 1, 2)));
