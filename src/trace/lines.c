#include "trace/lines.h"

enum { ESCAPE = 27 };

static void scan(Lines *lines, UnfinishedLine *open, char byte) {
    const Scanning was = open->scanning;
    open->scanning =
        byte == ESCAPE ? AFTER_ESCAPE
        : byte == '\r' ? AFTER_RETURN
        : (was == AFTER_ESCAPE && byte == '[') || (was == IN_SEQUENCE && byte >= ' ' && byte < '@')
            ? IN_SEQUENCE
            : IN_TEXT;
    if (byte == '\n')
        lines->finished[lines->count++ % OUTPUT_LINES] = open->line;
    else if (open->scanning != IN_TEXT || was == AFTER_ESCAPE || was == IN_SEQUENCE)
        return;
    if (byte == '\n' || was == AFTER_RETURN)
        open->size = 0;
    if (byte != '\n' && open->size + 1 < OUTPUT_LINE_SIZE)
        open->line.text[open->size++] = (char)(byte == '\t' || !byte ? ' ' : byte);
    open->line.text[open->size] = '\0';
}

void lines_add(Lines *lines, bool is_error, const char *bytes, size_t size) {
    UnfinishedLine *open = &lines->unfinished[is_error];
    open->line.is_error = is_error;
    for (size_t i = 0; i < size; i++)
        scan(lines, open, bytes[i]);
}

int lines_tail(const Lines *lines, OutputLine *copies, int most) {
    const OutputLine *all[OUTPUT_LINES + OUTPUT_STREAMS];
    int count = 0;
    for (uint64_t i = lines->count > OUTPUT_LINES ? lines->count - OUTPUT_LINES : 0;
         i < lines->count; i++)
        all[count++] = &lines->finished[i % OUTPUT_LINES];
    for (int i = 0; i < OUTPUT_STREAMS; i++) {
        if (lines->unfinished[i].size)
            all[count++] = &lines->unfinished[i].line;
    }
    const int taken = count < most ? count : most;
    for (int i = 0; i < taken; i++)
        copies[i] = *all[count - taken + i];
    return taken;
}
