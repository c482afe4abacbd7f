#include "profile/spot_totals.h"

#include <string.h>

#include "base/figure.h"
#include "base/format.h"

/* The profiler leaves lines of the toolkit's own headers out of its lists, and so do we. */
#define TOOLKIT_FOLDER "ascend-toolkit"

enum {
    CALL_DEPTH_LIMIT = 64
};

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static char *copy_unless_empty(const char *text)
{
    return text && *text ? memory_copy_text(text) : NULL;
}

static int64_t line_number_of(const char *location)
{
    const char *const colon = strrchr(or_empty(location), ':');
    int64_t line = 0;
    return colon && parse_count(colon + 1, &line) ? line : UNKNOWN;
}

static void add_spot(struct spot_list *list, const struct spot_entry *entry)
{
    struct hot_spot spot = {
        .location = copy_unless_empty(entry->location),
        .text = copy_unless_empty(entry->instruction),
        .address = copy_unless_empty(entry->address),
        .pipe = copy_unless_empty(entry->pipe),
        .line = line_number_of(entry->location),
        .position = list->spots.count,
    };
    for (size_t i = 0; i < COST_COUNT; i++)
        spot.costs[i] = MISSING;
    ARRAY_PUSH(&list->spots, spot);
}

bool spot_totals_add(struct spot_totals *totals, const struct spot_entry *entry)
{
    char *const key =
        memory_format("%s\n%s\n%s\n%s", or_empty(entry->address), or_empty(entry->instruction),
                      or_empty(entry->pipe), or_empty(entry->location));
    const bool is_full = totals->list.spots.count == SPOT_LIMIT;
    const uint32_t index = catalog_add(&totals->keys, key, strlen(key), is_full ? 0 : INT32_MAX);
    free(key);
    if (index == CATALOG_NONE)
        return false;
    if (index == totals->list.spots.count)
        add_spot(&totals->list, entry);
    double *const costs = totals->list.spots.items[index].costs;
    costs[COST_CYCLES] = measurement_sum(costs[COST_CYCLES], entry->cycles);
    costs[COST_TIME] = measurement_sum(costs[COST_TIME], entry->time);
    costs[COST_EXECUTED] = measurement_sum(costs[COST_EXECUTED], entry->executed);
    return true;
}

/* What the events with one label add up to. An instruction always runs on the same pipe. */
struct label_total {
    const char *pipe;
    double time;
    size_t count;
};

static void add_track(struct label_total *labels, const struct track *track, const char *pipe)
{
    ARRAY_EACH (interval, &track->intervals) {
        if (interval->label == CATALOG_NONE)
            continue;
        struct label_total *const total = &labels[interval->label];
        total->pipe = pipe;
        total->time += interval->end - interval->start;
        total->count++;
    }
}

/* These two are the delays before an instruction starts, and carry that instruction's address. */
static bool is_issue_delay(const char *name)
{
    return strcmp(name, "cache_time") == 0 || strcmp(name, "ccu_time") == 0;
}

static bool add_label(struct spot_totals *instructions, struct spot_totals *lines,
                      const struct lanes *timeline, uint32_t label, const struct label_total *total)
{
    struct interval_text text =
        lanes_describe(timeline, &(struct interval){.label = label, .detail = CATALOG_NONE});
    if (!*text.address || is_issue_delay(text.name)) {
        interval_text_free(&text);
        return true;
    }
    string_list calls = lanes_call_stack(timeline, label, CALL_DEPTH_LIMIT);
    struct spot_entry entry = {
        .cycles = MISSING, .time = total->time, .executed = (double)total->count};
    const char *innermost = NULL;
    bool fits = true;
    ARRAY_EACH (call, &calls) {
        if (strstr(*call, TOOLKIT_FOLDER))
            continue;
        innermost = innermost ? innermost : *call;
        entry.location = *call;
        fits = spot_totals_add(lines, &entry) && fits;
    }
    entry.address = text.address;
    entry.instruction = text.name;
    entry.pipe = total->pipe;
    entry.location = innermost || calls.count == 0 ? innermost : calls.items[0];
    fits = spot_totals_add(instructions, &entry) && fits;
    string_list_free(&calls);
    interval_text_free(&text);
    return fits;
}

bool spot_totals_add_timeline(struct spot_totals *instructions, struct spot_totals *lines,
                              const struct lanes *timeline)
{
    const size_t count = timeline->labels.ends.count;
    struct label_total *const labels = memory_new(count, sizeof *labels);
    ARRAY_EACH (lane, &timeline->lanes) {
        if (strcmp(lane->pipe, "USERMARK") == 0) /* spans of the user's, over many instructions */
            continue;
        add_track(labels, &lane->work, lane->pipe);
        add_track(labels, &lane->waits, lane->pipe);
    }
    bool fits = true;
    for (uint32_t label = 0; fits && label < count; label++) {
        if (labels[label].count > 0)
            fits = add_label(instructions, lines, timeline, label, &labels[label]);
    }
    free(labels);
    return fits;
}

static void fill_locations(const struct spot_list *from, struct spot_list *to)
{
    struct catalog addresses = {0};
    ARRAY(const char *) locations = {0}; /* item i is that of address i */
    ARRAY_EACH (spot, &from->spots) {
        if (spot->address && spot->location &&
            catalog_add(&addresses, spot->address, strlen(spot->address), INT32_MAX) ==
                locations.count)
            ARRAY_PUSH(&locations, spot->location);
    }
    ARRAY_EACH (spot, &to->spots) {
        if (!spot->address || spot->location)
            continue;
        const uint32_t known = catalog_add(&addresses, spot->address, strlen(spot->address), 0);
        if (known < locations.count)
            spot->location = memory_copy_text(locations.items[known]);
    }
    ARRAY_FREE(&locations);
    catalog_free(&addresses);
}

void spot_totals_fill(struct spot_totals *totals, struct spot_list *list)
{
    if (list->spots.count == 0) {
        spot_list_free(list);
        *list = totals->list;
        totals->list = (struct spot_list){0};
    } else {
        fill_locations(&totals->list, list);
    }
    spot_totals_free(totals);
}

void spot_totals_free(struct spot_totals *totals)
{
    spot_list_free(&totals->list);
    catalog_free(&totals->keys);
}
