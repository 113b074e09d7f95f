#include "support/suite.h"

#include <stdlib.h>

static int soak_factor(void) {
    const char *factor = getenv("WSVIZ_SEEDS");
    return factor ? (int)strtol(factor, NULL, 10) : 1;
}

int seeds(int usual) {
    return usual * soak_factor();
}

int run_areas(const Area *areas, size_t count) {
    const double deadline = 180; /* seconds: only a hang comes near it */
    SRunner *runner = srunner_create(NULL);
    for (size_t i = 0; i < count; i++) {
        Suite *suite = suite_create(areas[i].name);
        TCase *tests = tcase_create(areas[i].name);
        tcase_set_timeout(tests, deadline);
        areas[i].add(tests);
        suite_add_tcase(suite, tests);
        srunner_add_suite(runner, suite);
    }
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
