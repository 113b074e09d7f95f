#include "trace/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { STREAM_COUNT = 2, BLOCK = 4096, LOOK_MS = 20, ESCAPE = 27, LAST_BLOCKS = 1024 };

typedef enum { IN_TEXT, AFTER_RETURN, AFTER_ESCAPE, IN_SEQUENCE } Scanning;

typedef struct {
    int ours, theirs;
    OutputLine line; /* unfinished */
    size_t size;
    Scanning scanning;
} Stream;

/* The spool holds these, so that the streams come out in the order they were read. */
typedef struct {
    uint16_t stream, size;
    char bytes[BLOCK];
} Block;

struct Output {
    Stream streams[STREAM_COUNT];
    FILE *spool;
    int failure; /* an errno */
    pthread_t copier;
    atomic_bool closing;
    _Atomic uint64_t bytes;
    pthread_mutex_t lock; /* for all lines */
    OutputLine lines[OUTPUT_LINES];
    uint64_t line_count;
};

static void scan(Output *output, Stream *stream, char byte) {
    const Scanning was = stream->scanning;
    stream->scanning =
        byte == ESCAPE ? AFTER_ESCAPE
        : byte == '\r' ? AFTER_RETURN
        : (was == AFTER_ESCAPE && byte == '[') || (was == IN_SEQUENCE && byte >= ' ' && byte < '@')
            ? IN_SEQUENCE
            : IN_TEXT;
    if (byte == '\n')
        output->lines[output->line_count++ % OUTPUT_LINES] = stream->line;
    else if (stream->scanning != IN_TEXT || was == AFTER_ESCAPE || was == IN_SEQUENCE)
        return;
    if (byte == '\n' || was == AFTER_RETURN)
        stream->size = 0;
    if (byte != '\n' && stream->size + 1 < OUTPUT_LINE_SIZE)
        stream->line.text[stream->size++] = (char)(byte == '\t' || !byte ? ' ' : byte);
    stream->line.text[stream->size] = '\0';
}

static bool copy_block(Output *output, unsigned index) {
    Stream *stream = &output->streams[index];
    Block block;
    const ssize_t size = read(stream->ours, block.bytes, BLOCK);
    if (size <= 0)
        return false;
    block.stream = (uint16_t)index;
    block.size = (uint16_t)size;
    if (fwrite(&block, offsetof(Block, bytes) + block.size, 1, output->spool) != 1)
        output->failure = errno;
    pthread_mutex_lock(&output->lock);
    for (ssize_t i = 0; i < size; i++)
        scan(output, stream, block.bytes[i]);
    pthread_mutex_unlock(&output->lock);
    output->bytes += block.size;
    return true;
}

/* At the end it stops when both are empty, or when something left running keeps on writing. */
static void *copy(void *argument) {
    Output *output = argument;
    for (unsigned last_blocks = 0; last_blocks < LAST_BLOCKS;) {
        const bool closing = output->closing;
        const int copied = copy_block(output, 0) + copy_block(output, 1);
        if (!copied && closing)
            break;
        last_blocks += closing;
        if (!copied)
            poll((struct pollfd[]){{output->streams[0].ours, POLLIN},
                                   {output->streams[1].ours, POLLIN}},
                 STREAM_COUNT, LOOK_MS);
    }
    return NULL;
}

static bool open_stream(Stream *stream) {
    struct termios modes;
    stream->ours = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    if (stream->ours < 0 || grantpt(stream->ours) != 0 || unlockpt(stream->ours) != 0)
        return false;
    stream->theirs = open(ptsname(stream->ours), O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (stream->theirs < 0 || tcgetattr(stream->theirs, &modes) != 0)
        return false;
    cfmakeraw(&modes);
    return tcsetattr(stream->theirs, TCSANOW, &modes) == 0;
}

static void output_free(Output *output) {
    for (int i = 0; i < STREAM_COUNT; i++) {
        close(output->streams[i].ours);
        close(output->streams[i].theirs);
    }
    if (output->spool)
        fclose(output->spool);
    free(output);
}

static bool start_copier(Output *output) {
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    const int cause = pthread_create(&output->copier, NULL, copy, output);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    errno = cause;
    return !cause;
}

Output *output_open(Problem *problem) {
    Output *output = allocate(1, sizeof *output);
    output->streams[0] = (Stream){-1, -1};
    output->streams[1] = (Stream){-1, -1, .line.is_error = true};
    pthread_mutex_init(&output->lock, NULL);
    output->spool = tmpfile();
    if (output->spool && fcntl(fileno(output->spool), F_SETFD, FD_CLOEXEC) == 0 &&
        open_stream(&output->streams[0]) && open_stream(&output->streams[1]) &&
        start_copier(output))
        return output;
    complain(problem, "cannot keep the program's output: %s", strerror(errno));
    output_free(output);
    return NULL;
}

int output_stream(const Output *output, int stream) {
    return output->streams[stream == STDERR_FILENO].theirs;
}

uint64_t output_bytes(Output *output) {
    return output->bytes;
}

int output_tail(Output *output, OutputLine *lines, int most) {
    const OutputLine *all[OUTPUT_LINES + STREAM_COUNT];
    int count = 0;
    pthread_mutex_lock(&output->lock);
    for (uint64_t i = output->line_count > OUTPUT_LINES ? output->line_count - OUTPUT_LINES : 0;
         i < output->line_count; i++)
        all[count++] = &output->lines[i % OUTPUT_LINES];
    for (int i = 0; i < STREAM_COUNT; i++) {
        if (output->streams[i].size)
            all[count++] = &output->streams[i].line;
    }
    const int taken = count < most ? count : most;
    for (int i = 0; i < taken; i++)
        lines[i] = *all[count - taken + i];
    pthread_mutex_unlock(&output->lock);
    return taken;
}

bool output_close(Output *output, Problem *problem) {
    output->closing = true;
    pthread_join(output->copier, NULL);
    const int failure = fflush(output->spool) == 0 ? output->failure : errno;
    rewind(output->spool);
    for (Block block;
         fread(&block, offsetof(Block, bytes), 1, output->spool) == 1 && block.size <= BLOCK;) {
        FILE *out = block.stream ? stderr : stdout;
        fwrite(block.bytes, 1, fread(block.bytes, 1, block.size, output->spool), out);
        fflush(out);
    }
    output_free(output);
    return !failure ||
           complain(problem, "some of the program's output was lost: %s", strerror(failure));
}
