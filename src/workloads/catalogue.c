#include "workloads/workload.h"

const Workload *const workloads[] = {&sum_workload, &fib_workload, NULL};
