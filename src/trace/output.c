#include "trace/output.h"

#include "base/bytes.h"
#include "base/platform.h"
#include "trace/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { BLOCK = 4096, LAST_BLOCKS = 1024 };

/* It is in memory that the viewer and the keeper share. */
struct Output {
    int streams[OUTPUT_STREAMS]; /* the program's ends */
    int keeper;                  /* a socket: the viewer sends a byte, and gets it back when done */
    _Atomic uint64_t bytes;
    pthread_mutex_t lock; /* for the lines; robust */
    Lines lines;
};

static void lock_lines(Output *output) {
    if (pthread_mutex_lock(&output->lock) == EOWNERDEAD)
        pthread_mutex_consistent(&output->lock);
}

/* ---- The keeper ---- */

enum { FROM_VIEWER = OUTPUT_STREAMS, SOURCES };

typedef struct {
    Output *output;
    struct pollfd sources[SOURCES]; /* each is -1 once it has closed */
    FILE *spool;                    /* NULL once it has been written out */
    void (*free_terminal)(void);
    uint64_t spooled; /* whole blocks */
    Bytes overflow;   /* the blocks after those, once a full disk or `ulimit -f` has refused one */
} Keeper;

/* The spool holds these, so that the streams come out in the order they were read. */
typedef struct {
    uint16_t stream, size;
    char bytes[BLOCK];
} Block;

static void write_out(const Block *block) {
    FILE *out = block->stream ? stderr : stdout;
    fwrite(block->bytes, 1, block->size, out);
    fflush(out);
}

static void put_aside(Keeper *keeper, const Block *block) {
    const size_t size = offsetof(Block, bytes) + block->size;
    if (!keeper->overflow.size && write_all(fileno(keeper->spool), block, size) == size)
        keeper->spooled++;
    else
        bytes_add(&keeper->overflow, block, size);
}

static bool copy_block(Keeper *keeper, uint16_t stream) {
    Output *output = keeper->output;
    Block block;
    const ssize_t size = read(keeper->sources[stream].fd, block.bytes, BLOCK);
    if (size <= 0) {
        if (size == 0 || errno != EAGAIN)
            keeper->sources[stream].fd = -1;
        return false;
    }
    block.stream = stream;
    block.size = (uint16_t)size;
    if (keeper->spool)
        put_aside(keeper, &block);
    else
        write_out(&block);
    lock_lines(output);
    lines_add(&output->lines, stream, block.bytes, block.size);
    pthread_mutex_unlock(&output->lock);
    output->bytes += block.size;
    return true;
}

static bool copy_blocks(Keeper *keeper) {
    const bool copied_output = copy_block(keeper, 0);
    return copy_block(keeper, 1) || copied_output;
}

/* Closes `blocks`. */
static void write_out_blocks(FILE *blocks, uint64_t most) {
    rewind(blocks);
    for (Block block; most-- && fread(&block, offsetof(Block, bytes), 1, blocks) == 1;) {
        block.size = (uint16_t)fread(block.bytes, 1, block.size, blocks);
        write_out(&block);
    }
    fclose(blocks);
}

static void empty_spool(Keeper *keeper) {
    Bytes *overflow = &keeper->overflow;
    write_out_blocks(keeper->spool, keeper->spooled);
    if (overflow->size)
        write_out_blocks(checked(fmemopen(overflow->data, overflow->size, "r")), UINT64_MAX);
    bytes_free(overflow);
    keeper->spool = NULL;
}

/* It answers when both streams are empty, or when something left running keeps on writing. */
static void answer_viewer(Keeper *keeper) {
    int *viewer = &keeper->sources[FROM_VIEWER].fd;
    char byte = 0;
    if (recv(*viewer, &byte, 1, 0) != 1)
        *viewer = -1;
    if (keeper->spool && *viewer < 0)
        keeper->free_terminal();
    if (keeper->spool)
        empty_spool(keeper);
    for (unsigned blocks = 0; blocks < LAST_BLOCKS && copy_blocks(keeper);)
        blocks++;
    send(*viewer, &byte, 1, 0);
}

