/* One line of typed text. A zeroed one is closed. */
#pragma once

#include "tui/widget/canvas.h"

struct prompt {
    const char *question; /* NULL while closed */
    char text[512];
};

enum prompt_reply {
    PROMPT_EDITED,
    PROMPT_ACCEPTED, /* this and the next close it; the text stays */
    PROMPT_CANCELLED,
};

void prompt_open(struct prompt *prompt, const char *question, const char *text);
enum prompt_reply prompt_press(struct prompt *prompt, int key);
void prompt_draw(const struct prompt *prompt, struct canvas canvas);
