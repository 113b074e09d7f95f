/*
 * Wraps methods of a Java class. Each keeps its code under a new name, and under its own name
 * comes:
 *
 *     long token = before(task, task.getClass(), task.wsviz$id, task.status, owner);
 *     task.wsviz$id = token;                        // if it `stores`
 *     result = original(arguments);
 *     after(task, token, task.status, result);      // if there is an `after`
 *     return result;
 *
 * The `result` that a hook gets is 0 unless the method returns an int or a boolean.
 *
 * With no branches, it needs no stack map. The hooks are static native methods of ForkJoinTask.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define TASK_CLASS "java/util/concurrent/ForkJoinTask"
#define ID_FIELD "wsviz$id"

/* Which object is the `task`. */
typedef enum {
    SUBJECT_THIS,
    SUBJECT_ARGUMENT, /* the first, and `owner` is this queue's; otherwise it is null */
    SUBJECT_RESULT,   /* it may be null, so there is no `before`, and the token and status are 0 */
    SUBJECT_NONE,
} Subject;

/* It applies to every method of that name that has such a subject. Either hook may be NULL. */
typedef struct {
    const char *class_name, *method;
    const char *before, *after;
    Subject subject;
    bool stores, required;
} Wrap;

typedef struct {
    unsigned char *bytes;
    size_t size;
} ClassFile;

/* Applies the wraps that name this class, up to one with no name. ForkJoinTask also gets the field
 * and all the hooks. Returns what the class lacks, or NULL; the caller then frees `wrapped`. */
const char *classfile_wrap(const char *name, ClassFile original, const Wrap *wraps,
                           ClassFile *wrapped);
