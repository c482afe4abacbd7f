#include "app/time_filter.h"

#include "base/hash.h"
#include "feed/capture_decoder.h"

struct time_filter time_filter_new(int64_t since, int64_t until, struct sink sink)
{
    return (struct time_filter){.sink = sink, .since = since, .until = until, .position = UNKNOWN};
}

static bool pass(void *context, const struct feed_event *event, struct error *error)
{
    struct time_filter *const filter = context;
    open_runs_follow(&filter->passed, event);
    return sink_send(filter->sink, event, error);
}

static void drop_early(struct time_filter *filter)
{
    ARRAY_EACH (early, &filter->early)
        held_event_free(&early->held);
    filter->early.count = 0;
}

static bool pass_early(struct time_filter *filter, struct error *error)
{
    bool passed = true;
    ARRAY_EACH (early, &filter->early)
        passed = passed && held_event_send(&early->held, (struct sink){pass, filter}, error);
    drop_early(filter);
    return passed;
}

/* Forgets a run, or a source with its runs, that ended before `since`. */
static void drop_ended(struct time_filter *filter, struct open_runs_key ended)
{
    size_t kept = 0;
    bool follows_run = false;
    ARRAY_EACH (early, &filter->early) {
        const struct open_runs_key key = open_runs_key_of(&early->held.event);
        const bool has_ended =
            key.source == ended.source && (!ended.is_run || (key.is_run && key.run == ended.run));
        if (has_ended || (early->needs_run && !follows_run)) {
            held_event_free(&early->held);
            continue;
        }
        follows_run |= key.is_run;
        filter->early.items[kept++] = *early;
    }
    filter->early.count = kept;
}

/* Of some kinds of event, only the latest about each source, process or rank is of any use. */
static uint64_t subject_of(const struct feed_event *event)
{
    const uint64_t subject = hash_number(hash_number(HASH_START, event->source), event->kind);
    switch (event->kind) {
    case EVENT_SOURCE_SEEN:
        return subject;
    case EVENT_LOGGED_RUN:
        return hash_number(subject, (uint64_t)event->logged_run->pid);
    case EVENT_DISPATCH:
        return hash_number(hash_number(subject, (uint64_t)event->dispatch->parent),
                           (uint64_t)event->dispatch->worker);
    default:
        return 0;
    }
}

/* An earlier failure is not what was asked for. What a run logs while it hangs is. */
static bool describes_a_wait(const struct log_entry *entry)
{
    return entry->kind == LOG_STALL_DUMP || entry->kind == LOG_WINDOW_BLOCKED ||
           entry->kind == LOG_HEAP_BLOCKED;
}

static bool may_matter_later(const struct feed_event *event)
{
    switch (event->kind) {
    case EVENT_TICK:
    case EVENT_RUNS_MISSED:
    case EVENT_COMMAND_ENDED:
    case EVENT_WARNING:
        return false;
    case EVENT_LOG_ENTRY:
        return describes_a_wait(event->entry) || event->entry->kind == LOG_IGNORED_SETTING;
    case EVENT_LOGGED_RUN:
        return !figure_known(event->logged_run->timing.duration);
    default:
        return true;
    }
}

static void hold(struct time_filter *filter, const struct feed_event *event)
{
    const uint64_t subject = subject_of(event);
    size_t index = subject ? 0 : filter->early.count;
    while (index < filter->early.count && filter->early.items[index].subject != subject)
        index++;
    const bool replaces = index < filter->early.count;
    if (replaces)
        held_event_free(&filter->early.items[index].held);
    if (!may_matter_later(event)) {
        if (replaces)
            ARRAY_REMOVE(&filter->early, index, 1);
        return;
    }
    const bool needs_run = event->kind == EVENT_UNWATCHED ||
                           (event->kind == EVENT_LOG_ENTRY && describes_a_wait(event->entry));
    const struct early_event early = {held_event_of(event), subject, needs_run};
    if (replaces)
        filter->early.items[index] = early;
    else
        ARRAY_PUSH(&filter->early, early);
}

static bool take_early(struct time_filter *filter, const struct feed_event *event,
                       struct error *error)
{
    const struct open_runs_key key = open_runs_key_of(event);
    const bool ends = event->kind == EVENT_RUN_ENDED || event->kind == EVENT_SOURCE_GONE;
    /* Hosts' clocks differ, so some of it may have been passed on with another host's events. */
    if ((key.is_run || ends) && open_runs_find(&filter->passed, key))
        return pass(filter, event, error);
    if (ends)
        drop_ended(filter, key);
    else
        hold(filter, event);
    return true;
}

/* It can't be placed, and to leave it out might hide a failure. */
static bool take_undated(struct time_filter *filter, const struct feed_event *event,
                         struct error *error)
{
    const bool warns =
        !filter->has_warned && (event->kind == EVENT_RUN_BEGAN || event->kind == EVENT_LOG_ENTRY ||
                                event->kind == EVENT_LOGGED_RUN);
    filter->has_warned |= warns;
    return (!warns || sink_warn(filter->sink, error,
                                "--since and --until select from recordings; input that has no "
                                "times is read whole")) &&
           pass(filter, event, error);
}

static bool take(void *context, const struct feed_event *event, struct error *error)
{
    struct time_filter *const filter = context;
    const bool is_clock = event->kind == EVENT_TICK && event->source == CAPTURE_CLOCK;
    if (is_clock || (event->is_replayed && figure_known(event->time)))
        filter->position = event->time;
    if (is_clock) {
        if (!figure_known(event->time))
            drop_early(filter); /* another capture begins, so the last one ended before `since` */
        return true;
    }
    const int64_t time = figure_or(event->time, event->is_replayed ? filter->position : UNKNOWN);
    if (!figure_known(time))
        return take_undated(filter, event, error);
    const int64_t began = event->gap ? figure_or(event->gap->from, 0) : time;
    if (figure_known(filter->until) && began > filter->until)
        return time < filter->since || pass_early(filter, error);
    if (time < filter->since)
        return take_early(filter, event, error);
    return pass_early(filter, error) && pass(filter, event, error);
}

struct sink time_filter_sink(struct time_filter *filter)
{
    return (struct sink){take, filter};
}

void time_filter_free(struct time_filter *filter)
{
    drop_early(filter);
    ARRAY_FREE(&filter->early);
    open_runs_clear(&filter->passed);
}
