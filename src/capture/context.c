#include "capture/context.h"

#include "capture/schema.h"
#include "capture/thinning.h"

enum {
    NO_SLOT = -1,
    SLOT_ANNOUNCEMENT,
    SLOT_MISSED,
    SLOT_CAPACITIES,
    SLOT_GIVEN_NAMES,
    SLOT_IMAGE_NAMES,
    SLOT_NAMES,
    SLOT_TASKS,
    SLOT_TIMING,
    SLOT_STATUS,
    SLOT_SERIES,
    SLOT_PROCESSES = SLOT_SERIES + THINNING_SERIES,
    PROCESS_LIMIT = 64 /* a host has fewer devices, so the oldest are those of an earlier job */
};

/* The names of each origin come in an event of their own. */
static int slot_of_names(const struct kernel_names *names)
{
    const enum name_origin origin =
        names->files.count > 0 ? names->files.items[0].origin : NAMES_FOUND;
    return origin == NAMES_GIVEN   ? SLOT_GIVEN_NAMES
           : origin == NAMES_IMAGE ? SLOT_IMAGE_NAMES
                                   : SLOT_NAMES;
}

static int slot_of_process(struct context *context, int64_t pid)
{
    ARRAY_EACH (known, &context->pids)
        if (*known == pid)
            return SLOT_PROCESSES + (int)(known - context->pids.items);
    if (context->pids.count == PROCESS_LIMIT) {
        buffer_free(&context->events.items[SLOT_PROCESSES]);
        ARRAY_REMOVE(&context->events, SLOT_PROCESSES, 1);
        ARRAY_REMOVE(&context->pids, 0, 1);
    }
    ARRAY_PUSH(&context->pids, pid);
    return SLOT_PROCESSES + (int)context->pids.count - 1;
}

static int slot_of(struct context *context, const struct feed_event *event)
{
    switch (event->kind) {
    case EVENT_SOURCE_SEEN:
    case EVENT_RUN_BEGAN:
        return SLOT_ANNOUNCEMENT;
    case EVENT_RUNS_MISSED:
        return SLOT_MISSED;
    case EVENT_CAPACITIES:
        return SLOT_CAPACITIES;
    case EVENT_SOURCE_NAMES:
    case EVENT_RUN_NAMES:
        return slot_of_names(event->names);
    case EVENT_TASKS:
        return SLOT_TASKS;
    case EVENT_RUN_TIMED:
        return SLOT_TIMING;
    case EVENT_RUN_STATUS:
        return SLOT_STATUS;
    case EVENT_COUNTERS:
    case EVENT_READING:
        return SLOT_SERIES + thinning_series_of(event);
    case EVENT_LOGGED_PROCESS:
        return slot_of_process(context, event->logged_process->pid);
    default:
        return NO_SLOT;
    }
}

void context_remember(struct context *context, const struct feed_event *event)
{
    const int slot = slot_of(context, event);
    if (slot == NO_SLOT)
        return;
    while (context->events.count <= (size_t)slot)
        ARRAY_PUSH(&context->events, (struct buffer){0});
    buffer_clear(&context->events.items[slot]);
    struct feed_event repeated = *event;
    repeated.starts_over = false; /* a reader would drop what it has had of the run since */
    schema_pack(&context->events.items[slot], &repeated);
}

void context_repeat(const struct context *context, struct payload *payload)
{
    payload_add_context(payload, context->events.items, context->events.count);
}

void context_free(struct context *context)
{
    ARRAY_EACH (event, &context->events)
        buffer_free(event);
    ARRAY_FREE(&context->events);
    ARRAY_FREE(&context->pids);
}
