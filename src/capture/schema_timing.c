#include "capture/schema_timing.h"

#include "capture/members.h"

static const struct member TIMING_MEMBERS[] = {
    {"number", FIGURE, offsetof(struct run_timing, number)},
    {"started", FIGURE, offsetof(struct run_timing, started)},
    {"launched", FIGURE, offsetof(struct run_timing, launched)},
    {"duration", FIGURE, offsetof(struct run_timing, duration)},
    {"bind", FIGURE, offsetof(struct run_timing, phases[TIMED_BIND])},
    {"device", FIGURE, offsetof(struct run_timing, phases[TIMED_DEVICE])},
    {"validate", FIGURE, offsetof(struct run_timing, phases[TIMED_VALIDATE])},
    {"on_device", FIGURE, offsetof(struct run_timing, on_device)},
    {"dispatch", FIGURE, offsetof(struct run_timing, dispatch)},
    {"line", FIGURE, offsetof(struct run_timing, line)},
    {"exact", FLAG, offsetof(struct run_timing, exact)},
    {0},
};

static const struct member LOGGED_RUN_MEMBERS[] = {
    {"pid", FIGURE, offsetof(struct logged_run, pid)},
    {"age", FIGURE, offsetof(struct logged_run, age)},
    {0},
};

static const struct member PROCESS_MEMBERS[] = {
    {"pid", FIGURE, offsetof(struct logged_process, pid)},
    {"device", FIGURE, offsetof(struct logged_process, device)},
    {"rank", FIGURE, offsetof(struct logged_process, rank)},
    {"parent", FIGURE, offsetof(struct logged_process, parent)},
    {0},
};

static const struct member DISPATCH_MEMBERS[] = {
    {"parent", FIGURE, offsetof(struct dispatch, parent)},
    {"worker", FIGURE, offsetof(struct dispatch, worker)},
    {"id", FIGURE, offsetof(struct dispatch, id)},
    {"run_id", FIGURE, offsetof(struct dispatch, run_id)},
    {"task_slot", FIGURE, offsetof(struct dispatch, task_slot)},
    {"group_size", FIGURE, offsetof(struct dispatch, group_size)},
    {"sent", FIGURE, offsetof(struct dispatch, sent)},
    {"completed", FIGURE, offsetof(struct dispatch, completed)},
    {"outcome", FIGURE, offsetof(struct dispatch, outcome)},
    {0},
};

static const struct member COMMAND_MEMBERS[] = {
    {"status", FIGURE, offsetof(struct command_end, status)},
    {"signal", FIGURE, offsetof(struct command_end, signal)},
    {0},
};

static const struct member STATUS_MEMBERS[] = {
    {"written", FIGURE, offsetof(struct run_status, written)},
    {"stall_timeout", FIGURE, offsetof(struct run_status, stall_timeout)},
    {"run_timeout", FIGURE, offsetof(struct run_status, run_timeout)},
    {"earlier_runs", FIGURE, offsetof(struct run_status, earlier_runs)},
    {"earlier_span", FIGURE, offsetof(struct run_status, earlier_span)},
    {"driver_code", FIGURE, offsetof(struct run_status, driver_code)},
    {"status", FIGURE, offsetof(struct run_status, exit.status)},
    {"signal", FIGURE, offsetof(struct run_status, exit.signal)},
    {0},
};

static const char *const STAGES[] = {[STAGE_PREPARING] = "preparing",
                                     [STAGE_ON_DEVICE] = "on_device",
                                     [STAGE_FINISHING] = "finishing",
                                     [STAGE_WRITING] = "writing"};

static void get_status(const msgpack_object *map, struct run_status *status)
{
    members_get(map, STATUS_MEMBERS, status, NULL);
    status->stage = STAGE_WRITING;
    while (status->stage != STAGE_UNKNOWN &&
           !value_is(value_member(map, "stage"), STAGES[status->stage]))
        status->stage--;
}

static void put_timing(struct map *map, const struct run_timing *timing)
{
    members_put(map, TIMING_MEMBERS, timing);
    if (timing->has_program)
        map_put(map, "program", value_of_number(timing->program));
    if (timing->outcome != OUTCOME_UNKNOWN)
        map_put(map, "outcome", value_of_text(timing->outcome == OUTCOME_FAILED ? "failed" : "ok"));
}

static void get_timing(const msgpack_object *map, struct run_timing *timing)
{
    const msgpack_object *const program = value_member(map, "program");
    const msgpack_object *const outcome = value_member(map, "outcome");
    members_get(map, TIMING_MEMBERS, timing, NULL);
    timing->has_program = program->type == MSGPACK_OBJECT_POSITIVE_INTEGER;
    timing->program = value_number(program);
    timing->outcome = value_is(outcome, "ok")       ? OUTCOME_SUCCEEDED
                      : value_is(outcome, "failed") ? OUTCOME_FAILED
                                                    : OUTCOME_UNKNOWN;
}

void schema_timing_put(struct map *map, const struct feed_event *event)
{
    switch (event->kind) {
    case EVENT_RUN_TIMED:
        put_timing(map, event->timing);
        break;
    case EVENT_RUN_STATUS:
        members_put(map, STATUS_MEMBERS, event->status);
        map_put(map, "stage", value_of_text(STAGES[event->status->stage]));
        break;
    case EVENT_LOGGED_RUN:
        members_put(map, LOGGED_RUN_MEMBERS, event->logged_run);
        put_timing(map, &event->logged_run->timing);
        break;
    case EVENT_LOGGED_PROCESS:
        members_put(map, PROCESS_MEMBERS, event->logged_process);
        break;
    case EVENT_DISPATCH:
        members_put(map, DISPATCH_MEMBERS, event->dispatch);
        break;
    case EVENT_COMMAND_ENDED:
        members_put(map, COMMAND_MEMBERS, event->command_end);
        break;
    default:
        map_put(map, "since", value_of_figure(event->unwatched_since));
        break;
    }
}

void schema_timing_get(const msgpack_object *map, struct unpacked_event *out)
{
    struct feed_event *const event = &out->event;
    switch (event->kind) {
    case EVENT_RUN_TIMED:
        event->timing = &out->logged_run.timing;
        get_timing(map, &out->logged_run.timing);
        break;
    case EVENT_RUN_STATUS:
        event->status = &out->status;
        get_status(map, &out->status);
        break;
    case EVENT_LOGGED_RUN:
        event->logged_run = &out->logged_run;
        members_get(map, LOGGED_RUN_MEMBERS, &out->logged_run, NULL);
        get_timing(map, &out->logged_run.timing);
        break;
    case EVENT_LOGGED_PROCESS:
        event->logged_process = &out->logged_process;
        members_get(map, PROCESS_MEMBERS, &out->logged_process, NULL);
        break;
    case EVENT_DISPATCH:
        event->dispatch = &out->dispatch;
        members_get(map, DISPATCH_MEMBERS, &out->dispatch, NULL);
        break;
    case EVENT_COMMAND_ENDED:
        event->command_end = &out->command_end;
        members_get(map, COMMAND_MEMBERS, &out->command_end, NULL);
        break;
    default:
        event->unwatched_since = value_figure(value_member(map, "since"));
        break;
    }
}
