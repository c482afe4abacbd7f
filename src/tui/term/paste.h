/*
 * Keeps pasted text from acting as keys. A terminal marks where a paste begins and ends, once it
 * has been asked to. Text that comes unmarked, as from tmux's paste-buffer, is known by its speed.
 */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

#define PASTE_MARKS_ON "\033[?2004h"
#define PASTE_MARKS_OFF "\033[?2004l"

/* A zeroed one is outside any paste. */
struct paste_state {
    enum {
        PASTE_NONE,
        PASTE_MARKED,
        PASTE_UNMARKED
    } kind;
    int64_t last_input;
};

/* Call it with all the bytes that have arrived, before they are decoded. */
void paste_notice(struct paste_state *paste, const struct buffer *arrived, int64_t now);

/* The key as a screen should get it: as it is, with INPUT_PASTED added, or as INPUT_NONE. */
int paste_mark_key(struct paste_state *paste, int key);
