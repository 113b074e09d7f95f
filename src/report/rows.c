#include "report/rows.h"

#include "base/problem.h"

#include <math.h>
#include <string.h>

static Row *add(Rows *rows, const char *key, ValueType type, Phrase shown) {
    Row *row = &rows->items[rows->count++];
    *row = (Row){.key = key, .type = type, .shown = shown};
    return row;
}

Row *rows_add_words(Rows *rows, const char *key, const char *words) {
    Row *row = add(rows, key, VALUE_WORDS, printable(words));
    row->words = row->shown;
    return row;
}

Row *rows_add_number(Rows *rows, const char *key, uint64_t number) {
    Row *row = add(rows, key, VALUE_NUMBER, with_commas(number));
    row->number = number;
    return row;
}

Row *rows_add_real(Rows *rows, const char *key, double real) {
    Row *row = add(rows, key, VALUE_REAL, phrase("%.2f", real));
    row->real = round(100 * real) / 100;
    return row;
}

Row *rows_add_null(Rows *rows, const char *key) {
    return add(rows, key, VALUE_NULL, phrase("-"));
}

const Row *rows_find(const Rows *rows, const char *key) {
    for (const Row *row = rows->items; row < rows->items + rows->count; row++) {
        if (strcmp(row->key, key) == 0)
            return row;
    }
    return NULL;
}

Phrase row_heading(const Row *row) {
    Phrase heading = phrase("%s", row->key);
    for (char *gap = heading.text; (gap = strchr(gap, '_'));)
        *gap = ' ';
    return heading;
}

json_t *rows_json(const Rows *rows) {
    json_t *object = checked(json_object());
    for (const Row *row = rows->items; row < rows->items + rows->count; row++) {
        json_t *value = row->type == VALUE_WORDS    ? json_string(row->words.text)
                        : row->type == VALUE_NUMBER ? json_integer((json_int_t)row->number)
                        : row->type == VALUE_REAL   ? json_real(row->real)
                                                    : json_null();
        json_object_set_new(object, row->key, checked(value));
    }
    return object;
}

void print_json(json_t *value, FILE *out) {
    json_dumpf(checked(value), out,
               JSON_INDENT(2) | JSON_REAL_PRECISION(15) |
                   (is_ascii_only() ? JSON_ENSURE_ASCII : 0));
    fputc('\n', out);
    json_decref(value);
}

Table table_of(const void *source, unsigned lines, void (*read)(const void *, unsigned, Rows *)) {
    Table table = {source, lines, read};
    Rows rows;
    for (unsigned line = 0; line < lines; line++) {
        rows.count = 0;
        read(source, line, &rows);
        for (unsigned i = 0; i < rows.count; i++) {
            const size_t key = strlen(rows.items[i].key);
            const size_t shown = strlen(rows.items[i].shown.text);
            const int width = (int)(key > shown ? key : shown);
            table.widths[i] = table.widths[i] > width ? table.widths[i] : width;
        }
    }
    return table;
}

Phrase table_line(const Table *table, unsigned line) {
    Rows rows;
    rows.count = 0;
    table->read(table->source, line ? line - 1 : 0, &rows);
    Phrase text = {""};
    for (unsigned i = 0; i < rows.count; i++) {
        const Row *row = &rows.items[i];
        text = phrase("%s%s%*s", text.text, i ? "  " : "",
                      i && row->type != VALUE_WORDS ? table->widths[i] : -table->widths[i],
                      line ? row->shown.text : row_heading(row).text);
    }
    for (size_t end = strlen(text.text); end && text.text[end - 1] == ' ';)
        text.text[--end] = '\0';
    return text;
}
