#include "workloads/workload.h"

extern const Workload sum_workload, fib_workload, queens_workload, sort_workload, uts_workload,
    search_workload, batch_workload;

const Workload *const workloads[] = {
    &sum_workload, &fib_workload,    &queens_workload, &sort_workload,
    &uts_workload, &search_workload, &batch_workload,  NULL,
};
