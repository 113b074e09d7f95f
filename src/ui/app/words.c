#include "ui/app/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const number_faults[] = {
    [NUMBER_NOT_ONE] = "is not a number",
    [NUMBER_NEGATIVE] = "is negative",
    [NUMBER_FRACTION] = "is not a whole number",
    [NUMBER_AMBIGUOUS] = "is ambiguous: write thousands as 1,000 or 1000, and parts as 1.5k",
    [NUMBER_TOO_LARGE] = "is too large",
};

/* A number as it is read: digits, times ten to some power. */
typedef struct {
    const char *at;
    uint64_t digits;
    long power;
    bool too_large, ambiguous;
} Scan;

static bool is_digit(char character) {
    return isdigit((unsigned char)character);
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

static size_t scan_digits(Scan *scan) {
    const size_t count = strspn(scan->at, "0123456789");
    for (size_t i = 0; i < count; i++) {
        scan->too_large |= __builtin_mul_overflow(scan->digits, 10, &scan->digits) ||
                           __builtin_add_overflow(scan->digits, *scan->at - '0', &scan->digits);
        scan->at++;
    }
    return count;
}

/* Returns how many digits there were. The last comma must have three digits after it. */
static size_t scan_whole_part(Scan *scan) {
    size_t count = scan_digits(scan);
    size_t last_group = 3;
    while (count && *scan->at && strchr(",_' ", *scan->at) && is_digit(scan->at[1])) {
        const bool strict = *scan->at++ != '_';
        const size_t group = scan_digits(scan);
        scan->ambiguous |= strict && group != 2 && group != 3; /* pairs are Indian grouping */
        last_group = strict ? group : 3;
        count += group;
    }
    scan->ambiguous |= last_group != 3;
    return count;
}

/* An exponent or a suffix. */
static bool scan_scale(Scan *scan) {
    static const char suffixes[] = "kmgt";
    if (tolower((unsigned char)*scan->at) == 'e') {
        char *end = NULL;
        const long exponent = strtol(scan->at + 1, &end, 10);
        if (end == scan->at + 1)
            return false;
        scan->power += exponent > 100 ? 100 : exponent < -100 ? -100 : exponent;
        scan->at = end;
        return true;
    }
    const char *next = skip_spaces(scan->at);
    const char letter = (char)tolower((unsigned char)*next);
    const char *suffix = letter ? strchr(suffixes, letter == 'b' ? 'g' : letter) : NULL;
    if (suffix) {
        scan->power += 3 * (suffix - suffixes + 1);
        scan->at = next + 1;
    }
    return suffix;
}

/* The number times ten to a power, which must come out whole. */
static NumberReading read_scaled_number(const char *text, int power, uint64_t *number) {
    Scan scan = {.at = skip_spaces(text)};
    const bool negative = *scan.at == '-';
    scan.at += negative || *scan.at == '+';
    size_t count = scan_whole_part(&scan);
    size_t decimals = 0;
    if (*scan.at == '.') {
        scan.at++;
        count += decimals = scan_digits(&scan);
        scan.power = -(long)decimals;
    }
    const bool scaled = scan_scale(&scan) || power;
    scan.power += power;
    if (count && *scan.at == '.' && decimals == 3)
        return NUMBER_AMBIGUOUS;
    if (!count || *skip_spaces(scan.at))
        return NUMBER_NOT_ONE;
    if (scan.ambiguous || (decimals == 3 && !scaled))
        return NUMBER_AMBIGUOUS;
    if (negative && (scan.digits || scan.too_large))
        return NUMBER_NEGATIVE;

    for (; scan.power > 0; scan.power--)
        scan.too_large |= __builtin_mul_overflow(scan.digits, 10, &scan.digits);
    if (scan.too_large)
        return NUMBER_TOO_LARGE;
    for (; scan.power < 0; scan.power++, scan.digits /= 10) {
        if (scan.digits % 10)
            return NUMBER_FRACTION;
    }
    *number = scan.digits;
    return NUMBER_OK;
}

NumberReading read_whole_number(const char *text, uint64_t *number) {
    return read_scaled_number(text, 0, number);
}

int find_name(const char *name, NameOf name_of) {
    for (size_t i = 0; name_of(i); i++) {
        if (strcasecmp(name, name_of(i)) == 0)
            return (int)i;
    }
    return -1;
}

/* Whether `edits` insertions, deletions, changes or swaps turn one into the other. */
static bool is_within(const char *a, const char *b, int edits) {
    for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++)
        b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)edits;
    return edits > 0 && (is_within(a + 1, b, edits - 1) || is_within(a, b + 1, edits - 1) ||
                         is_within(a + 1, b + 1, edits - 1) ||
                         (a[0] == b[1] && a[1] == b[0] && is_within(a + 2, b + 2, edits - 1)));
}

