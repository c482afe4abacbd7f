/*
 * One output of a wrapped job: what the job writes to, and where the recorder reads it.
 *
 * A file is given to the job as it is, and read back. So is a device such as /dev/full, which
 * can't be read back. A pipe, a socket, a terminal and /dev/null need a relay.
 */
#pragma once

#include "feed/feed.h"
#include "feed/job/relay.h"

struct job_output {
    struct relay relay; /* its pid is 0 if the job writes to the destination itself */
    int job_end;
    int file; /* the destination, opened for reading; or -1 */
    int64_t offset;
    int64_t job_ended_at; /* or UNKNOWN */
    char *problem;        /* why it can't be searched, or NULL */
};

/* With `takes_keys`, a terminal's input goes to the job through the relay too. */
bool job_output_open(struct job_output *output, int destination, bool takes_keys,
                     struct error *error);

/* Closes our copies of what the job has by now inherited. */
void job_output_hand_over(struct job_output *output);

/* What is written from now on is delivered, but not searched. */
void job_output_end(struct job_output *output);

/* All that the job wrote has been delivered and searched. */
bool job_output_is_over(const struct job_output *output);
void job_output_close(struct job_output *output);

/* Sends the log messages in it as events of the source `name`. The output must outlive the feed. */
struct feed job_output_feed(struct job_output *output, const char *name, struct sink sink);
