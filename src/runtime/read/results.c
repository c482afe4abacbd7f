#include "runtime/read/results.h"

enum {
    VERDICT_ERROR = 2,
    SLOT_LIMIT = 32,
};

/* A region is reused without being cleared, so it counts only with this run's epoch in it. */
static bool read_region(const struct runner *runner, uint64_t region, uint64_t epoch, int64_t *code)
{
    const struct results_layout *layout = &runner->layout->results;
    uint64_t published = 0;
    uint64_t verdict = 0;
    uint64_t value = 0;
    const struct field_request requests[] = {
        {layout->epoch, &published}, {layout->verdict, &verdict}, {layout->code, &value}};
    if (!remote_fields(&runner->remote, region, requests, COUNT_OF(requests)) || published != epoch)
        return false;
    const int64_t negated = field_signed(layout->code, value);
    *code = verdict == VERDICT_ERROR && negated < 0 && negated >= INT32_MIN ? -negated : UNKNOWN;
    return true;
}

int64_t results_failure_code(const struct runner *runner, uint64_t epoch)
{
    const struct results_layout *layout = &runner->layout->results;
    int64_t code = UNKNOWN;
    struct remote_list slots;
    remote_list(&runner->remote, runner->address, &layout->slots, &slots);
    for (uint64_t i = 0; i < slots.count && i < SLOT_LIMIT; i++)
        if (read_region(runner, slots.first + i * layout->slots.stride + layout->in_slot.offset,
                        epoch, &code))
            return code;
    for (struct map_entry call = {0};
         remote_map_next(&runner->remote, runner->address, layout->by_epoch, &call);)
        if (call.key == epoch &&
            read_region(runner, call.value + layout->in_map.offset, epoch, &code))
            break;
    return code;
}

uint64_t results_oldest_open(const struct runner *runner, uint64_t after)
{
    const struct results_layout *layout = &runner->layout->results;
    uint64_t oldest = 0;
    int64_t code = UNKNOWN;
    for (struct map_entry call = {0};
         remote_map_next(&runner->remote, runner->address, layout->by_epoch, &call);)
        if (call.key > after && call.key < INT64_MAX / 2 && (oldest == 0 || call.key < oldest) &&
            !read_region(runner, call.value + layout->in_map.offset, call.key, &code))
            oldest = call.key;
    return oldest;
}
