/* Every test file defines one function that adds its tests to a case; main.c lists them. */
#ifndef SUPPORT_SUITE_H
#define SUPPORT_SUITE_H

#include "base/problem.h"

#include <check.h>

/* As ck_assert, but it costs nothing when it holds, so it can stand in a hot loop. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg("%s", #condition);                                                        \
    } while (0)

#define ASSERT_HAS(text, part) ck_assert_msg(strstr(text, part), "'%s' lacks '%s'", text, part)

/* How many seeds a property test tries: `usual`, times the WSVIZ_SEEDS of a soak. */
int seeds(int usual);

/* Runs the tests, as CK_RUN_SUITE and the like select them. Returns an exit status. */
typedef struct {
    const char *name;
    void (*add)(TCase *tests);
} Area;

int run_areas(const Area *areas, size_t count);

/* For text inside a returned struct, which ck_assert_str_eq would read after it has gone. */
static inline void assert_text(const char *text, const char *wanted) {
    ck_assert_str_eq(text, wanted);
}

#endif
