#include "ui/app/choices.h"

#include "ui/app/words.h"

#include <string.h>
#include <strings.h>

/* Takes the text up to the next `separator`. */
static Phrase next_part(const char **rest, const char *separator) {
    *rest += strspn(*rest, " ");
    const size_t length = strcspn(*rest, separator);
    const Phrase part = phrase("%.*s", (int)length, *rest);
    *rest += length + ((*rest)[length] != '\0');
    return part;
}

static bool read_worker(const char **rest, int16_t *worker) {
    const Phrase part = next_part(rest, ":");
    uint64_t number = 0;
    const bool lettered = *part.text == 'W' || *part.text == 'w';
    if (read_whole_number(part.text + lettered, &number) != NUMBER_OK || number >= MAX_WORKERS)
        return false;
    *worker = (int16_t)number;
    return true;
}

bool read_move(const char *text, Choice *choice) {
    choice->kind = strcasecmp(text, "in") == 0    ? CHOICE_INSIDE
                   : strcasecmp(text, "out") == 0 ? CHOICE_OUTSIDE
                                                  : CHOICE_MOVE;
    choice->worker = 0;
    choice->victim = ANY_VICTIM;
    return choice->kind != CHOICE_MOVE ||
           (read_worker(&text, &choice->worker) &&
            (!*text || read_worker(&text, &choice->victim)) && !*text);
}

bool read_steering(const char *text, unsigned workers, Steering *steering, Problem *problem) {
    for (uint64_t last = 0; *text;) {
        const Phrase item = next_part(&text, ",");
        const char *move = item.text;
        Choice choice;
        if (read_whole_number(next_part(&move, ":").text, &choice.after) != NUMBER_OK ||
            !read_move(move, &choice))
            return complain(problem,
                            "--steer: '%.60s' is not like 12:W1, 15:W2:W0, 20:in or 31:out",
                            item.text);
        if (choice.worker >= (int)workers || choice.victim >= (int)workers)
            return complain(problem, "--steer: '%.60s' names a worker past the last, W%u",
                            item.text, workers - 1);
        if (choice.worker == choice.victim)
            return complain(problem, "--steer: in '%.60s', a worker would rob itself", item.text);
        if (choice.after < last)
            return complain(problem, "--steer: '%.60s' is out of order", item.text);
        if (!steering_branch(steering, choice, problem))
            return false;
        last = choice.after;
    }
    return true;
}
