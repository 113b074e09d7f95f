#include "ui/terminal/theme.h"

#include "base/problem.h"

enum { DEFAULT = -1, BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

/* Of the 256 colours, 216 are a cube of red, green and blue that starts at black. Greys follow. */
enum { FIRST_OF_CUBE = 16, CUBE_SIDE = 6, FIRST_GREY = 232 };

/* A terminal with this many, such as xterm-direct, reads a colour's number as 0xRRGGBB. */
enum { DIRECT_COLOURS = 1 << 24, DIRECT_GREY = 0x010101 };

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

static int direct_colour(int of_256) {
    static const int levels[CUBE_SIDE] = {0, 95, 135, 175, 215, 255};
    if (of_256 >= FIRST_GREY)
        return (8 + 10 * (of_256 - FIRST_GREY)) * DIRECT_GREY;
    const int place = of_256 - FIRST_OF_CUBE;
    return levels[place / CUBE_SIDE / CUBE_SIDE] << 16 |
           levels[place / CUBE_SIDE % CUBE_SIDE] << 8 | levels[place % CUBE_SIDE];
}

int theme_colour(Colour colour, bool pale, int colours) {
    if (colours < 256)
        return palette[colour].of_8;
    const int of_256 = pale && palette[colour].pale ? palette[colour].pale : palette[colour].of_256;
    return colours >= DIRECT_COLOURS && of_256 != DEFAULT ? direct_colour(of_256) : of_256;
}

/* Even with direct colour, 0 is the user's own "black", which may be a grey. */
int theme_black(int colours) {
    return colours >= DIRECT_COLOURS ? DIRECT_GREY : colours >= 256 ? FIRST_OF_CUBE : BLACK;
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