/* In a session of its own and under another name, it is spared whatever ends the viewer. */
static _Noreturn void keep(Keeper *keeper) {
    const struct pollfd *sources = keeper->sources;
    setsid();
    platform_rename("output-keeper");
    signal(SIGPIPE, SIG_IGN);
    close(STDIN_FILENO);
    close(keeper->output->keeper);
    for (int i = 0; i < OUTPUT_STREAMS; i++)
        close(keeper->output->streams[i]);
    while (sources[0].fd >= 0 || sources[1].fd >= 0 || sources[FROM_VIEWER].fd >= 0) {
        if (poll(keeper->sources, SOURCES, -1) > 0 && sources[FROM_VIEWER].revents)
            answer_viewer(keeper);
        copy_blocks(keeper);
    }
    _exit(EXIT_SUCCESS);
}

/* It is a grandchild, so that it is never taken for a process that the program left running. */
static bool start_keeper(Keeper *keeper) {
    fflush(NULL);
    const pid_t parent = fork();
    if (parent == 0) {
        const pid_t child = fork();
        if (child == 0)
            keep(keeper);
        _exit(child < 0 ? errno : 0);
    }
    int status = 0;
    return parent > 0 && waitpid(parent, &status, 0) == parent && !(errno = WEXITSTATUS(status));
}

/* ---- The viewer's side ---- */

static bool open_stream(int *ours, int *theirs) {
    struct termios modes;
    *ours = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    if (*ours < 0 || grantpt(*ours) != 0 || unlockpt(*ours) != 0)
        return false;
    *theirs = open(ptsname(*ours), O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (*theirs < 0 || tcgetattr(*theirs, &modes) != 0)
        return false;
    cfmakeraw(&modes);
    return tcsetattr(*theirs, TCSANOW, &modes) == 0;
}

static void output_free(Output *output) {
    for (int i = 0; i < OUTPUT_STREAMS; i++)
        close(output->streams[i]);
    close(output->keeper);
    munmap(output, sizeof *output);
}

Output *output_open(void (*free_terminal)(void), Problem *problem) {
    void *shared =
        mmap(NULL, sizeof(Output), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    Output *output = checked(shared == MAP_FAILED ? NULL : shared);
    *output = (Output){{-1, -1}};
    platform_init_shared_lock(&output->lock);
    int pair[2] = {-1, -1};
    const bool paired = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) == 0;
    output->keeper = pair[0];
    Keeper keeper = {output, {{-1, POLLIN}, {-1, POLLIN}, {pair[1], POLLIN}}, NULL, free_terminal};
    const bool started = paired && (keeper.spool = tmpfile()) &&
                         open_stream(&keeper.sources[0].fd, &output->streams[0]) &&
                         open_stream(&keeper.sources[1].fd, &output->streams[1]) &&
                         start_keeper(&keeper);
    if (!started)
        complain(problem, "cannot keep the program's output: %s", strerror(errno));
    for (int i = 0; i < SOURCES; i++)
        close(keeper.sources[i].fd);
    if (keeper.spool)
        fclose(keeper.spool);
    if (started)
        output_resize(output);
    else
        output_free(output);
    return started ? output : NULL;
}

int output_stream(const Output *output, int stream) {
    return output->streams[stream == STDERR_FILENO];
}

void output_resize(const Output *output) {
    struct winsize size;
    for (int i = 0; i < OUTPUT_STREAMS && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0; i++)
        ioctl(output->streams[i], TIOCSWINSZ, &size);
}

uint64_t output_bytes(const Output *output) {
    return output->bytes;
}

int output_tail(Output *output, OutputLine *lines, int most) {
    lock_lines(output);
    const int count = lines_tail(&output->lines, lines, most);
    pthread_mutex_unlock(&output->lock);
    return count;
}

bool output_release(Output *output) {
    char byte = 0;
    return send(output->keeper, &byte, 1, MSG_NOSIGNAL) == 1 &&
           recv(output->keeper, &byte, 1, 0) == 1;
}

bool output_close(Output *output, Problem *problem) {
    const bool whole = output_release(output);
    output_free(output);
    return whole || complain(problem, "some of the program's output was lost: %s", strerror(EPIPE));
}
