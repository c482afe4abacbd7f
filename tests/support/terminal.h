/*
 * Runs the real program in a pseudo-terminal, as a shell would, and reads its screen with libvterm.
 *
 *     struct terminal *terminal = terminal_start((struct launch){.arguments = WORDS("profile",
 * path)}); terminal_await(terminal, "Summary"); terminal_type(terminal, "2q");
 *     assert_int_equal(terminal_wait(terminal), 0);
 *     terminal_close(terminal);
 *
 * Keys and patterns are those of preview.h.
 */
#pragma once

#include <sys/types.h>

#include "support/preview.h"
#include "support/program.h"

struct launch {
    const char *const *arguments;
    const char *const *environment; /* NAME=VALUE, over TERM=xterm-256color and LC_ALL=C.UTF-8 */
    int width;                      /* 0 means 80 by 24 */
    int height;
    int input; /* a descriptor for standard input; 0 means the terminal */
    bool ignore_hangup;
};

struct terminal;

struct terminal *terminal_start(struct launch launch);

/* Kills the program if it still runs. */
void terminal_close(struct terminal *terminal);

void terminal_type(struct terminal *terminal, const char *keys);
void terminal_resize(struct terminal *terminal, int width, int height);
void terminal_signal(struct terminal *terminal, int number);

/* Signals the program's process group, as a shell's `fg` and `kill %1` do. */
void terminal_signal_group(struct terminal *terminal, int number);

/* Stops or restarts all output, as a frozen link does. Keys still arrive. */
void terminal_freeze(struct terminal *terminal, bool frozen);

/* Closes the far end, as a dropped connection does. */
void terminal_hang_up(struct terminal *terminal);

/* Reads until the screen shows the pattern, and returns it all; fails the test if it never does. */
const char *terminal_await(struct terminal *terminal, const char *pattern);
const char *terminal_text(struct terminal *terminal);

/* Every byte so far. */
const struct buffer *terminal_received(const struct terminal *terminal);

/* Until the program ends or stops. Returns the status as waitpid() gives it. */
int terminal_wait(struct terminal *terminal);

/* The modes, the cursor and the main screen are as the program found them. */
bool terminal_is_restored(const struct terminal *terminal);

/* Whether the shell's own descriptor for the terminal still blocks. */
bool terminal_is_blocking(const struct terminal *terminal);
