#include "runtime/worker.h"

_Thread_local Worker *this_worker;
unsigned process_generation;

Worker *worker_calling(const char *function) {
    if (!this_worker)
        fatal("%s was called outside a task", function);
    return this_worker;
}
