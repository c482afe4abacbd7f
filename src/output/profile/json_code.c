/* JSON for the sections on the kernel's code: its timeline, hot spots and on-chip memory. */
#include "output/profile/json_parts.h"

/* Rounds away the floating-point errors that build up in a sum of times. */
static double to_picoseconds(double microseconds)
{
    return round(microseconds * 1e6) / 1e6;
}

static void put_track(json_object *lane, const char *time_key, const char *share_key,
                      const struct lanes *lanes, const struct track *track)
{
    const double time = to_picoseconds(track->whole.total);
    json_put_number(lane, time_key, time);
    json_put_number(lane, share_key, measurement_share(time, to_picoseconds(lanes_length(lanes))));
}

void part_timeline(json_object *section, const struct profile *profile)
{
    const struct lanes *const timeline = &profile->timeline;
    const double length = lanes_length(timeline);
    json_put_number(section, "start_us", isnan(length) ? MISSING : timeline->start);
    json_put_number(section, "duration_us", to_picoseconds(length));
    json_put_figure(section, "events", (int64_t)timeline->event_count);
    json_object *const lanes = json_put_array(section, "lanes");
    ARRAY_EACH (lane, &timeline->lanes) {
        json_object *const entry = json_push_object(lanes);
        json_put_text(entry, "core", lane->core);
        json_put_text(entry, "pipe", lane->pipe);
        json_put_figure(entry, "events", (int64_t)lane_event_count(lane));
        put_track(entry, "busy_us", "busy_share", timeline, &lane->work);
        put_track(entry, "wait_us", "wait_share", timeline, &lane->waits);
    }
    json_object *const counters = json_put_array(section, "counters");
    ARRAY_EACH (counter, &timeline->counters) {
        json_object *const entry = json_push_object(counters);
        json_put_text(entry, "name", counter->name);
        json_put_figure(entry, "n", (int64_t)counter->samples);
        json_put_number(entry, "mean", counter->sum / (double)counter->samples);
        json_put_number(entry, "max", counter->max);
    }
}

static void put_costs(json_object *entry, const struct spot_list *list, const struct hot_spot *spot)
{
    json_put_number(entry, "cycles", spot->costs[COST_CYCLES]);
    json_put_number(entry, "time_us", to_picoseconds(spot->costs[COST_TIME]));
    json_put_number(entry, "stall_percent", spot->costs[COST_STALLS]);
    json_put_number(entry, "executed", spot->costs[COST_EXECUTED]);
    json_put_number(entry, "share", spot_share(list, spot));
    json_object *const others = json_put_object(entry, "other");
    ARRAY_EACH (extra, &spot->extras)
        json_put_number(others, catalog_text(&list->column_names, extra->column), extra->value);
}

void part_hot_spots(json_object *section, const struct profile *profile)
{
    const struct hot_spots *const hot = &profile->hot_spots;
    json_object *const instructions = json_put_array(section, "instructions");
    ARRAY_EACH (spot, &hot->instructions.spots) {
        json_object *const entry = json_push_object(instructions);
        json_put_text(entry, "address", spot->address);
        json_put_text(entry, "instruction", spot->text);
        json_put_text(entry, "pipe", spot->pipe);
        json_put_text(entry, "location", spot->location);
        put_costs(entry, &hot->instructions, spot);
    }
    json_object *const lines = json_put_array(section, "lines");
    ARRAY_EACH (spot, &hot->lines.spots) {
        json_object *const entry = json_push_object(lines);
        json_put_text(entry, "location", spot->location);
        json_put_figure(entry, "line", spot->line);
        json_put_text(entry, "source", spot->text);
        put_costs(entry, &hot->lines, spot);
    }
    json_object *const stalls = json_put_array(section, "stall_reasons");
    ARRAY_EACH (reason, &hot->stalls) {
        json_object *const entry = json_push_object(stalls);
        json_put_text(entry, "name", reason->name);
        json_put_number(entry, "samples", reason->samples);
        json_put_number(entry, "share", stall_share(hot, reason));
    }
}

static void put_allocation(json_object *entry, const struct allocation *allocation)
{
    json_put_text(entry, "buffer", allocation->buffer);
    json_put_figure(entry, "bytes", allocation->bytes);
    json_object *const offsets = json_put_array(entry, "offsets");
    ARRAY_EACH (offset, &allocation->offsets)
        json_object_array_add(offsets,
                              figure_known(*offset) ? json_object_new_int64(*offset) : NULL);
    json_put_figure(entry, "allocated_at", allocation->allocated_at);
    json_put_figure(entry, "start", allocation->start);
    json_put_figure(entry, "end", allocation->end);
    json_put_flag(entry, "temporary", allocation->temporary);
    json_put_text(entry, "location", allocation->location);
}

void part_onchip(json_object *section, const struct profile *profile)
{
    json_put_text(section, "kernel", profile->onchip.kernel);
    json_object *const scopes = json_put_array(section, "scopes");
    ARRAY_EACH (scope, &profile->onchip.scopes) {
        json_object *const entry = json_push_object(scopes);
        json_put_text(entry, "scope", scope->name);
        json_put_text(entry, "status", scope->status);
        json_put_text(entry, "error", scope->error);
        json_put_figure(entry, "peak_bytes", scope->peak);
        json_put_figure(entry, "peak_at", scope->peak_at);
        json_put_figure(entry, "footprint_bytes", scope->footprint);
        json_object *const allocations = json_put_array(entry, "allocations");
        ARRAY_EACH (allocation, &scope->allocations)
            put_allocation(json_push_object(allocations), allocation);
    }
}
