#include "feed/feed_scheduler.h"

#include <event2/event.h>

#include "base/array.h"
#include "base/clock.h"

struct scheduled_feed {
    struct feed_scheduler *scheduler;
    struct feed feed;
    struct event *wake;
    enum feed_state state;
};

struct feed_scheduler {
    struct event_base *loop;
    ARRAY(struct scheduled_feed *) feeds;
    void (*notify)(void *context);
    void *context;
    bool failed;
    struct error failure;
};

static void run_step(evutil_socket_t fd, short what, void *context);

static bool is_over(const struct scheduled_feed *scheduled)
{
    return scheduled->state == FEED_DONE || scheduled->state == FEED_FAILED;
}

/* Even a busy feed goes back to the loop, so that keys and other feeds get their turn. */
static void schedule(struct scheduled_feed *scheduled, struct feed_wait wait)
{
    const struct timeval delay = clock_timeval(wait.delay);
    event_del(scheduled->wake);
    event_assign(scheduled->wake, scheduled->scheduler->loop, wait.fd, wait.fd >= 0 ? EV_READ : 0,
                 run_step, scheduled);
    event_add(scheduled->wake, figure_known(wait.delay) ? &delay : NULL);
}

static void run_step(evutil_socket_t fd, short what, void *context)
{
    (void)fd;
    (void)what;
    struct scheduled_feed *const scheduled = context;
    struct feed_scheduler *const scheduler = scheduled->scheduler;
    struct feed_wait wait = {-1, UNKNOWN};
    struct error error = {""};

    scheduled->state = scheduled->feed.ops->step(scheduled->feed.self, &wait, &error);
    if (scheduled->state == FEED_FAILED && !scheduler->failed) {
        scheduler->failed = true;
        scheduler->failure = error;
    }
    if (!is_over(scheduled))
        schedule(scheduled, scheduled->state == FEED_BUSY ? (struct feed_wait){-1, 0} : wait);
    if (scheduler->notify)
        scheduler->notify(scheduler->context);
}

struct feed_scheduler *feed_scheduler_new(struct event_base *loop)
{
    struct feed_scheduler *const scheduler = memory_new(1, sizeof *scheduler);
    scheduler->loop = loop;
    return scheduler;
}

void feed_scheduler_free(struct feed_scheduler *scheduler)
{
    if (!scheduler)
        return;
    ARRAY_EACH (scheduled, &scheduler->feeds) {
        event_free((*scheduled)->wake);
        (*scheduled)->feed.ops->close((*scheduled)->feed.self);
        free(*scheduled);
    }
    ARRAY_FREE(&scheduler->feeds);
    free(scheduler);
}

void feed_scheduler_add(struct feed_scheduler *scheduler, struct feed feed)
{
    struct scheduled_feed *const scheduled = memory_new(1, sizeof *scheduled);
    *scheduled = (struct scheduled_feed){
        scheduler, feed, evtimer_new(scheduler->loop, run_step, scheduled), FEED_BUSY};
    ARRAY_PUSH(&scheduler->feeds, scheduled);
    schedule(scheduled, (struct feed_wait){-1, 0});
}

void feed_scheduler_on_step(struct feed_scheduler *scheduler, void (*notify)(void *context),
                            void *context)
{
    scheduler->notify = notify;
    scheduler->context = context;
}

bool feed_scheduler_is_done(const struct feed_scheduler *scheduler)
{
    ARRAY_EACH (scheduled, &scheduler->feeds)
        if (!is_over(*scheduled))
            return false;
    return true;
}

bool feed_scheduler_is_busy(const struct feed_scheduler *scheduler)
{
    ARRAY_EACH (scheduled, &scheduler->feeds)
        if ((*scheduled)->state == FEED_BUSY)
            return true;
    return false;
}

bool feed_scheduler_has_ended(const struct feed_scheduler *scheduler, struct feed feed)
{
    ARRAY_EACH (scheduled, &scheduler->feeds)
        if ((*scheduled)->feed.self == feed.self)
            return is_over(*scheduled);
    return false;
}

const struct error *feed_scheduler_failure(const struct feed_scheduler *scheduler)
{
    return scheduler->failed ? &scheduler->failure : NULL;
}

struct feed_progress feed_scheduler_progress(const struct feed_scheduler *scheduler)
{
    struct feed_progress progress = {NULL, -1};
    ARRAY_EACH (scheduled, &scheduler->feeds)
        if (!progress.activity && !is_over(*scheduled) && (*scheduled)->feed.ops->describe)
            (*scheduled)->feed.ops->describe((*scheduled)->feed.self, &progress);
    return progress;
}
