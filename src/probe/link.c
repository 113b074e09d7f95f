#include "probe/link.h"

#include "base/platform.h"
#include "probe/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Messages that carry a descriptor ---- */

typedef struct {
    struct iovec part;
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
} Envelope;

static struct msghdr message_in(Envelope *envelope) {
    return (struct msghdr){.msg_iov = &envelope->part,
                           .msg_iovlen = 1,
                           .msg_control = envelope->control,
                           .msg_controllen = sizeof envelope->control};
}

bool link_send(int socket, const void *message, size_t size, int fd) {
    Envelope envelope = {{(void *)message, size}};
    const struct msghdr sent = message_in(&envelope);
    struct cmsghdr *header = sent.msg_control;
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &fd, sizeof fd);
    return sendmsg(socket, &sent, MSG_NOSIGNAL) == (ssize_t)size;
}

/* Returns the descriptor, or -1. */
static int receive(int socket, void *message, size_t size, int flags) {
    Envelope envelope = {{message, size}};
    struct msghdr received = message_in(&envelope);
    ssize_t got = 0;
    do
        got = recvmsg(socket, &received, flags | MSG_CMSG_CLOEXEC);
    while (got < 0 && errno == EINTR);
    int fd = -1;
    if (got > 0 && CMSG_FIRSTHDR(&received))
        memcpy(&fd, CMSG_DATA(CMSG_FIRSTHDR(&received)), sizeof fd);
    return fd;
}

/* ---- Finding the socket ---- */

/* A program may close its descriptors, and reuse their numbers. */
static bool is_socket(int fd, unsigned long long inode) {
    struct stat file;
    return fd >= 0 && fstat(fd, &file) == 0 && S_ISSOCK(file.st_mode) && file.st_ino == inode;
}

/* Once a viewer has gone, anyone may open a door of the same name. */
static int ask_at_door(const char *name, pid_t viewer) {
    const int door = platform_connect(name);
    if (door < 0)
        return -1;
    char greeting;
    const int fd = platform_peer(door) == viewer ? receive(door, &greeting, 1, 0) : -1;
    close(door);
    const int moved = fcntl(fd, F_DUPFD_CLOEXEC, LOWEST_SOCKET);
    if (moved < 0)
        return fd;
    close(fd);
    return moved;
}

/* -1 if there is no viewer. */
static int viewer_socket(void) {
    static atomic_int known = -1;
    static atomic_ullong inode;
    if (is_socket(known, inode))
        return known;
    char *rest = getenv(LINK_VARIABLE);
    if (!rest)
        return -1;
    const int inherited = (int)strtol(rest, &rest, 10);
    inode = strtoull(rest, &rest, 10);
    const pid_t viewer = (pid_t)strtol(rest, &rest, 10);
    const int fd =
        is_socket(inherited, inode) ? inherited : ask_at_door(rest + strspn(rest, " "), viewer);
    known = fd;
    return fd;
}

int link_peek(Offer *offer) {
    const int socket = viewer_socket();
    return socket < 0 ? -1 : receive(socket, offer, sizeof *offer, MSG_DONTWAIT | MSG_PEEK);
}

/* ---- Notes ---- */

static _Atomic(const char *) process_name;

const char *link_process_name(void) {
    return process_name ? process_name : platform_name();
}

void link_name_process(const char *name) {
    process_name = name;
}

__attribute__((format(printf, 1, 2))) static void send_line(const char *format, ...) {
    const int program_errno = errno;
    char line[TEXT_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line - 1, format, values);
    va_end(values);
    const size_t length = strcspn(line, "\n");
    line[length] = '\n';
    send(viewer_socket(), line, length + 1, MSG_DONTWAIT | MSG_NOSIGNAL);
    errno = program_errno;
}

void link_ring_bell(void) {
    send_line("%s", "");
}

/* Declares `text`, and fills it from a variadic function's format and what follows that. */
#define FORMAT_INTO(text, format)                                                                  \
    char text[TEXT_SIZE];                                                                          \
    va_list values;                                                                                \
    va_start(values, format);                                                                      \
    vsnprintf(text, sizeof text, format, values);                                                  \
    va_end(values)

void link_note(const char *format, ...) {
    FORMAT_INTO(text, format);
    send_line("%c%s", NOTE_REMARK, text);
}

void link_note_untraced(const char *runtime, const char *why, ...) {
    FORMAT_INTO(text, why);
    send_line("%.60s used %s, untraced: %s.", link_process_name(), runtime, text);
}

void link_note_if_no_task(const char *why, ...) {
    FORMAT_INTO(text, why);
    send_line("%c%.60s made no task: %s.", NOTE_IF_NO_TASK, link_process_name(), text);
}
