/* The viewer's door, where a descendant that has lost the link's socket can ask for it again. A
 * thread answers, so that no program waits on what the screen is doing. See probe/link.h. */
#pragma once

#include "base/platform.h"

typedef struct {
    char name[SOCKET_NAME_SIZE]; /* empty if it is not open */
    int listener, socket;
    pthread_t thread;
} Door;

/* The door must stay where it is, and `socket` open, until it is closed. */
void door_open(Door *door, int socket);
void door_close(Door *door);
