#include "runtime/read/region.h"

#include <string.h>

#include "base/array.h"

enum {
    RANGE_LIMIT = 256,
    COMPARE_BYTES = 16384,
};

/* A local copy of the header and of the state that follows it. */
struct copy {
    const struct transport_layout *layout;
    uint8_t bytes[REGION_SIZE_LIMIT];
};

static uint64_t header_value(const struct copy *copy, struct field field)
{
    return field_get(copy->bytes, copy->layout->header.whole.size, field);
}

static uint64_t state_value(const struct copy *copy, struct field field)
{
    return field_get(copy->bytes + copy->layout->header.whole.size, copy->layout->state.whole.size,
                     field);
}

static uint64_t find_in_map(const struct runner *runner, struct map_field map, uint64_t device)
{
    uint64_t host = 0;
    for (struct map_entry entry = {0};
         remote_map_next(&runner->remote, runner->address, map, &entry);)
        if (entry.key == device)
            return remote_read(&runner->remote, entry.value, &host, sizeof host) ? host : 0;
    return 0;
}

static uint64_t find_in_ranges(const struct runner *runner, const struct transport_layout *layout,
                               uint64_t device)
{
    struct remote_list ranges;
    uint64_t begin = 0;
    uint64_t end = 0;
    uint64_t host = 0;
    const struct field_request range[] = {{layout->range.device_begin, &begin},
                                          {layout->range.device_end, &end},
                                          {layout->range.host_begin, &host}};
    remote_list(&runner->remote, runner->address, &layout->collector.ranges, &ranges);
    for (uint64_t i = 0; i < ranges.count && i < RANGE_LIMIT; i++) {
        if (!remote_fields(&runner->remote, ranges.first + i * layout->collector.ranges.stride,
                           range, COUNT_OF(range)))
            return 0;
        if (begin <= device && device < end)
            return host + (device - begin);
    }
    return 0;
}

/* Where the process itself sees a device address, or 0. */
static uint64_t translate(const struct runner *runner, const struct transport_layout *layout,
                          uint64_t device)
{
    if (runner->access == ACCESS_DEVICE_ADDRESS)
        return device;
    const uint64_t host = find_in_map(runner, layout->collector.addresses, device);
    return host ? host : find_in_ranges(runner, layout, device);
}

/* Adds the buffer to the list, and its records to `*totals`, which turns UNKNOWN on a failure. */
static void note_buffer(struct region *region, const struct runner *runner,
                        struct pending_buffer buffer, uint64_t epoch, int64_t *totals)
{
    const struct transport_layout *layout = region->layout;
    const struct remote remote = remote_with_hidden(&runner->remote);
    uint64_t stamp = 0;
    const struct field_request requests[] = {{layout->buffer.count, &buffer.count},
                                             {layout->buffer.epoch, &stamp}};
    if (region->pending_count == PENDING_LIMIT ||
        !remote_fields(&remote, translate(runner, layout, buffer.address), requests, 2) ||
        buffer.count > layout->buffer.records.count) {
        *totals = UNKNOWN;
    } else if (stamp == 0 || stamp == epoch) {
        region->pending[region->pending_count++] = buffer;
        *totals += figure_known(*totals) ? (int64_t)buffer.count : 0;
    }
}

static void read_queues(struct region *region, const struct runner *runner, const struct copy *copy,
                        uint64_t epoch)
{
    const struct transport_layout *layout = region->layout;
    const uint32_t queues = layout->header.queue_heads.count;
    const uint32_t length = layout->header.queued_buffer.count / queues;
    int64_t *queued = &region->counters.queued;
    *queued = 0;
    for (uint32_t queue = 0; queue < queues && figure_known(*queued); queue++) {
        const uint64_t head = header_value(copy, field_at(layout->header.queue_heads, queue));
        const uint64_t tail = header_value(copy, field_at(layout->header.queue_tails, queue));
        if (head >= length || tail >= length)
            *queued = UNKNOWN;
        for (uint64_t at = head; figure_known(*queued) && at != tail; at = (at + 1) % length) {
            const uint32_t slot = queue * length + (uint32_t)at;
            const struct pending_buffer buffer = {
                .address = header_value(copy, field_at(layout->header.queued_buffer, slot))};
            note_buffer(region, runner, buffer, epoch, queued);
        }
    }
}

static void read_current(struct region *region, const struct runner *runner,
                         const struct copy *copy, uint64_t epoch)
{
    const struct pending_buffer current = {.address =
                                               state_value(copy, region->layout->state.buffer)};
    region->counters.buffered = 0;
    /* For a moment, a buffer that was just handed over is in both places. */
    const bool handed_over = region->pending_count > 0 &&
                             region->pending[region->pending_count - 1].address == current.address;
    if (current.address != 0 && !handed_over)
        note_buffer(region, runner, current, epoch, &region->counters.buffered);
}

/* Later builds stop a counter at its largest value. */
static int64_t read_counter(const struct copy *copy, struct field field)
{
    const uint64_t value = state_value(copy, field);
    return value == UINT32_MAX || value > INT64_MAX ? UNKNOWN : (int64_t)value;
}

