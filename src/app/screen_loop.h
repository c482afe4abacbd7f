/*
 * Puts a screen on the terminal and runs the event loop: keys, resizing, signals and pacing.
 * While the link is backed up, frames are skipped and everything else on the loop carries on.
 */
#pragma once

#include "app/options.h"
#include "tui/screen.h"

struct event_base;
struct screen_loop;

/* Whether standard output can show a screen. */
bool screen_loop_has_terminal(void);

/* Takes over the terminal behind standard output, or returns NULL. Free it before `events`. */
struct screen_loop *screen_loop_new(struct event_base *events, const struct options *options,
                                    struct screen screen, struct error *error);
void screen_loop_free(struct screen_loop *loop);

/* Until the screen quits, a signal ends it, the terminal goes away, or screen_loop_stop(). */
void screen_loop_run(struct screen_loop *loop);
void screen_loop_stop(struct screen_loop *loop);

/* There is something new to show: at the next refresh, or without waiting for that. */
void screen_loop_touch(struct screen_loop *loop);
void screen_loop_hurry(struct screen_loop *loop);
