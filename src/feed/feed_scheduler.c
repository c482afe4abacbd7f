#include "feed/feed_scheduler.h"

#include <event2/event.h>

#include "base/array.h"
#include "base/clock.h"

struct task {
    struct feed_scheduler *scheduler;
    struct feed feed;
    struct event *wake;
    enum feed_state state;
};

struct feed_scheduler {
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
    const struct timeval delay = clock_timeval(wait.delay);
    event_del(task->wake);
    event_assign(task->wake, task->scheduler->loop, wait.fd, wait.fd >= 0 ? EV_READ : 0, run_task,
                 task);
    event_add(task->wake, figure_known(wait.delay) ? &delay : NULL);
}

static void run_task(evutil_socket_t fd, short what, void *context)
{
    (void)fd;
    (void)what;
    struct task *const task = context;
    struct feed_scheduler *const scheduler = task->scheduler;
    struct feed_wait wait = {-1, UNKNOWN};
    struct error error = {""};

    task->state = task->feed.ops->step(task->feed.self, &wait, &error);
    if (task->state == FEED_FAILED && !scheduler->failed) {
        scheduler->failed = true;
        scheduler->failure = error;
    }
    if (!is_over(task))
        schedule(task, task->state == FEED_BUSY ? (struct feed_wait){-1, 0} : wait);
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
    ARRAY_EACH (task, &scheduler->tasks) {
        event_free((*task)->wake);
        (*task)->feed.ops->close((*task)->feed.self);
        free(*task);
    }
    ARRAY_FREE(&scheduler->tasks);
    free(scheduler);
}

void feed_scheduler_add(struct feed_scheduler *scheduler, struct feed feed)
{
    struct task *const task = memory_new(1, sizeof *task);
    *task = (struct task){scheduler, feed, evtimer_new(scheduler->loop, run_task, task), FEED_BUSY};
    ARRAY_PUSH(&scheduler->tasks, task);
    schedule(task, (struct feed_wait){-1, 0});
}

void feed_scheduler_on_step(struct feed_scheduler *scheduler, void (*notify)(void *context),
                            void *context)
{
    scheduler->notify = notify;
    scheduler->context = context;
}

bool feed_scheduler_is_done(const struct feed_scheduler *scheduler)
{
    ARRAY_EACH (task, &scheduler->tasks)
        if (!is_over(*task))
            return false;
    return true;
}

bool feed_scheduler_is_busy(const struct feed_scheduler *scheduler)
{
    ARRAY_EACH (task, &scheduler->tasks)
        if ((*task)->state == FEED_BUSY)
            return true;
    return false;
}

const struct error *feed_scheduler_failure(const struct feed_scheduler *scheduler)
{
    return scheduler->failed ? &scheduler->failure : NULL;
}

struct feed_progress feed_scheduler_progress(const struct feed_scheduler *scheduler)
{
    struct feed_progress progress = {NULL, -1};
    ARRAY_EACH (task, &scheduler->tasks)
        if (!progress.activity && !is_over(*task) && (*task)->feed.ops->describe)
            (*task)->feed.ops->describe((*task)->feed.self, &progress);
    return progress;
}
