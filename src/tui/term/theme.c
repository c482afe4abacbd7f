#include "tui/term/theme.h"

enum {
    OWN = -1, /* the terminal's own colour */
    GREY = 244,
    AMBER = 172, /* these mid-tones read on white as on black, which yellow and blue don't */
    AZURE = 33,
    TEAL = 31,
    INK = 16,
    PAPER = 231,
};

static const struct look {
    short rich[2]; /* text and background, of 256 */
    short basic[2];
    attr_t attributes;
    attr_t colorless; /* added when the text gets no colour */
} LOOKS[STYLE_COUNT] = {
    [STYLE_PLAIN] = {{OWN, OWN}, {OWN, OWN}, A_NORMAL, A_NORMAL},
    [STYLE_DIM] = {{GREY, OWN}, {OWN, OWN}, A_NORMAL, A_DIM},
    [STYLE_STRONG] = {{OWN, OWN}, {OWN, OWN}, A_BOLD, A_NORMAL},
    [STYLE_TITLE] = {{AZURE, OWN}, {OWN, OWN}, A_BOLD, A_NORMAL},
    [STYLE_KEY] = {{AZURE, OWN}, {COLOR_CYAN, OWN}, A_NORMAL, A_BOLD},
    [STYLE_CALM] = {{TEAL, OWN}, {COLOR_GREEN, OWN}, A_NORMAL, A_NORMAL},
    [STYLE_GOOD] = {{COLOR_GREEN, OWN}, {COLOR_GREEN, OWN}, A_NORMAL, A_NORMAL},
    [STYLE_WARN] = {{AMBER, OWN}, {COLOR_MAGENTA, OWN}, A_NORMAL, A_BOLD},
    [STYLE_BAD] = {{COLOR_RED, OWN}, {COLOR_RED, OWN}, A_BOLD, A_NORMAL},
    [STYLE_BLUE] = {{AZURE, OWN}, {COLOR_BLUE, OWN}, A_NORMAL, A_NORMAL},
    [STYLE_CYAN] = {{COLOR_CYAN, OWN}, {COLOR_CYAN, OWN}, A_NORMAL, A_NORMAL},
    [STYLE_MAGENTA] = {{COLOR_MAGENTA, OWN}, {COLOR_MAGENTA, OWN}, A_NORMAL, A_NORMAL},
    [STYLE_SELECTED] = {{PAPER, 25}, {COLOR_BLACK, COLOR_CYAN}, A_NORMAL, A_REVERSE},
    [STYLE_BADGE] = {{PAPER, 240}, {OWN, OWN}, A_BOLD, A_REVERSE},
    [STYLE_BADGE_GOOD] = {{PAPER, 28}, {COLOR_BLACK, COLOR_GREEN}, A_NORMAL, A_REVERSE},
    [STYLE_BADGE_WARN] = {{INK, 214}, {COLOR_BLACK, COLOR_YELLOW}, A_NORMAL, A_REVERSE},
    [STYLE_BADGE_BAD] = {{PAPER, 160}, {COLOR_WHITE, COLOR_RED}, A_BOLD, A_REVERSE},
};

struct theme theme_load(bool color)
{
    struct theme theme = {0};
    color = color && has_colors() && start_color() == OK && use_default_colors() == OK;
    for (int style = 0; style < STYLE_COUNT; style++) {
        const struct look *const look = &LOOKS[style];
        const short *const colors = COLORS == 256 ? look->rich : look->basic;
        const bool colored =
            color && colors[0] != OWN && init_pair((short)style, colors[0], colors[1]) == OK;
        theme.looks[style].attributes = look->attributes | (colored ? A_NORMAL : look->colorless);
        theme.looks[style].pair = (short)(colored ? style : 0);
    }
    return theme;
}
