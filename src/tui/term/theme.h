/* How each style looks with 256 colours, with 8 and with none. Only display.c needs this. */
#pragma once

#include <curses.h>

#include "tui/widget/style.h"

struct theme {
    struct {
        attr_t attributes;
        short pair;
    } looks[STYLE_COUNT];
};

/* For the current ncurses screen. */
struct theme theme_load(bool color);
