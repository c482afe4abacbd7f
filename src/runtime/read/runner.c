#include "runtime/read/runner.h"

#include "base/array.h"
#include "base/clock.h"

enum {
    DEVICE_LIMIT = 4096
};

uint64_t runner_first_word(const struct runner *runner)
{
    /* By the C++ ABI, objects point past the table's offset-to-top and type information. */
    return runner->bias + runner->layout->runner.vtable.address + 2 * sizeof(uint64_t);
}

bool runner_exists(const struct runner *runner)
{
    uint64_t word = 0;
    return remote_read(&runner->remote, runner->address, &word, sizeof word) &&
           word == runner_first_word(runner);
}

static bool read_own(const struct runner *runner, struct field field, uint64_t *value)
{
    return remote_field(&runner->remote, runner->address, field, value);
}

static bool holds_text(const struct runner *runner, struct text_field text)
{
    char path[PATH_MAX];
    return !field_exists(text.field) ||
           remote_text(&runner->remote, runner->address, text, path, sizeof path);
}

bool runner_is_plausible(const struct runner *runner)
{
    const struct runner_layout *layout = &runner->layout->runner;
    uint64_t enabled = 0;
    uint64_t device = 0;
    char last = 0;
    return runner_exists(runner) &&
           remote_read(&runner->remote, runner->address + layout->whole.size - 1, &last, 1) &&
           read_own(runner, layout->stats_enabled, &enabled) && enabled <= 1 &&
           read_own(runner, layout->device, &device) &&
           field_signed(layout->device, device) >= -1 &&
           field_signed(layout->device, device) < DEVICE_LIMIT &&
           holds_text(runner, layout->prefix) && holds_text(runner, layout->device_library);
}

int64_t runner_device(const struct runner *runner)
{
    uint64_t device = 0;
    return read_own(runner, runner->layout->runner.device, &device) && device < DEVICE_LIMIT
               ? (int64_t)device
               : UNKNOWN;
}

int64_t runner_runs_begun(const struct runner *runner)
{
    const struct symbol counter = runner->layout->run_counter;
    uint64_t count = 0;
    return counter.size > 0 && remote_field(&runner->remote, runner->bias + counter.address,
                                            (struct field){.size = counter.size}, &count)
               ? figure_max((int64_t)count, UNKNOWN)
               : UNKNOWN;
}

/* The context comes first: a runner does not take the settings of a run prepared during another. */
bool runner_stats_are_off(const struct runner *runner, uint64_t context)
{
    const struct layout *layout = runner->layout;
    uint64_t enabled = 0;
    if (context != 0 && layout_has(layout, PART_RUN_STATS_FLAG))
        return remote_field(&runner->remote, context, layout->context.stats_enabled, &enabled) &&
               !enabled;
    return layout_has(layout, PART_RUNNER_STATS_FLAG) &&
           read_own(runner, layout->runner.stats_enabled, &enabled) && !enabled;
}

bool runner_prefix(const struct runner *runner, uint64_t context, char prefix[PATH_MAX])
{
    const struct layout *layout = runner->layout;
    return remote_text(&runner->remote, context, layout->context.prefix, prefix, PATH_MAX) ||
           remote_text(&runner->remote, runner->address, layout->runner.prefix, prefix, PATH_MAX);
}

void runner_capacities(const struct runner *runner, struct capacities *capacities)
{
    const struct runner_layout *layout = &runner->layout->runner;
    uint64_t valid = 0;
    struct remote_list key;
    int64_t sizes[RUNTIME_RINGS][RING_RESOURCES];
    if (!read_own(runner, layout->sizes_valid, &valid) || !valid ||
        !remote_list(&runner->remote, runner->address, &layout->sizes, &key) ||
        key.count * layout->sizes.stride != sizeof sizes ||
        !remote_read(&runner->remote, key.first, sizes, sizeof sizes))
        return;
    for (int i = 1; i < pool_count(RUNTIME_RINGS); i++)
        capacities->of[i] = figure_max(sizes[pool_at(i).ring][pool_at(i).resource], 0);
}

static int64_t read_timeout(const struct runner *runner, struct field field, int64_t unit)
{
    uint64_t value = 0;
    const int64_t count = read_own(runner, field, &value) ? field_signed(field, value) : 0;
    return count > 0 && count < INT64_MAX / unit ? count * unit : UNKNOWN;
}

struct runner_timeouts runner_timeouts(const struct runner *runner)
{
    const struct runner_layout *layout = &runner->layout->runner;
    return (struct runner_timeouts){
        .kernel = read_timeout(runner, layout->timeouts.kernel_us, MILLISECOND / 1000),
        .stream = read_timeout(runner, layout->timeouts.stream_ms, MILLISECOND),
        .scheduler = read_timeout(runner, layout->timeouts.scheduler_ms, MILLISECOND),
    };
}
