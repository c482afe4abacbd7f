/*
 * Turns grids into the fewest bytes that bring a terminal up to date. ncurses works them out, but
 * writes them to memory: left to itself it would block on a frozen link.
 */
#pragma once

#include "base/buffer.h"
#include "tui/term/tty.h"
#include "tui/widget/canvas.h"

struct display;

/* For $TERM, or a common terminal if that is unknown. It heeds NO_COLOR and the locale. */
struct display *display_open(bool ascii, bool color, struct error *error);
void display_close(struct display *display);

const struct tty_sequences *display_sequences(const struct display *display);

/* A blank frame to draw on; then the bytes that show it, which are none if nothing changed. */
struct canvas display_begin(struct display *display, struct tty_size size);
void display_end(struct display *display, bool bell, struct buffer *out);

/* Call it when the terminal's contents may be wrong: the next frame is sent whole. */
void display_forget(struct display *display);
