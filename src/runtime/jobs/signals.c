/*
 * A worker's signals. It leaves those that are sent to the process to the program's own threads.
 *
 * And it says so when it runs out of stack. Checking in each fork would slow that, so it waits for
 * the fault instead. It stands aside if the program handles that signal itself.
 */
#include "runtime/jobs/pool.h"
#include "runtime/steal.h"

#include <unistd.h>

#define STACK_GUARD ((size_t)1 << 20) /* wide, so that a large frame cannot step over it */

enum { HANDLER_STACK = 64 << 10 };

/* A fault this near the end of the thread's stack is an overflow. */
static _Thread_local uintptr_t stack_end WS_QUICK_TLS_;

static void on_fault(int number, siginfo_t *fault, UNUSED void *context) {
    static const char message[] = "libwsviz: a worker ran out of stack: its tasks nest too deeply "
                                  "for the pool's stack_bytes\n";
    if (stack_end && (uintptr_t)fault->si_addr - (stack_end - 2 * STACK_GUARD) < 3 * STACK_GUARD)
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
    raise(number); /* the handler has reset itself */
}

static void install_handler(void) {
    struct sigaction action;
    if (sigaction(SIGSEGV, NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
        action.sa_sigaction = on_fault;
        action.sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
        sigaction(SIGSEGV, &action, NULL);
    }
}

__attribute__((destructor(LAST_TO_RUN))) static void remove_handler(void) {
    struct sigaction action;
    if (sigaction(SIGSEGV, NULL, &action) == 0 && action.sa_sigaction == on_fault)
        signal(SIGSEGV, SIG_DFL);
}

/* It must be called near the start of the thread's stack. */
void signals_work(Worker *worker) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    char handler_stack[HANDLER_STACK];
    stack_t before;
    stack_end = (uintptr_t)__builtin_frame_address(0) - worker->pool->stack_bytes;
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, &before);
    work_until(worker, NULL);
    sigaltstack(&before, NULL);
}

/* Signals that a thread brings on itself stay as they are, and so do a profiler's. */
int signals_start_worker(Worker *worker, void *(*start)(void *)) {
    static const int own[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGTRAP,  SIGSYS,
                              SIGABRT, SIGPIPE, SIGXFSZ, SIGPROF, SIGVTALRM};
    sigset_t blocked;
    sigset_t usual;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        sigdelset(&blocked, own[i]);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, worker->pool->stack_bytes);
    pthread_attr_setguardsize(&attributes, STACK_GUARD);
    pthread_sigmask(SIG_BLOCK, &blocked, &usual); /* the new thread inherits that */
    const int cause = pthread_create(&worker->handle, &attributes, start, worker);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    pthread_attr_destroy(&attributes);
    return cause;
}
