#include "ui/theme.h"

#include "trace/problem.h"

enum { DEFAULT = -1, RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

/* All are of middling brightness, so one palette serves dark and light backgrounds. */
static const struct {
    short of_256, of_8, pale;
} palette[COLOUR_COUNT] = {
    [COLOUR_PLAIN] = {DEFAULT, DEFAULT},
    [COLOUR_MUTED] = {244, DEFAULT},
    [COLOUR_BORDER] = {60, DEFAULT},
    [COLOUR_KEY] = {32, CYAN},
    [COLOUR_GOOD] = {35, GREEN},
    [COLOUR_STEAL] = {203, RED},
    [COLOUR_WARN] = {172, YELLOW},
    [COLOUR_ORIGINAL] = {68, BLUE, 111},
    [COLOUR_LINEAGE + 0] = {172, YELLOW, 215},
    [COLOUR_LINEAGE + 1] = {71, GREEN, 114},
    [COLOUR_LINEAGE + 2] = {134, MAGENTA, 177},
    [COLOUR_LINEAGE + 3] = {37, CYAN, 80},
    [COLOUR_LINEAGE + 4] = {168, RED, 211},
    [COLOUR_LINEAGE + 5] = {142, GREEN, 185},
};

static const struct {
    const wchar_t *glyphs;
    char ascii;
} stand_ins[] = {
    {L"╭╮╰╯├┤┴┗┛", '+'}, {L"─┄╌", '-'},  {L"━", '='}, {L"│┃", '|'}, {L"█▉▊▋▌▇", '#'}, {L"▍▎▏", ' '},
    {L"▁", '_'},         {L"▂▃·…", '.'}, {L"▄", ':'}, {L"▅▆", '|'}, {L"▲↑", '^'},     {L"▼↓", 'v'},
    {L"▶→", '>'},        {L"◀←", '<'},   {L"●", 'O'}, {L"×", 'x'},  {L"└", '`'},
};

Colour lineage_colour(uint32_t lineage) {
    return lineage ? (Colour)(COLOUR_LINEAGE + (lineage - 1) % LINEAGE_COLOURS) : COLOUR_ORIGINAL;
}

short theme_colour(Colour colour, bool pale, int colours) {
    if (colours >= 256 && pale && palette[colour].pale)
        return palette[colour].pale;
    if (colours >= 256)
        return palette[colour].of_256;
    return palette[colour].of_8;
}

wchar_t theme_ascii(wchar_t character) {
    if (character < 0x80)
        return character;
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++) {
        if (wcschr(stand_ins[i].glyphs, character))
            return stand_ins[i].ascii;
    }
    return '?';
}
