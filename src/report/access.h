/* A step inside a deque, in words. */
#ifndef REPORT_ACCESS_H
#define REPORT_ACCESS_H

#include "report/format.h"

/* What its worker did: "loaded tail: 0". */
Phrase access_text(const Event *event);
const char *access_meaning(const Event *event);

#endif
