/* Names the place in a program where a task is made. */
#ifndef ADAPTERS_OPENMP_SITES_H
#define ADAPTERS_OPENMP_SITES_H

#include "probe/probe.h"

#define IN_RUNTIME "(in the OpenMP runtime)"

/* A label that the viewer will turn into "fib (fib.c:12)", or as much of that as the binary has. A
 * place in an adapter, or in the module where `in_runtime` is, is IN_RUNTIME. The time that a first
 * look takes is shown as a stall. */
TextId site_label(Tracer *tracer, const void *return_address, const void *in_runtime);

#endif
