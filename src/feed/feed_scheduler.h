/* Runs feeds on the libevent loop. */
#pragma once

#include "feed/feed.h"

struct event_base;
struct feed_scheduler;

struct feed_scheduler *feed_scheduler_new(struct event_base *loop);
void feed_scheduler_free(struct feed_scheduler *scheduler);

/* Takes the feed over. */
void feed_scheduler_add(struct feed_scheduler *scheduler, struct feed feed);

/* Called after each step of any feed. */
void feed_scheduler_on_step(struct feed_scheduler *scheduler, void (*notify)(void *context),
                            void *context);

bool feed_scheduler_is_done(
    const struct feed_scheduler *scheduler); /* every feed has ended or failed */
bool feed_scheduler_is_busy(
    const struct feed_scheduler *scheduler); /* some feed has not caught up */

/* Has this feed, which was added, ended or failed? */
bool feed_scheduler_has_ended(const struct feed_scheduler *scheduler, struct feed feed);

/* The cause of the first feed that failed, or NULL. The others carry on. */
const struct error *feed_scheduler_failure(const struct feed_scheduler *scheduler);

/* The progress of the first feed that reports any. */
struct feed_progress feed_scheduler_progress(const struct feed_scheduler *scheduler);
