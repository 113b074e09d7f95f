/* A lesson as text, with the frames that its pages show. */
#include "lessons/course.h"

#include <stdlib.h>

enum { COLUMNS = 80, ROWS = 24 };

Scene slide_scene(Bookmark *bookmark, const Cursor *cursor) {
    const Slide *slide = &bookmark->slides->items[bookmark->page];
    Scene scene = scene_at(cursor);
    scene.commentary = commentary_for(bookmark);
    scene.settings.view = slide->page->view;
    scene.settings.code = slide->page->code;
    scene.selection.worker = slide->handed_over;
    return scene;
}

void print_lessons(FILE *out) {
    for (size_t i = 0; lessons[i]; i++)
        fprintf(out, "%-11s%s\n", lessons[i]->name, lessons[i]->summary);
}

static bool shows_anew(const Slide *slide) {
    return slide->tape != slide[-1].tape || slide->position != slide[-1].position ||
           slide->page->point.at || slide->page->view != slide[-1].page->view ||
           slide->page->code != slide[-1].page->code;
}

/* Without the keys, blank rows, or a view that the page before has just shown. */
static void print_slide(const Slides *slides, unsigned page, bool ascii, FILE *out) {
    const Slide *slide = &slides->items[page];
    Cursor *cursor = cursor_new(slide->tape);
    cursor_seek(cursor, slide->position);
    Bookmark bookmark = {slides, page};
    const Scene scene = slide_scene(&bookmark, cursor);
    Canvas canvas = {0};
    const Pane screen = canvas_reset(&canvas, COLUMNS, ROWS);
    draw_screen(screen, &scene);
    for (int y = !page || shows_anew(slide) ? 0 : ROWS - 1 - panel_height(screen, &scene);
         y < ROWS - 1; y++) {
        char *row = canvas_row(&canvas, y, ascii);
        if (*row)
            fprintf(out, "%s\n", row);
        free(row);
    }
    fputc('\n', out);
    canvas_free(&canvas);
    cursor_free(cursor);
}

void print_handout(const Slides *slides, bool ascii, FILE *out) {
    fprintf(out, "%s: %s\n\n", slides->lesson->name, slides->lesson->summary);
    for (unsigned page = 0; page < slides->count; page++) {
        const Slide *slide = &slides->items[page];
        if (page && slide[-1].page->right)
            fprintf(out, "The answer is %d.\n\n", slide[-1].page->right);
        print_slide(slides, page, ascii, out);
    }
}
