/* A whole tape for other programs, streamed. Each is false if the recording is damaged. */
#ifndef REPORT_EXPORT_H
#define REPORT_EXPORT_H

#include "model/cursor.h"

#include <stdio.h>

bool export_csv(Tape *tape, FILE *out);

/* The Trace Event Format, in JSON, which Perfetto opens. */
bool export_perfetto(Tape *tape, FILE *out);

#endif
