#include "trace/door.h"

#include "probe/link.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

static void *answer(void *argument) {
    const Door *door = argument;
    for (int caller; (caller = accept4(door->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0 ||
                     errno == ECONNABORTED || errno == EINTR;) {
        if (platform_is_descendant(platform_peer(caller)))
            link_send(caller, "", 1, door->socket);
        close(caller);
    }
    shutdown(door->listener, SHUT_RDWR); /* later callers are refused, and do not wait */
    return NULL;
}

void door_open(Door *door, int socket) {
    *door = (Door){.socket = socket};
    door->listener = platform_listen(door->name);
    if (door->listener >= 0 && platform_start_quiet_thread(&door->thread, answer, door) != 0) {
        close(door->listener);
        *door->name = '\0';
    }
}

void door_close(Door *door) {
    if (!*door->name)
        return;
    shutdown(door->listener, SHUT_RDWR);
    pthread_join(door->thread, NULL);
    close(door->listener);
}
