#include "runtime/read/context.h"

#include <string.h>

#include "runtime/read/results.h"

#define RUN_MAGIC UINT64_C(0x534d504c52554e31)

enum {
    FIRST_HOST_CODE = 1000, /* the runtime's codes for failures on the host, from -1000 down */
    RANK_LIMIT = 1 << 24,
};

static int64_t positive(uint64_t value)
{
    return value > 0 && value < INT64_MAX / 2 ? (int64_t)value : UNKNOWN;
}

/* Early builds have no epoch, or leave it at 0 in a blocking call. The log's number serves then. */
uint64_t context_epoch(const struct runner *runner, uint64_t context)
{
    const struct context_layout *layout = &runner->layout->context;
    uint64_t epoch = 0;
    const bool read =
        remote_field(&runner->remote, context, layout->epoch, &epoch) &&
        (epoch != 0 || remote_field(&runner->remote, context, layout->number, &epoch));
    return read && figure_known(positive(epoch)) ? epoch : 0;
}

/*
 * A simulator returns the runtime's code, negated, and hardware returns the driver's. Both also
 * return -1 for any failure that has no code, so that is not the runtime's code 1.
 */
static struct run_result result_of(const struct runner *runner, int64_t result)
{
    const int64_t least_own = runner->access == ACCESS_DEVICE_ADDRESS ? 2 : FIRST_HOST_CODE;
    const bool is_own = result == 0 || (result <= -least_own && result >= INT32_MIN);
    const bool is_drivers = result > 0 && runner->access != ACCESS_DEVICE_ADDRESS;
    return (struct run_result){.failed = result != 0,
                               .code = is_own ? -result : UNKNOWN,
                               .driver_code = is_drivers ? result : UNKNOWN};
}

/* The result is written before the phase, so it is read after it. */
static void read_result(const struct runner *runner, struct run_mark *mark)
{
    const struct field field = runner->layout->context.result;
    uint64_t result = 0;
    if (field_exists(field) && remote_field(&runner->remote, mark->context, field, &result))
        mark->result = result_of(runner, field_signed(field, result));
    if (mark->result.failed && !figure_known(mark->result.code))
        mark->result.code = results_failure_code(runner, mark->epoch);
}

static int64_t read_rank(const struct runner *runner, uint64_t context)
{
    static const uint8_t NO_OWNER[RANK_OWNER_LIMIT];
    const struct context_layout *layout = &runner->layout->context;
    uint8_t owner[RANK_OWNER_LIMIT];
    uint64_t rank = 0;
    return layout_has(runner->layout, PART_RANK) &&
                   remote_read(&runner->remote, context + layout->rank_owner.offset, owner,
                               layout->rank_owner.size) &&
                   memcmp(owner, NO_OWNER, layout->rank_owner.size) != 0 &&
                   remote_field(&runner->remote, context, layout->rank, &rank) && rank < RANK_LIMIT
               ? (int64_t)rank
               : UNKNOWN;
}

static bool read_progress(const struct runner *runner, struct run_mark *mark)
{
    const struct context_layout *layout = &runner->layout->context;
    uint64_t number = 0;
    uint64_t started = 0;
    uint64_t launched = 0;
    uint64_t phase = 0;
    uint64_t on_callers_stream = 0;
    const struct field_request progress[] = {
        {layout->program, &mark->program}, {layout->number, &number},
        {layout->started, &started},       {layout->launched, &launched},
        {layout->phase, &phase},           {layout->on_callers_stream, &on_callers_stream}};
    if (!remote_fields(&runner->remote, mark->context, progress, COUNT_OF(progress)))
        return false;
    mark->has_program = field_exists(layout->program);
    mark->number = positive(number);
    mark->started = positive(started);
    mark->launched = positive(launched);
    mark->on_callers_stream = on_callers_stream != 0;
    mark->phase = phase == layout->running    ? PHASE_RUNNING
                  : phase == layout->complete ? PHASE_COMPLETE
                                              : PHASE_PREPARING;
    return true;
}

enum context_state context_read(const struct runner *runner, uint64_t context,
                                struct run_mark *mark)
{
    const struct context_layout *layout = &runner->layout->context;
    uint64_t magic = 0;
    uint64_t owner = 0;
    uint64_t dispatch = 0;
    const struct field_request identity[] = {
        {layout->magic, &magic}, {layout->runner, &owner}, {layout->dispatch, &dispatch}};
    struct run_mark read = *mark = run_mark_new();
    read.context = context;
    read.epoch = context_epoch(runner, context);
    if (read.epoch == 0 || !remote_fields(&runner->remote, context, identity, COUNT_OF(identity)) ||
        (magic != RUN_MAGIC && magic != 0) || owner != runner->address ||
        !read_progress(runner, &read))
        return CONTEXT_INVALID;
    read.dispatch = positive(dispatch);
    read.rank = read_rank(runner, context);
    if (read.phase == PHASE_COMPLETE)
        read_result(runner, &read);
    if (context_epoch(runner, context) != read.epoch)
        return CONTEXT_INVALID;
    *mark = read;
    return magic == RUN_MAGIC ? CONTEXT_LIVE : CONTEXT_DESTROYED;
}
