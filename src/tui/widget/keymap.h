/* Key tables. The same rows turn keys into actions and make the help page. */
#pragma once

#include <stddef.h>

#include "tui/term/input.h"
#include "tui/widget/document.h"

/* What every screen understands. A screen numbers its own actions from ACTION_OWN. */
enum action {
    ACTION_NONE,
    ACTION_QUIT,
    ACTION_HELP,
    ACTION_REDRAW,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_OPEN,
    ACTION_BACK,
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_FILTER,
    ACTION_SORT_PREVIOUS,
    ACTION_SORT_NEXT,
    ACTION_OWN
};

struct binding {
    int action;
    int keys[3];      /* characters, or enum input_key */
    const char *help; /* NULL shares the line of the row above, as its opposite */
};

struct keymap {
    const char *title;
    const struct binding *bindings;
    size_t count;
};

extern const struct keymap KEYMAP_COMMON;

/* ACTION_NONE if the key is not bound. */
int keymap_action(const struct keymap *keymap, int key);

/* Adds a section to a help page. */
void keymap_describe(const struct keymap *keymap, struct document *help);