const char *nearest_name(const char *name, NameOf name_of) {
    const size_t length = strlen(name);
    for (int edits = 1; edits <= (length > 4 ? 2 : 1); edits++) {
        for (size_t i = 0; name_of(i); i++) {
            const size_t shorter = length < strlen(name_of(i)) ? length : strlen(name_of(i));
            if (is_within(name, name_of(i), edits) ||
                (edits == 1 && shorter >= 3 && strncasecmp(name, name_of(i), shorter) == 0))
                return name_of(i);
        }
    }
    return NULL;
}

bool split_words(char *line, char **words, size_t room) {
    char *rest = NULL;
    for (size_t i = 0; i < room; i++) {
        words[i] = strtok_r(i ? NULL : line, " ", &rest);
        if (!words[i])
            return true;
    }
    return false;
}

Phrase list_names(NameOf name_of) {
    Phrase list = phrase("%s", name_of(0));
    for (size_t i = 1; name_of(i); i++)
        list = phrase("%s%s%s", list.text, name_of(i + 1) ? ", " : " or ", name_of(i));
    return list;
}

bool read_goal(const char *text, Clock clock, Goal *goal, Problem *problem) {
    static const struct {
        const char *name;
        GoalKind kind;
        Clock clock; /* CLOCK_COUNT for either */
        int power;
    } units[] = {
        {"%", GOAL_SHARE, CLOCK_COUNT, 4},       {"ticks", GOAL_TIME, CLOCK_PACED, 0},
        {"tick", GOAL_TIME, CLOCK_PACED, 0},     {"t", GOAL_TIME, CLOCK_PACED, 0},
        {"ns", GOAL_TIME, CLOCK_REAL, 0},        {"us", GOAL_TIME, CLOCK_REAL, 3},
        {"\xc2\xb5s", GOAL_TIME, CLOCK_REAL, 3}, {"ms", GOAL_TIME, CLOCK_REAL, 6},
        {"s", GOAL_TIME, CLOCK_REAL, 9},         {"", GOAL_EVENT, CLOCK_COUNT, 0},
    };
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    size_t unit = 0;
    for (size_t size; (size = strlen(units[unit].name)) > length ||
                      strncasecmp(text + length - size, units[unit].name, size) != 0;)
        unit++;
    if (units[unit].clock != CLOCK_COUNT && units[unit].clock != clock)
        return complain(problem, "this run's time is in %s",
                        clock == CLOCK_PACED ? "ticks, such as 900t" : "ns, us, ms or s");

    char *figure = checked(strndup(text, length - strlen(units[unit].name)));
    *goal = (Goal){units[unit].kind};
    const NumberReading reading = read_scaled_number(figure, units[unit].power, &goal->value);
    free(figure);
    if (reading != NUMBER_OK)
        return complain(problem, "'%.60s' %s; try 1200, 40%% or %s", text, number_faults[reading],
                        clock == CLOCK_PACED ? "900t" : "3ms");
    return goal->kind != GOAL_SHARE || goal->value <= WHOLE_SHARE ||
           complain(problem, "'%.60s' is over 100%%", text);
}

/* ---- Steering ---- */

Phrase next_part(const char **rest, const char *separator) {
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
