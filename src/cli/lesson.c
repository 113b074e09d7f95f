/* `wsviz lesson`. */
#include "cli/commands.h"
#include "lessons/course.h"
#include "ui/terminal/terminal.h"

ExitStatus command_lesson(const Launcher *launcher, const Request *request) {
    Problem problem;
    if (can_show(request)) {
        const bool shown = course_show(request->lesson, launcher, &problem);
        terminal_close();
        die_of_interruption();
        return shown ? EXIT_OK : fail(EXIT_FAILED, &problem);
    }
    if (request->lesson < 0) {
        print_lessons(stdout);
        return EXIT_OK;
    }
    Slides *slides = slides_make(lessons[request->lesson], launcher, &problem);
    if (!slides)
        return fail(EXIT_FAILED, &problem);
    print_handout(slides, is_ascii_only(), stdout);
    slides_free(slides);
    return EXIT_OK;
}
