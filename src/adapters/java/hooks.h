/* What the agent, agent.c, shares with the hooks that it plants. */
#pragma once

#include "adapters/java/classfile.h"
#include "adapters/java/reflect.h"

#define FUTURE_CLASS "java/util/concurrent/CompletableFuture"

/* ---- forkjoin.c ---- */

extern const Wrap wraps[];

/* Until this is called, the hooks do nothing. */
void hooks_start(void);

/* Whether this JVM has made a pool task, even if the viewer follows another process. */
bool hooks_saw_task(void);

/* ---- reasons.c. Any thread may call these. None of them claims the viewer ---- */

/* A platform thread has started. */
void reasons_see_thread(JNIEnv *jni, jthread thread);

/* For a hook: the common pool's parallelism is being returned to a caller. */
void reasons_see_parallelism(JNIEnv *jni, jint parallelism);

/* Sends the notes, for a JVM that is ending with no task made. */
void reasons_tell(void);
