/* A run's steering as text: "12:W1,15:W2:W0,20:in,31:out". */
#ifndef UI_APP_CHOICES_H
#define UI_APP_CHOICES_H

#include "model/steering.h"

/* Reads one choice without its event: "W1", "W2:W0", "in" or "out". */
bool read_move(const char *text, Choice *choice);
bool read_steering(const char *text, unsigned workers, Steering *steering, Problem *problem);

#endif
