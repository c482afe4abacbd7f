/*
 * The terminal device behind standard output: its modes, and reads and writes that never block.
 * There is one at a time, and it is put back as it was at exit and on a crash.
 */
#pragma once

#include <stddef.h>

#include "base/buffer.h"
#include "base/error.h"

struct tty;

struct tty_size {
    int width;
    int height;
};

/* What switches a terminal to the full screen, and back. */
struct tty_sequences {
    char enter[128];
    char leave[128];
};

struct tty *tty_open(struct error *error);
void tty_close(struct tty *tty);

/* Takes the screen and the keys; and gives them back, without waiting long on a frozen link. */
void tty_enter(struct tty *tty, const struct tty_sequences *sequences);
void tty_leave(struct tty *tty);

int tty_descriptor(const struct tty *tty);
struct tty_size tty_size(const struct tty *tty);

/* Appends whatever was typed. This and tty_flush() are false once the terminal has gone. */
bool tty_read(struct tty *tty, struct buffer *typed);

/* What is added here goes out with tty_flush(), as far as the link takes it. */
struct buffer *tty_output(struct tty *tty);
bool tty_flush(struct tty *tty);
