/*
 * Gathers evidence of what a JVM does instead of making pool tasks, so that a run with no task can
 * say why. Any thread may call these. None of them claims the viewer.
 */
#ifndef ADAPTERS_JAVA_REASONS_H
#define ADAPTERS_JAVA_REASONS_H

#include <jvmti.h>

/* A platform thread has started, in a JDK of that version. */
void reasons_see_thread(JNIEnv *jni, jthread thread, int version);

/* For a hook: the common pool's parallelism is being returned to a caller. */
void reasons_see_parallelism(JNIEnv *jni, jint parallelism);

/* Sends the notes, for a JVM that is ending with no task made. */
void reasons_tell(void);

#endif
