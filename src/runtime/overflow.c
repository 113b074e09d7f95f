/*
 * Says so when a worker runs out of stack. Checking in each fork would slow it, so this waits for
 * the fault instead. It stands aside if the program handles that signal itself.
 */
#include "runtime/pool.h"

#include <signal.h>
#include <unistd.h>

enum { HANDLER_STACK = 64 << 10 };

/* A fault this near the end of the thread's stack is an overflow. */
static _Thread_local uintptr_t stack_end WS_QUICK_TLS_;

static void on_fault(int number, siginfo_t *fault, void *context) {
    static const char message[] = "libwsviz: a worker ran out of stack: its tasks nest too deeply "
                                  "for the pool's stack_bytes\n";
    (void)context;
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

/* Runs `body`, from near the start of a stack of `stack_bytes`. */
void overflow_watch(size_t stack_bytes, void (*body)(Worker *), Worker *worker) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    char handler_stack[HANDLER_STACK];
    stack_t before;
    stack_end = (uintptr_t)__builtin_frame_address(0) - stack_bytes;
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, &before);
    body(worker);
    sigaltstack(&before, NULL);
}
