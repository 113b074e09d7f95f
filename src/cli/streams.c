#include "cli/streams.h"

#include "report/report.h"
#include "trace/child.h"
#include "ui/terminal/theme.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* open takes the lowest free number, which is the closed stream's. It is opened in the wrong
 * direction, so that using it still fails. */
void reserve_closed_streams(void) {
    for (int stream = 0; stream < STREAMS; stream++) {
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", (stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
    }
}

/* Only a reserved stream is close-on-exec, since the others came through an exec. */
bool stream_is_closed(int stream) {
    return fcntl(stream, F_GETFD) != 0;
}

/* ---- A recording on a standard stream ---- */

bool means_standard_output(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

/* A device, such as /dev/null, keeps nothing that two writers could mix up. */
static bool would_mix(const char *path, int stream) {
    struct stat file;
    return is_same_file(path, stream) && fstat(stream, &file) == 0 && !S_ISCHR(file.st_mode);
}

static Wst *take_stream(const char *path, int stream, int other, Problem *problem) {
    const char *obstacle = stream_is_closed(stream) ? strerror(EBADF)
                           : isatty(stream)         ? "it is a terminal"
                           : would_mix(phrase("/dev/fd/%d", stream).text, other)
                               ? "standard output and standard error both go there"
                               : NULL;
    const int fd = obstacle ? -1 : fcntl(stream, F_DUPFD_CLOEXEC, 0);
    if (fd < 0) {
        complain(problem, "cannot write %s: %s", path, obstacle ? obstacle : strerror(errno));
        return NULL;
    }
    dup2(other, stream);
    return wst_on_stream(path, fd);
}

Wst *open_recording(const char *path, Problem *problem) {
    if (means_standard_output(path) || would_mix(path, STDOUT_FILENO))
        return take_stream(path, STDOUT_FILENO, STDERR_FILENO, problem);
    if (would_mix(path, STDERR_FILENO))
        return take_stream(path, STDERR_FILENO, STDOUT_FILENO, problem);
    return wst_create(path, false, problem);
}

/* ---- Text for people ---- */

/* Given printable UTF-8, which it changes in place, since no stand-in is longer than its glyph. */
static char *fit_to_locale(char *text) {
    if (!is_ascii_only())
        return text;
    char *out = text;
    for (const char *in = text; *in;)
        *out++ = (char)(*in == '\n' ? *in++ : theme_ascii(next_character(&in)));
    *out = '\0';
    return text;
}

void say(const char *format, ...) {
    Phrase line;
    va_list values;
    va_start(values, format);
    vsnprintf(line.text, sizeof line.text, format, values);
    va_end(values);
    line = printable(line.text);
    fprintf(stderr, "wsviz: %s\n", fit_to_locale(line.text));
}

void print_report(const Tape *tape, bool as_json, FILE *out) {
    char *text = NULL;
    size_t size = 0;
    FILE *memory = checked(open_memstream(&text, &size));
    (as_json ? report_json : report_text)(tape, memory);
    fclose(memory);
    fputs(fit_to_locale(checked(text)), out);
    free(text);
}
