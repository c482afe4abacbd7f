/* What a piece of the screen means. The theme decides how each looks on a given terminal. */
#pragma once

#include <stdbool.h>

enum style {
    STYLE_PLAIN,
    STYLE_DIM,    /* frames, units, what is stale */
    STYLE_STRONG, /* the words to read first */
    STYLE_TITLE,
    STYLE_KEY,
    STYLE_CALM, /* a level that raises no alert */
    STYLE_GOOD,
    STYLE_WARN,
    STYLE_BAD,
    STYLE_BLUE, /* these three only tell series apart */
    STYLE_CYAN,
    STYLE_MAGENTA,
    STYLE_SELECTED, /* this and the rest have a background */
    STYLE_BADGE,
    STYLE_BADGE_GOOD,
    STYLE_BADGE_WARN,
    STYLE_BADGE_BAD,
    STYLE_COUNT
};

static inline bool style_has_background(enum style style)
{
    return style >= STYLE_SELECTED;
}
