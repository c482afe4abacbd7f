#include "runtime/read/runner.h"

#include "base/array.h"

#define RUN_MAGIC UINT64_C(0x534d504c52554e31)

enum {
    DEVICE_LIMIT = 4096
};

static bool is_runner(const struct runner *runner)
{
    uint64_t word = 0;
    return remote_read(&runner->remote, runner->address, &word, sizeof word) &&
           word == runner->first_word;
}

static bool read_own(const struct runner *runner, struct field field, uint64_t *value)
{
    return remote_field(&runner->remote, runner->address, field, value);
}

static bool read_epoch(const struct runner *runner, uint64_t context, uint64_t *epoch)
{
    return remote_field(&runner->remote, context, runner->layout->context.epoch, epoch);
}

static bool read_mark(const struct runner *runner, struct run_mark *mark)
{
    const struct context_layout *layout = &runner->layout->context;
    uint64_t magic = 0;
    uint64_t owner = 0;
    uint64_t started = 0;
    uint64_t phase = 0;
    uint64_t result = 0;
    uint64_t epoch_after = 0;
    const struct field_request identity[] = {
        {layout->magic, &magic}, {layout->runner, &owner}, {layout->epoch, &mark->epoch}};
    const struct field_request progress[] = {{layout->started, &started}, {layout->phase, &phase}};
    /* The result is written before the phase, so it is read after it. */
    if (!remote_fields(&runner->remote, mark->context, identity, COUNT_OF(identity)) ||
        !remote_fields(&runner->remote, mark->context, progress, COUNT_OF(progress)) ||
        !remote_field(&runner->remote, mark->context, layout->result, &result) ||
        !read_epoch(runner, mark->context, &epoch_after))
        return false;

    mark->phase = phase == layout->prepared   ? PHASE_PREPARING
                  : phase == layout->complete ? PHASE_COMPLETE
                                              : PHASE_RUNNING;
    mark->started = started > 0 && started < INT64_MAX / 2 ? (int64_t)started : UNKNOWN;
    const int64_t code = field_signed(layout->result, result);
    if (mark->phase == PHASE_COMPLETE && code != INT64_MIN)
        mark->code = code < 0 ? -code : code;
    /* A finished context loses its magic and nothing else. */
    return (magic == RUN_MAGIC || (magic == 0 && !mark->active)) && owner == runner->address &&
           mark->epoch == epoch_after && mark->epoch > 0 && mark->epoch <= INT64_MAX;
}

enum runner_state runner_look(const struct runner *runner, uint64_t last_context,
                              struct run_mark *mark)
{
    const struct run_mark unknown = {.started = UNKNOWN, .code = UNKNOWN};
    uint64_t active = 0;
    *mark = unknown;
    if (!is_runner(runner) || !read_own(runner, runner->layout->runner.active_run, &active))
        return RUNNER_GONE;
    mark->active = active != 0;
    mark->context = active ? active : last_context;
    if (read_mark(runner, mark))
        return RUNNER_PRESENT;
    *mark = unknown;
    return active ? RUNNER_UNCLEAR : RUNNER_PRESENT;
}

bool runner_is_still_at(const struct runner *runner, const struct run_mark *mark)
{
    uint64_t active = 0;
    uint64_t epoch = 0;
    return read_own(runner, runner->layout->runner.active_run, &active) &&
           active == (mark->active ? mark->context : 0) &&
           (mark->context == 0 ||
            (read_epoch(runner, mark->context, &epoch) && epoch == mark->epoch));
}

bool runner_is_plausible(const struct runner *runner)
{
    const struct runner_layout *layout = &runner->layout->runner;
    uint64_t enabled = 0;
    uint64_t device = 0;
    uint64_t prefix = 0;
    char first = 0;
    return is_runner(runner) && read_own(runner, layout->stats_enabled, &enabled) && enabled <= 1 &&
           read_own(runner, layout->device, &device) &&
           field_signed(layout->device, device) >= -1 &&
           field_signed(layout->device, device) < DEVICE_LIMIT &&
           read_own(runner, layout->output_prefix.bytes, &prefix) &&
           (!field_exists(layout->output_prefix.bytes) ||
            remote_read(&runner->remote, prefix, &first, 1));
}

int64_t runner_device(const struct runner *runner)
{
    uint64_t device = 0;
    return read_own(runner, runner->layout->runner.device, &device) && device < DEVICE_LIMIT
               ? (int64_t)device
               : UNKNOWN;
}

bool runner_stats_enabled(const struct runner *runner)
{
    uint64_t enabled = 0;
    return !read_own(runner, runner->layout->runner.stats_enabled, &enabled) || enabled != 0;
}

void runner_capacities(const struct runner *runner, struct capacities *capacities)
{
    const struct runner_layout *layout = &runner->layout->runner;
    uint64_t valid = 0;
    struct span key = {0};
    const struct field_request requests[] = {{layout->sizes_valid, &valid},
                                             {layout->sizes_begin, &key.tail},
                                             {layout->sizes_end, &key.head}};
    int64_t sizes[RUNTIME_RINGS][RING_RESOURCES];
    if (!remote_fields(&runner->remote, runner->address, requests, COUNT_OF(requests)) || !valid ||
        key.head - key.tail != sizeof sizes ||
        !remote_read(&runner->remote, key.tail, sizes, sizeof sizes))
        return;
    for (int i = 1; i < pool_count(RUNTIME_RINGS); i++)
        capacities->of[i] = figure_max(sizes[pool_at(i).ring][pool_at(i).resource], 0);
}
