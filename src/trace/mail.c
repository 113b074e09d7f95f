#include "trace/mail.h"

#include "probe/link.h"

#include <sys/socket.h>

/* A test runner can start any number of processes, and the viewer's own notes need room too. */
enum { MOST_FROM_PROCESSES = MAX_NOTES - 6 };

static void add_within_limit(Notes *notes, const char *text) {
    notes_add(notes, text);
    if (notes->count > MOST_FROM_PROCESSES) {
        notes->count = MOST_FROM_PROCESSES;
        notes_add(notes, "There are more notes on other processes than can be listed.");
    }
}

/* An empty line only wakes the viewer. */
static void sort_line(Mail *mail, const char *line) {
    const bool has_kind = *line == NOTE_REMARK || *line == NOTE_IF_NO_TASK;
    add_within_limit(*line == NOTE_IF_NO_TASK ? &mail->if_no_task : &mail->notes, line + has_kind);
    mail->explained |= *line && !has_kind;
}

void mail_read(Mail *mail, int socket) {
    char bytes[1 << 16];
    const ssize_t got = recv(socket, bytes, sizeof bytes, MSG_DONTWAIT);
    for (ssize_t i = 0; i < got; i++) {
        if (bytes[i] == '\n') {
            mail->line[mail->line_size] = '\0';
            mail->line_size = 0;
            sort_line(mail, mail->line);
        } else if (mail->line_size + 1 < sizeof mail->line) {
            mail->line[mail->line_size++] = bytes[i];
        }
    }
}
