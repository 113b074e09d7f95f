#include "lessons/lesson.h"

const Lesson *const lessons[] = {&forkjoin_lesson,
                                 &steal_lesson,
                                 &join_lesson,
                                 &race_lesson,
                                 &threshold_lesson,
                                 &uneven_lesson,
                                 &deadlock_lesson,
                                 &order_lesson,
                                 &span_lesson,
                                 &failure_lesson,
                                 NULL};

const char *lesson_name(size_t index) {
    return lessons[index] ? lessons[index]->name : NULL;
}
