#include "tui/widget/glyph.h"

#include <uchar.h>
#include <wchar.h>

static const char32_t DRAWN[] = U"▁▂▃▄▅▆▇█▏▎▍▌▋▊▉░▒▓■─━╌┄│┃┊┌┐└┘╭╮╰╯├┤┬┴┼…·•●○◆×±µ›‹▸▾▲▼▶◀←→↑↓≤≥";
static const char STAND_IN[] = "_.,-=+*#||||###.:*#-=--||:+++++++++++++~.**o*x~u><>v^v><<>^v<>";

_Static_assert(sizeof DRAWN / sizeof DRAWN[0] == sizeof STAND_IN, "a stand-in for each glyph");

/* Known to be one column wide, whatever locale is loaded. */
static bool is_drawing(uint32_t character)
{
    return (character >= U'─' && character <= U'◯') || glyph_is_dots(character);
}

static char stand_in_for(uint32_t character)
{
    for (size_t i = 0; DRAWN[i]; i++) {
        if (DRAWN[i] == character)
            return STAND_IN[i];
    }
    return '\0';
}

uint32_t glyph_for(uint32_t character, bool ascii)
{
    if (character < 0x80)
        return character < ' ' || character == 0x7f ? '?' : character;
    if (!ascii && (is_drawing(character) || wcwidth((wchar_t)character) >= 0))
        return character;
    const char stand_in = stand_in_for(character);
    if (stand_in)
        return ascii ? (uint32_t)stand_in : character;
    return glyph_is_dots(character) ? ':' : is_drawing(character) ? '*' : '?';
}

int glyph_width(uint32_t glyph)
{
    if (glyph < 0x80 || is_drawing(glyph))
        return 1;
    const int width = wcwidth((wchar_t)glyph);
    return width < 0 ? 1 : width;
}
