/* The tests of libwsviz, which need nothing of the viewer. */
#include "support/areas.h"

int main(void) {
    static const Area areas[] = {
        {"deque", deque_tests},   {"forkjoin", forkjoin_tests}, {"failure", failure_tests},
        {"jobs", jobs_tests},     {"pitfalls", pitfalls_tests}, {"waiting", waiting_tests},
        {"memory", memory_tests}, {"process", process_tests},
    };
    return run_areas(areas, COUNT_OF(areas));
}
