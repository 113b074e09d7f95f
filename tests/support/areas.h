/* Each adds the tests of one file. */
#ifndef SUPPORT_AREAS_H
#define SUPPORT_AREAS_H

#include "support/suite.h"

void deque_tests(TCase *tests);
void forkjoin_tests(TCase *tests);
void failure_tests(TCase *tests);
void jobs_tests(TCase *tests);
void pitfalls_tests(TCase *tests);
void waiting_tests(TCase *tests);
void memory_tests(TCase *tests);
void process_tests(TCase *tests);

void ring_tests(TCase *tests);
void merge_tests(TCase *tests);
void chunk_tests(TCase *tests);
void fold_tests(TCase *tests);
void cursor_tests(TCase *tests);
void recording_tests(TCase *tests);
void span_tests(TCase *tests);
void runs_tests(TCase *tests);
void format_tests(TCase *tests);
void screen_tests(TCase *tests);
void playback_tests(TCase *tests);
void words_tests(TCase *tests);
void steering_tests(TCase *tests);
void lessons_tests(TCase *tests);
void keys_tests(TCase *tests);

#endif
