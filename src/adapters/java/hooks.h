/* What the agent, agent.c, tells the hooks that it has planted, in forkjoin.c. */
#ifndef ADAPTERS_JAVA_HOOKS_H
#define ADAPTERS_JAVA_HOOKS_H

#include "adapters/java/classfile.h"

#include <jvmti.h>

#define FUTURE_CLASS "java/util/concurrent/CompletableFuture"

extern const Wrap wraps[];

/* Until this is called, the hooks do nothing. `runtime` must last. */
void hooks_start(jvmtiEnv *jvmti, const char *runtime, int version);

/* Whether this JVM has made a pool task, even if the viewer follows another process. */
bool hooks_saw_task(void);

#endif
