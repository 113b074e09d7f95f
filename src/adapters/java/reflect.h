/*
 * Looks at a JVM's classes, objects and stacks, without running any of the program's code.
 *
 * So it reads fields and calls no methods. It also knows classes only by their names, as in
 * "java/lang/Thread", since FindClass would run a class loader and the class's initialiser.
 */
#pragma once

#include "probe/channel.h"

#include <jvmti.h>
#include <string.h>

/* The agent sets this as it is loaded, before anything else here is used. */
typedef struct {
    jvmtiEnv *ti; /* its tool interface */
    int version;
    char runtime[RUNTIME_SIZE];
} Jvm;

extern Jvm jvm;

/* In UTF-8. It is empty if the JVM would not say. */
typedef struct {
    char text[TEXT_SIZE];
} Name;

static inline bool name_is(const Name *name, const char *text) {
    return strcmp(name->text, text) == 0;
}

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

Name reflect_class_name(jclass class);

/* The name of the object's class. The object may be NULL. */
Name reflect_type_name(JNIEnv *jni, jobject object);

/* The class of that name among `class` and its superclasses, or NULL. */
jclass reflect_ancestor(JNIEnv *jni, jclass class, const char *name);

/* A field that `class_name` declares. NULL unless `object` is of that class, and has the field. */
jobject reflect_field(JNIEnv *jni, jobject object, const char *class_name, const char *name,
                      const char *type);

/* Appends a Java string. */
void reflect_append(JNIEnv *jni, Name *name, jstring string);

/* For a hook: a method on this thread's stack, as "java/util/Arrays.parallelSort". At height 0 is
 * the caller of the wrapped method, and at 1 is the caller of that. */
Name reflect_caller(JNIEnv *jni, jint height);
