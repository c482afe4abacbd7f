#include "model/diagnosis/sizing.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "model/diagnosis/ring_variables.h"

/*
 * Device memory for each unit of a ring. A window slot is a quarter of the 19.6 KB that a public
 * measurement gave for a slot on all four rings. A dep entry is 16 bytes, and a spill entry 8.
 */
static const int64_t BYTES_PER_UNIT[RING_RESOURCES] = {4900, 1, 24};
static const int64_t SMALLEST[RING_RESOURCES] = {4, 1024, 4};
static const int64_t LARGEST[RING_RESOURCES] = {INT64_C(1) << 30, INT64_C(1) << 48,
                                                INT64_C(1) << 30};

int64_t sizing_device_bytes(enum resource resource, int64_t amount)
{
    return figure_min(amount, LARGEST[resource]) * BYTES_PER_UNIT[resource];
}

/* A power of two, as windows must be and pypto wants of heaps, with a quarter to spare. */
static int64_t size_for(enum resource resource, int64_t need, int64_t capacity)
{
    const int64_t wanted =
        figure_max(figure_sum(need, need / 4), figure_sum(capacity, capacity / 2));
    int64_t size = SMALLEST[resource];
    while (size < wanted && size < LARGEST[resource])
        size *= 2;
    return size;
}

/* The spill pool must hold one task's producers, and those are at most the ring's live tasks. */
static int64_t spill_need(const struct snapshot *snapshot)
{
    int64_t head = UNKNOWN;
    int64_t tail = UNKNOWN;
    struct log_cursor at = {0};
    for (const struct log_entry *entry; (entry = snapshot_next_entry(snapshot, &at));) {
        if (entry->kind == LOG_POOL_STATE) {
            head = figure_or(head, entry->fields[FIELD_HEAD]);
            tail = figure_or(tail, entry->fields[FIELD_TAIL]);
        }
    }
    return figure_known(head) && figure_known(tail) ? head - tail : UNKNOWN;
}

static int64_t need_at_failure(const struct snapshot *snapshot, const struct verdict *verdict)
{
    const int64_t request = figure_or(verdict->request, 1);
    if (verdict->kind == VERDICT_REQUEST_TOO_LARGE)
        return figure_or(verdict->request, figure_sum(verdict->size, 1));
    const int64_t blocked = figure_sum(figure_or(verdict->used, verdict->size), request);
    return verdict->kind == VERDICT_FANIN_SPILL ? figure_max(blocked, spill_need(snapshot))
                                                : blocked;
}

static void enlarge(struct sizing *sizing, struct pool pool, int64_t capacity, int64_t need,
                    const char *why)
{
    const int64_t size = size_for(pool.resource, need, capacity);
    if (size <= capacity)
        return;
    const int rings = pool.ring == NO_RING ? RUNTIME_RINGS : 1;
    for (int i = 0; i < rings; i++) {
        const struct pool each = {pool.resource, pool.ring == NO_RING ? i : pool.ring};
        int64_t *const advised = &sizing->sizes[pool_index(each)];
        const int64_t added = figure_max(size - (*advised > 0 ? *advised : capacity), 0);
        sizing->extra_bytes += sizing_device_bytes(pool.resource, added);
        *advised = figure_max(*advised, size);
    }
    sizing->resize = true;
    string_list_add(&sizing->reasons, "%s: %s to %s, since %s %s%s", pool_label(pool).text,
                    resource_format(pool.resource, capacity).text,
                    resource_format(pool.resource, size).text, why, format_exact(need).text,
                    pool.resource == RESOURCE_HEAP ? " bytes" : "");
}

/* Without the other rings' sizes a list would shrink some, so then one size serves for all. */
static void enlarge_failed_pool(struct sizing *sizing, const struct snapshot *snapshot,
                                const struct verdict *verdict)
{
    struct pool pool = verdict->pool;
    int64_t need = need_at_failure(snapshot, verdict);
    if (pool.ring != NO_RING)
        need = figure_max(need, totals_pool(&snapshot->totals, pool)->pinned);
    for (int ring = 0; ring < RUNTIME_RINGS; ring++)
        if (!figure_known(
                capacity_of(&snapshot->run->capacities, (struct pool){pool.resource, ring})))
            pool.ring = NO_RING;
    enlarge(sizing, pool, verdict->size, need, "it needed at least");
}

static void enlarge_tight_pools(struct sizing *sizing, const struct snapshot *snapshot)
{
    const struct run *const run = snapshot->run;
    for (int index = 1; index < pool_count(snapshot->totals.ring_count); index++) {
        const struct pool pool = pool_at(index);
        const int64_t capacity = capacity_of(&run->capacities, pool);
        const int64_t pinned = figure_min(snapshot->totals.pools[index].pinned, capacity);
        const double percent = figure_percent(pinned, capacity_usable(&run->capacities, pool));
        if (sizing->sizes[index] == capacity && pinned > 0 && percent >= run->settings->warn)
            enlarge(sizing, pool, capacity, pinned, "open scopes pinned");
    }
}

static void add_setting(struct sizing *sizing, enum resource resource)
{
    struct buffer list = {0};
    for (int ring = 0; ring < sizing_ring_count(sizing, resource); ring++)
        buffer_format(&list, "%s%" PRId64, ring ? ", " : "",
                      sizing->sizes[pool_index((struct pool){resource, ring})]);
    if (list.length > 0)
        string_list_add(&sizing->settings, "%s=[%s]", ring_knob_name(resource), buffer_text(&list));
    buffer_free(&list);
}

void sizing_add_settings(struct sizing *sizing)
{
    for (enum resource resource = 0; resource < RING_RESOURCES; resource++)
        add_setting(sizing, resource);
}

void sizing_of(struct sizing *sizing, const struct snapshot *snapshot,
               const struct verdict *verdict)
{
    *sizing = (struct sizing){0};
    const bool failed = verdict->resize == RESIZE_YES;
    if (!failed && verdict->kind != VERDICT_FINISHED && verdict->kind != VERDICT_RUNNING)
        return;
    for (int index = 0; index < POOL_LIMIT; index++)
        sizing->sizes[index] = snapshot->run->capacities.of[index];
    if (failed && verdict->size > 0 && resource_is_per_ring(verdict->pool.resource))
        enlarge_failed_pool(sizing, snapshot, verdict);
    if (!snapshot->gaps_unplaced)
        enlarge_tight_pools(sizing, snapshot);
    if (!sizing->resize)
        return;

    sizing_add_settings(sizing);
    if (verdict->kind == VERDICT_GRAPH_TOO_LARGE)
        sizing->extra_bytes /= RUNTIME_RINGS; /* host_build_graph has only one */
    string_list_add(&sizing->reasons, "this takes about %s more device memory",
                    format_size(sizing->extra_bytes).text);
    sizing->lower_bound = failed || snapshot->totals.open_count > 0;
    if (sizing->lower_bound)
        string_list_add(&sizing->reasons, "it is a lower bound: %s",
                        failed ? "the run stopped before it showed its whole need"
                               : "outer rings are not sampled while inner scopes run");
}

int sizing_ring_count(const struct sizing *sizing, enum resource resource)
{
    int rings = 0;
    while (rings < RING_LIMIT && sizing->sizes[pool_index((struct pool){resource, rings})] > 0)
        rings++;
    return rings < RUNTIME_RINGS ? 0 : rings;
}

void sizing_free(struct sizing *sizing)
{
    string_list_free(&sizing->settings);
    string_list_free(&sizing->reasons);
}
