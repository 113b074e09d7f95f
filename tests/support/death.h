/* For what ends the process, or cripples it. */
#ifndef SUPPORT_DEATH_H
#define SUPPORT_DEATH_H

#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__has_feature)
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif

#if HAS_FEATURE(thread_sanitizer) || defined(__SANITIZE_THREAD__)
enum { THREAD_SANITIZER = 1, SANITIZED = 1 };
#elif HAS_FEATURE(address_sanitizer) || defined(__SANITIZE_ADDRESS__)
enum { THREAD_SANITIZER = 0, SANITIZED = 1 };
#else
enum { THREAD_SANITIZER = 0, SANITIZED = 0 };
#endif

/* qemu-user accepts a limit on memory and ignores it. */
static inline bool is_emulated(void) {
    struct rlimit before, after;
    getrlimit(RLIMIT_AS, &before);
    setrlimit(RLIMIT_AS, &(struct rlimit){before.rlim_cur / 2, before.rlim_max});
    getrlimit(RLIMIT_AS, &after);
    setrlimit(RLIMIT_AS, &before);
    return after.rlim_cur == before.rlim_cur;
}

/* Runs `body` in a child, which must write `words` to standard error. Returns its wait status. */
static inline int status_with_words(void (*body)(int), int argument, const char *words) {
    FILE *log = tmpfile();
    if (!log)
        abort();
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(log), STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        body(argument);
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    waitpid(child, &status, 0);
    char text[2000] = "";
    rewind(log);
    text[fread(text, 1, sizeof text - 1, log)] = '\0';
    fclose(log);
    ASSERT_HAS(text, words);
    return status;
}

#endif