static bool is_holding_device_back(const struct copy *copy)
{
    const struct transport_layout *layout = copy->layout;
    for (size_t i = 0; i < COUNT_OF(layout->header.waits); i++)
        if (header_value(copy, layout->header.waits[i]) != 0)
            return true;
    /* In a build without those flags: the device has no buffer, and there is none to take. */
    return !field_exists(layout->header.waits[0]) && field_exists(layout->state.free_head) &&
           state_value(copy, layout->state.buffer) == 0 &&
           state_value(copy, layout->state.total) > 0 &&
           state_value(copy, layout->state.free_head) == state_value(copy, layout->state.free_tail);
}

static void read_figures(struct region *region, const struct copy *copy)
{
    const struct transport_layout *layout = region->layout;
    struct counters *counters = &region->counters;
    counters->total = read_counter(copy, layout->state.total);
    if (figure_known(counters->total))
        counters->total = figure_sum(counters->total, read_counter(copy, layout->state.overflow));
    counters->dropped = read_counter(copy, layout->state.dropped);
    counters->fatal = header_value(copy, layout->header.fatal) != 0;
    counters->blocking = is_holding_device_back(copy);

    for (int i = 0; i < POOL_LIMIT; i++) {
        const struct pool pool = pool_at(i);
        const struct field field = layout->header.capacities[pool.resource];
        const uint32_t ring = pool.ring == NO_RING ? 0 : (uint32_t)pool.ring;
        if (pool.ring == NO_RING || ring < field.count)
            region->capacities.of[i] =
                figure_max(field_signed(field, header_value(copy, field_at(field, ring))), 0);
    }
}

/*
 * A buffer's own number runs on from run to run in later builds, so its position comes from the
 * counts: all that the device made and did not drop, less what is in the pending buffers. The
 * device counts a record just before it writes it. A sum that is off by more was caught moving.
 */
static void place_buffers(struct region *region)
{
    const struct counters *counters = &region->counters;
    const int64_t length = region->layout->buffer.records.count;
    const bool known = figure_known(counters->total) && figure_known(counters->dropped) &&
                       figure_known(counters->queued) && figure_known(counters->buffered);
    const int64_t before = known ? counters->total - counters->dropped : UNKNOWN;
    int64_t position = before - counters->queued - counters->buffered;
    if (!known || position < 0 || length == 0 || position % length > 1)
        position = UNKNOWN;
    else
        position -= position % length;
    for (size_t i = 0; i < region->pending_count; i++) {
        region->pending[i].position = position;
        if (figure_known(position))
            position += (int64_t)region->pending[i].count;
    }
}

static uint64_t region_address(const struct runner *runner, const struct transport_layout *layout)
{
    uint64_t host = 0;
    uint64_t device = 0;
    const struct field_request requests[] = {{layout->collector.host_region, &host},
                                             {layout->collector.device_region, &device}};
    if (!remote_fields(&runner->remote, runner->address, requests, 2) || !host || !device)
        return 0;
    return runner->access == ACCESS_DEVICE_ADDRESS ? device : host;
}

enum region_state region_read(struct region *region, const struct runner *runner,
                              enum collector collector, uint64_t epoch)
{
    const struct transport_layout *layout =
        collector == COLLECTOR_DEP_GEN ? &runner->layout->dep_gen : &runner->layout->scope_stats;
    *region = (struct region){.layout = layout, .counters = counters_new(collector)};
    const uint64_t address = region_address(runner, layout);
    uint64_t collected = 0;
    if (address == 0 ||
        !remote_field(&runner->remote, runner->address, layout->collector.collected, &collected))
        return REGION_ABSENT;
    region->counters.collected = figure_max((int64_t)collected, UNKNOWN);

    const struct remote remote = remote_with_hidden(&runner->remote);
    struct copy copy;
    copy.layout = layout;
    const bool readable = runner->access != ACCESS_NONE && field_exists(layout->header.whole) &&
                          remote_read(&remote, address, copy.bytes,
                                      layout->header.whole.size + layout->state.whole.size);
    if (readable) {
        read_figures(region, &copy);
        read_queues(region, runner, &copy, epoch);
        read_current(region, runner, &copy, epoch);
        place_buffers(region);
    }
    if (region_address(runner, layout) != address)
        return REGION_ABSENT;
    return readable ? REGION_READ : REGION_HIDDEN;
}

bool region_copy(const struct region *region, const struct runner *runner,
                 const struct pending_buffer *buffer, uint64_t first, uint8_t *out)
{
    const struct remote remote = remote_with_hidden(&runner->remote);
    const struct field records = region->layout->buffer.records;
    const uint64_t host = translate(runner, region->layout, buffer->address);
    const uint64_t address = host + records.offset + first * records.stride;
    const size_t length = (buffer->count - first) * records.stride;
    if (host == 0 || !remote_read(&remote, address, out, length))
        return false;
    for (size_t at = 0; at < length; at += COMPARE_BYTES) {
        uint8_t again[COMPARE_BYTES];
        const size_t part = length - at < sizeof again ? length - at : sizeof again;
        if (!remote_read(&remote, address + at, again, part) || memcmp(again, out + at, part) != 0)
            return false;
    }
    return true;
}

bool region_kept(const struct region *before, const struct region *after,
                 const struct pending_buffer *buffer)
{
    for (const struct pending_buffer *later = after->pending;
         later < after->pending + after->pending_count; later++)
        if (later->address == buffer->address && later->position == buffer->position)
            return later->count >= buffer->count &&
                   after->counters.dropped == before->counters.dropped;
    return false;
}
