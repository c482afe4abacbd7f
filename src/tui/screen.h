/* Anything that fills the terminal. app/screen_loop.h drives one; tests drive it in memory. */
#pragma once

#include "tui/widget/canvas.h"

struct frame {
    struct canvas canvas; /* blank */
    int64_t now;
    bool moving;     /* set it to be drawn again after the refresh delay */
    bool unfinished; /* set it to be drawn again at once */
    bool bell;       /* set it to ring */
};

enum screen_reply {
    SCREEN_STAY,
    SCREEN_REPAINT, /* as for Ctrl-L */
    SCREEN_QUIT,
};

struct screen_ops {
    /* Draws everything; only what changed is sent. */
    void (*draw)(void *self, struct frame *frame);
    /* Takes a character or an enum input_key. A frame is drawn after each. */
    enum screen_reply (*press)(void *self, int key);
};

struct screen {
    const struct screen_ops *ops;
    void *self;
};
