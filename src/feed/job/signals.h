/*
 * Passes signals on to a wrapped job, each once. A job that shares our process group gets what is
 * sent to the group anyway, and a second SIGINT would cut its clean-up short. To tell the two
 * cases apart, an idle process stays in the group: a signal that it also gets was sent to all.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Makes a signal harmless to us, in a way that a job does not inherit. */
void signals_disarm(int number);

/* Blocks signals while processes are started. Each of the next three unblocks them. */
void signals_hold(void);

void signals_ignore(void);     /* in a relay, which must last as long as the job */
void signals_become_job(void); /* in the job: as they were when scopetop started */

/* `keyboard` is the relay that passes keys to a job with a terminal of its own, or 0. */
void signals_forward_to(pid_t job, pid_t keyboard);

/* Call it before the job is reaped, since its id may be reused from then on. */
void signals_stop_forwarding(void);

/* Did one come that there was no job to give to? */
bool signals_came_for_us(void);

/* Ends this process by the signal that ended the job, which is how a shell tells Ctrl-C. */
void signals_die_like_job(int number);
