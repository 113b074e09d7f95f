/* A whole screen as text. */
#ifndef SUPPORT_PICTURE_H
#define SUPPORT_PICTURE_H

#include "support/suite.h"
#include "ui/views/scene.h"

#include <stdlib.h>

/* It frees the canvas, and the caller frees the text. */
static inline char *picture_of(Canvas *canvas, bool ascii) {
    Bytes text = {0};
    for (int y = 0; y < canvas->height; y++) {
        char *row = canvas_row(canvas, y, ascii);
        REQUIRE(text_width(row) <= canvas->width && !strchr(row, '\x1b'));
        bytes_add(&text, row, strlen(row));
        bytes_add(&text, "\n", 1);
        free(row);
    }
    bytes_add(&text, "", 1);
    canvas_free(canvas);
    return (char *)text.data;
}

static inline char *picture(const Scene *scene, int width, int height, bool ascii) {
    Canvas canvas = {0};
    draw_screen(canvas_reset(&canvas, width, height), scene);
    return picture_of(&canvas, ascii);
}

#endif
