/* Runs feeds on the libevent loop. */
#pragma once

#include "feed/feed.h"

struct event_base;
struct pump;

struct pump *pump_new(struct event_base *loop);
void pump_free(struct pump *pump);

/* Takes the feed over. */
void pump_add(struct pump *pump, struct feed feed);

/* Called after each step of any feed. */
void pump_on_step(struct pump *pump, void (*notify)(void *context), void *context);

bool pump_is_done(const struct pump *pump); /* every feed has ended or failed */
bool pump_is_busy(const struct pump *pump); /* some feed has not caught up */

/* The cause of the first feed that failed, or NULL. The others carry on. */
const struct error *pump_failure(const struct pump *pump);

/* Of the first feed that has something to say. */
struct feed_progress pump_progress(const struct pump *pump);
