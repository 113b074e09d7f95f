/* The lines that a run's processes send to the viewer, as probe/link.h describes them. */
#pragma once

#include "trace/texts.h"

/* It starts zeroed. */
typedef struct {
    char line[TEXT_SIZE]; /* so far */
    size_t line_size;
    Notes notes, if_no_task;
    bool explained; /* some note tells of what ran untraced */
} Mail;

/* Takes in what has come. Never waits. */
void mail_read(Mail *mail, int socket);
