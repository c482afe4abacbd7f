/*
 * A session of its own for a job at a terminal. The job's output can only be copied through a
 * pseudo-terminal, and only a controlling one gives it working modes, /dev/tty and SIGWINCH.
 */
#pragma once

/*
 * Call it in a child. That process becomes the session's leader and never returns; a child of
 * it returns, in the foreground of `terminal`, to become the job. The leader exists because the
 * kernel ignores Ctrl-Z for a process group that has no parent in its session.
 *
 * To `stops` the leader writes, each as an int, the job's id and then each signal that stops it.
 * It leaves the job unreaped, so that the recorder inherits the job's true exit status.
 * If the session can't be made, it returns -1 with errno set.
 */
int job_session_enter(int terminal, int stops);
