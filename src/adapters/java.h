/* What the agent, java.c, tells the hooks that it has planted, in forkjoin.c. */
#ifndef ADAPTERS_JAVA_H
#define ADAPTERS_JAVA_H

#include "adapters/classfile.h"

#include <jvmti.h>

extern const Wrap wraps[];

/* Until this is called, the hooks do nothing. `runtime` must last. */
void hooks_start(jvmtiEnv *jvmti, const char *runtime, int version);

#endif
