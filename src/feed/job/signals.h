/*
 * Passes signals on to a wrapped job, each once. The job shares our process group, so what is
 * sent to the group reaches it anyway, and a second SIGINT would cut its clean-up short. The relay
 * is in that group too and nobody aims at it: a signal that it also gets was sent to all.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Holds signals back while processes are started. Each of the next three lets them in again. */
void signals_hold(void);

void signals_become_witness(void); /* in the relay, which they then no longer end */
void signals_become_job(void);     /* in the job: as they were when scopetop started */
void signals_forward_to(pid_t job);

/* Call it before the job is reaped, since its id may be reused from then on. */
void signals_stop_forwarding(void);

/* Did one come that there was no job to give to? */
bool signals_came_for_us(void);

/* Ends this process by the signal that ended the job, which is how a shell tells Ctrl-C. */
void signals_die_like_job(int number);
