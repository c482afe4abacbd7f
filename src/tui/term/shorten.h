/* Rewrites what ncurses sends so that it does the same in fewer bytes. */
#pragma once

#include "base/buffer.h"

/*
 * A NUL follows the frame's `length` bytes. `width` is the screen's, or 0 if the terminal has no
 * "ESC [ column G".
 */
void shorten_frame(struct buffer *out, const char *frame, size_t length, int width);
