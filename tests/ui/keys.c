/* The table of keys, against itself and against the manual. */
#include "ui/terminal/keys.h"
#include "report/format.h"
#include "support/areas.h"

#include <curses.h>
#include <stdlib.h>

static const struct {
    const char *word;
    int code;
} named[] = {{"space", ' '},          {"Right", KEY_RIGHT}, {"Left", KEY_LEFT}, {"Up", KEY_UP},
             {"Down", KEY_DOWN},      {"Home", KEY_HOME},   {"End", KEY_END},   {"Tab", '\t'},
             {"Shift-Tab", KEY_BTAB}, {"Enter", '\n'},      {"Esc", 27},        {"F1", KEY_F(1)},
             {"PgDn", KEY_NPAGE},     {"PgUp", KEY_PPAGE},  {"\\-", '-'}};

static int code_of(const char *word) {
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (strcmp(word, named[i].word) == 0)
            return named[i].code;
    }
    return word[1] ? 0 : word[0];
}

/* In the section KEYS, the line after each .TP has keys, with quoted words between them. */
static void read_documented(bool *actions) {
    FILE *manual = fopen(phrase("%s/man/wsviz.1", getenv("SOURCE")).text, "r");
    ck_assert_ptr_nonnull(manual);
    bool in_keys = false;
    bool is_heading = false;
    for (char line[512]; fgets(line, sizeof line, manual);
         is_heading = strcmp(line, ".TP\n") == 0) {
        in_keys = strncmp(line, ".SH", 3) == 0 ? strcmp(line, ".SH KEYS\n") == 0 : in_keys;
        bool quoted = false;
        for (char *at = line; *at; at++) {
            quoted ^= *at == '"';
            *at = (char)(quoted || *at == '"' ? ' ' : *at);
        }
        char *rest = NULL;
        for (const char *word = in_keys && is_heading ? strtok_r(line + strlen(".BR"), " \n", &rest)
                                                      : NULL;
             word; word = strtok_r(NULL, " \n", &rest)) {
            const Action action = key_action(&dashboard_keys, code_of(word));
            ck_assert_msg(action != ACTION_NONE, "the manual has the key %s", word);
            actions[action] = true;
        }
    }
    fclose(manual);
}

START_TEST(the_manual_has_every_key_and_no_other) {
    bool documented[ACTION_QUIT + 1] = {[ACTION_NONE] = true};
    read_documented(documented);
    for (const KeyLine *line = dashboard_keys.lines;
         line < dashboard_keys.lines + dashboard_keys.count; line++)
        ck_assert_msg(documented[line->bound[0].action] && documented[line->bound[1].action],
                      "the manual lacks %s", line->keys);
}
END_TEST

START_TEST(no_key_is_bound_twice) {
    const KeyMap *const maps[] = {&dashboard_keys,  &lesson_keys, &course_keys, &menu_keys,
                                  &comparison_keys, &race_keys,   &confirm_keys};
    const KeyMap *map = maps[_i];
    for (size_t i = 0; i < map->count * COUNT_OF(map->lines->bound); i++) {
        const KeyLine *line = &map->lines[i / 2];
        for (size_t k = 0; k < COUNT_OF(line->bound->codes) && line->bound[i % 2].codes[k]; k++)
            ck_assert_int_eq(key_action(map, line->bound[i % 2].codes[k]),
                             line->bound[i % 2].action);
    }
}
END_TEST

void keys_tests(TCase *tests) {
    tcase_add_test(tests, the_manual_has_every_key_and_no_other);
    tcase_add_loop_test(tests, no_key_is_bound_twice, 0, 7);
}
