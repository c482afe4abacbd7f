#include "feed/pump.h"

#include <event2/event.h>

#include "base/array.h"
#include "base/clock.h"

struct task {
    struct pump *pump;
    struct feed feed;
    struct event *wake;
    enum feed_state state;
};

struct pump {
    struct event_base *loop;
    ARRAY(struct task *) tasks;
    void (*notify)(void *context);
    void *context;
    bool failed;
    struct error failure;
};

static void run_task(evutil_socket_t fd, short what, void *context);

static bool is_over(const struct task *task)
{
    return task->state == FEED_DONE || task->state == FEED_FAILED;
}

/* Even a busy feed goes back to the loop, so that keys and other feeds get their turn. */
static void schedule(struct task *task, struct feed_wait wait)
{
    const struct timeval delay = {.tv_sec = wait.delay / SECOND,
                                  .tv_usec = wait.delay % SECOND / MICROSECOND};
    event_del(task->wake);
    event_assign(task->wake, task->pump->loop, wait.fd, wait.fd >= 0 ? EV_READ : 0, run_task, task);
    event_add(task->wake, figure_known(wait.delay) ? &delay : NULL);
}

static void run_task(evutil_socket_t fd, short what, void *context)
{
    (void)fd;
    (void)what;
    struct task *const task = context;
    struct pump *const pump = task->pump;
    struct feed_wait wait = {-1, UNKNOWN};
    struct error error = {""};

    task->state = task->feed.ops->step(task->feed.self, &wait, &error);
    if (task->state == FEED_FAILED && !pump->failed) {
        pump->failed = true;
        pump->failure = error;
    }
    if (!is_over(task))
        schedule(task, task->state == FEED_BUSY ? (struct feed_wait){-1, 0} : wait);
    if (pump->notify)
        pump->notify(pump->context);
}

struct pump *pump_new(struct event_base *loop)
{
    struct pump *const pump = memory_new(1, sizeof *pump);
    pump->loop = loop;
    return pump;
}

void pump_free(struct pump *pump)
{
    if (!pump)
        return;
    ARRAY_EACH (task, &pump->tasks) {
        event_free((*task)->wake);
        (*task)->feed.ops->close((*task)->feed.self);
        free(*task);
    }
    ARRAY_FREE(&pump->tasks);
    free(pump);
}

void pump_add(struct pump *pump, struct feed feed)
{
    struct task *const task = memory_new(1, sizeof *task);
    *task = (struct task){pump, feed, evtimer_new(pump->loop, run_task, task), FEED_BUSY};
    ARRAY_PUSH(&pump->tasks, task);
    schedule(task, (struct feed_wait){-1, 0});
}

void pump_on_step(struct pump *pump, void (*notify)(void *context), void *context)
{
    pump->notify = notify;
    pump->context = context;
}

bool pump_is_done(const struct pump *pump)
{
    ARRAY_EACH (task, &pump->tasks)
        if (!is_over(*task))
            return false;
    return true;
}

bool pump_is_busy(const struct pump *pump)
{
    ARRAY_EACH (task, &pump->tasks)
        if ((*task)->state == FEED_BUSY)
            return true;
    return false;
}

const struct error *pump_failure(const struct pump *pump)
{
    return pump->failed ? &pump->failure : NULL;
}

struct feed_progress pump_progress(const struct pump *pump)
{
    struct feed_progress progress = {NULL, -1};
    ARRAY_EACH (task, &pump->tasks)
        if (!progress.activity && !is_over(*task) && (*task)->feed.ops->describe)
            (*task)->feed.ops->describe((*task)->feed.self, &progress);
    return progress;
}
