/* What stepped.c calls around each shared access of the deque that this worker is in. */
#pragma once

#include <stdbool.h>

void steer_before(const void *place);
void steer_loaded(const void *place);
void steer_stored(const void *place);
bool steer_swapped(const void *place, bool won); /* returns `won` */
