/*
 * Joins the user's terminal to a job's own pseudo-terminal, so that the job's modes decide what
 * each key does. It runs in the relay, which stays in the process group that the shell knows.
 */
#pragma once

#include <poll.h>
#include <termios.h>

#include "base/buffer.h"

enum {
    KEYBOARD_POLL_COUNT = 3
};

struct keyboard {
    int terminal; /* the user's; -1 once keys are no longer passed on */
    int master;   /* of the job's */
    int stops;    /* each stop of the job, from its session leader (job_session.h) */
    pid_t job;    /* its process group, or 0 until the session leader has said */
    bool is_raw;
    struct termios raw;
    struct buffer typed; /* keys that the job's terminal has no room for yet */
};

/* Fills in what to wait for, and returns for how many milliseconds at most, or -1. */
int keyboard_prepare(struct keyboard *keyboard, struct pollfd fds[KEYBOARD_POLL_COUNT]);

/* Passes keys on. Returns the signal by which the job has just stopped, or 0. */
int keyboard_serve(struct keyboard *keyboard, const struct pollfd fds[KEYBOARD_POLL_COUNT]);

/* Stops our process group as the job has stopped. When the shell resumes us, resumes the job. */
void keyboard_suspend(struct keyboard *keyboard, int number);

/* Writes the job's output, which its own terminal has already processed. */
void keyboard_write(const struct keyboard *keyboard, int fd, const char *bytes, size_t length);

/* Gives the terminal back, in the modes that the job left. Harmless if called again. */
void keyboard_release(struct keyboard *keyboard);
