/* The JSON of what concerns the kernel's code: its timeline, hot spots and on-chip memory. */
#include "out/profile/json_parts.h"

/* Sums of times gather rounding errors, which have no place in the output. */
static double to_picoseconds(double microseconds)
{
    return round(microseconds * 1e6) / 1e6;
}

static void put_track(json_object *lane, const char *time_key, const char *share_key,
                      const struct lanes *lanes, const struct track *track)
{
    const double time = to_picoseconds(track->whole.total);
    part_put_number(lane, time_key, time);
    part_put_number(lane, share_key, measurement_share(time, to_picoseconds(lanes_length(lanes))));
}

void part_timeline(json_object *section, const struct profile *profile)
{
    const struct lanes *const timeline = &profile->timeline;
    const double length = lanes_length(timeline);
    part_put_number(section, "start_us", isnan(length) ? MISSING : timeline->start);
    part_put_number(section, "duration_us", to_picoseconds(length));
    part_put_count(section, "events", (int64_t)timeline->event_count);
    json_object *const lanes = part_put_list(section, "lanes");
    ARRAY_EACH (lane, &timeline->lanes) {
        json_object *const entry = part_append_object(lanes);
        part_put_text(entry, "core", lane->core);
        part_put_text(entry, "pipe", lane->pipe);
        part_put_count(entry, "events", (int64_t)lane_event_count(lane));
        put_track(entry, "busy_us", "busy_share", timeline, &lane->work);
        put_track(entry, "wait_us", "wait_share", timeline, &lane->waits);
    }
    json_object *const counters = part_put_list(section, "counters");
    ARRAY_EACH (counter, &timeline->counters) {
        json_object *const entry = part_append_object(counters);
        part_put_text(entry, "name", counter->name);
        part_put_count(entry, "n", (int64_t)counter->samples);
        part_put_number(entry, "mean", counter->sum / (double)counter->samples);
        part_put_number(entry, "max", counter->max);
    }
}

static void put_costs(json_object *entry, const struct spot_list *list, const struct hot_spot *spot)
{
    part_put_number(entry, "cycles", spot->costs[COST_CYCLES]);
    part_put_number(entry, "stall_percent", spot->costs[COST_STALLS]);
    part_put_number(entry, "executed", spot->costs[COST_EXECUTED]);
    part_put_number(entry, "share", spot_share(list, spot));
    json_object *const others = part_put_object(entry, "other");
    ARRAY_EACH (extra, &spot->extras)
        part_put_number(others, pool_text(&list->column_names, extra->column), extra->value);
}

void part_hot_spots(json_object *section, const struct profile *profile)
{
    const struct hot_spots *const hot = &profile->hot_spots;
    json_object *const instructions = part_put_list(section, "instructions");
    ARRAY_EACH (spot, &hot->instructions.spots) {
        json_object *const entry = part_append_object(instructions);
        part_put_text(entry, "address", spot->address);
        part_put_text(entry, "instruction", spot->text);
        part_put_text(entry, "pipe", spot->pipe);
        part_put_text(entry, "location", spot->location);
        put_costs(entry, &hot->instructions, spot);
    }
    json_object *const lines = part_put_list(section, "lines");
    ARRAY_EACH (spot, &hot->lines.spots) {
        json_object *const entry = part_append_object(lines);
        part_put_text(entry, "location", spot->location);
        part_put_count(entry, "line", spot->line);
        part_put_text(entry, "source", spot->text);
        put_costs(entry, &hot->lines, spot);
    }
    json_object *const stalls = part_put_list(section, "stall_reasons");
    ARRAY_EACH (reason, &hot->stalls) {
        json_object *const entry = part_append_object(stalls);
        part_put_text(entry, "name", reason->name);
        part_put_number(entry, "samples", reason->samples);
        part_put_number(entry, "share", stall_share(hot, reason));
    }
}

static void put_allocation(json_object *entry, const struct allocation *allocation)
{
    part_put_text(entry, "buffer", allocation->buffer);
    part_put_count(entry, "bytes", allocation->bytes);
    json_object *const offsets = part_put_list(entry, "offsets");
    ARRAY_EACH (offset, &allocation->offsets)
        json_object_array_add(offsets,
                              figure_known(*offset) ? json_object_new_int64(*offset) : NULL);
    part_put_count(entry, "allocated_at", allocation->allocated_at);
    part_put_count(entry, "start", allocation->start);
    part_put_count(entry, "end", allocation->end);
    json_object_object_add(entry, "temporary", json_object_new_boolean(allocation->temporary));
    part_put_text(entry, "location", allocation->location);
}

void part_onchip(json_object *section, const struct profile *profile)
{
    part_put_text(section, "kernel", profile->onchip.kernel);
    json_object *const scopes = part_put_list(section, "scopes");
    ARRAY_EACH (scope, &profile->onchip.scopes) {
        json_object *const entry = part_append_object(scopes);
        part_put_text(entry, "scope", scope->name);
        part_put_text(entry, "status", scope->status);
        part_put_text(entry, "error", scope->error);
        part_put_count(entry, "peak_bytes", scope->peak);
        part_put_count(entry, "peak_at", scope->peak_at);
        part_put_count(entry, "footprint_bytes", scope->footprint);
        json_object *const allocations = part_put_list(entry, "allocations");
        ARRAY_EACH (allocation, &scope->allocations)
            put_allocation(part_append_object(allocations), allocation);
    }
}
