#ifndef UI_VIEWS_VIEW_H
#define UI_VIEWS_VIEW_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { VIEW_DEQUES, VIEW_TIMELINE, VIEW_TREE, VIEW_STEALS, VIEW_REPORT, VIEW_COUNT } ViewId;

#endif
