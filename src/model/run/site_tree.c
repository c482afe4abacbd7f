#include "model/run/site_tree.h"

#include "model/event/sites.h"

/* Scopes in nestings past this many are left out of the tree, and count everywhere else. */
enum {
    NODE_LIMIT = SITE_LIMIT + SITE_LIMIT / 2
};

static struct site_totals totals_new(void)
{
    return (struct site_totals){.largest = {UNKNOWN, UNKNOWN, UNKNOWN},
                                .peak = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN},
                                .peak_record = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN}};
}

static void keep_peak(struct site_totals *totals, int resource, int64_t level, int64_t record)
{
    if (level > totals->peak[resource]) {
        totals->peak[resource] = level;
        totals->peak_record[resource] = record;
    }
}

static inline uint32_t *find_slot(const struct site_tree *tree, uint32_t parent, uint16_t site)
{
    const size_t mask = tree->slot_count - 1;
    const uint64_t hash = ((uint64_t)parent << 16 | site) * UINT64_C(0x9e3779b97f4a7c15) >>
                          (64 - __builtin_ctzll(tree->slot_count));
    for (size_t at = hash;; at = (at + 1) & mask) {
        const struct site_node *const node = &tree->nodes.items[tree->slots[at]];
        if (tree->slots[at] == 0 || (node->parent == parent && node->site == site))
            return &tree->slots[at];
    }
}

static inline uint32_t find_child(const struct site_tree *tree, uint32_t parent, uint16_t site)
{
    const uint32_t node = tree->slots ? *find_slot(tree, parent, site) : 0;
    return node ? node : NO_NODE;
}

uint32_t site_tree_child(const struct site_tree *tree, uint32_t parent, uint16_t site)
{
    return find_child(tree, parent, site);
}

static void grow_slots(struct site_tree *tree)
{
    free(tree->slots);
    tree->slot_count = tree->slot_count ? tree->slot_count * 2 : 64;
    tree->slots = memory_new(tree->slot_count, sizeof *tree->slots);
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        *find_slot(tree, tree->nodes.items[node].parent, tree->nodes.items[node].site) = node;
}

static uint32_t push_node(struct site_tree *tree, uint32_t parent, const struct record *record)
{
    const struct site_node node = {parent,       NO_NODE,       NO_NODE,      NO_NODE,
                                   record->site, record->depth, record->ring, totals_new()};
    ARRAY_PUSH(&tree->nodes, node);
    return (uint32_t)tree->nodes.count - 1;
}

static uint32_t add_child(struct site_tree *tree, uint32_t parent, const struct record *record)
{
    if (parent == NO_NODE || tree->nodes.count >= NODE_LIMIT)
        return NO_NODE;
    if (tree->nodes.count == 0)
        push_node(tree, NO_NODE, &(struct record){0});
    if (tree->nodes.count * 4 >= tree->slot_count)
        grow_slots(tree);

    const uint32_t child = push_node(tree, parent, record);
    struct site_node *const nodes = tree->nodes.items;
    *find_slot(tree, parent, record->site) = child;
    if (nodes[parent].last_child == NO_NODE)
        nodes[parent].first_child = child;
    else
        nodes[nodes[parent].last_child].next_sibling = child;
    nodes[parent].last_child = child;
    return child;
}

static uint32_t enter(struct site_tree *tree, const struct run_totals *after)
{
    const int position = after->open_count - 1;
    const uint32_t parent = position > 0 ? tree->open[position - 1] : 0;
    const uint32_t known = find_child(tree, parent, after->last.site);
    tree->open[position] = known != NO_NODE ? known : add_child(tree, parent, &after->last);
    return tree->open[position];
}

void site_tree_add(struct site_tree *tree, const struct run_totals *after,
                   const struct sample *sample)
{
    const bool begins = !(after->last.flags & RECORD_END);
    const uint32_t node = begins           ? enter(tree, after)
                          : sample->closed ? tree->open[after->open_count]
                                           : NO_NODE;
    if (node == NO_NODE)
        return;

    struct site_totals *const totals = &tree->nodes.items[node].totals;
    totals->count += begins;
#pragma GCC unroll 4
    for (int resource = 0; resource < RESOURCE_COUNT; resource++)
        keep_peak(totals, resource, sample->values[resource][METRIC_LEVEL], after->records - 1);
    for (int resource = 0; resource < RING_RESOURCES && !begins; resource++) {
        const int64_t allocated = sample->values[resource][METRIC_SCOPE_ALLOC];
        totals->total[resource] = figure_sum(totals->total[resource], allocated);
        totals->largest[resource] = figure_max(totals->largest[resource], allocated);
    }
}

static void add_totals(struct site_totals *sum, const struct site_totals *more)
{
    sum->count += more->count;
    for (int resource = 0; resource < RING_RESOURCES; resource++) {
        sum->total[resource] = figure_sum(sum->total[resource], more->total[resource]);
        sum->largest[resource] = figure_max(sum->largest[resource], more->largest[resource]);
    }
    for (int resource = 0; resource < RESOURCE_COUNT; resource++)
        keep_peak(sum, resource, more->peak[resource], more->peak_record[resource]);
}

static int compare_rows(const void *left, const void *right)
{
    const struct site_row *const a = left;
    const struct site_row *const b = right;
    return a->site != b->site ? a->site - b->site : a->ring - b->ring;
}

struct site_row *site_tree_rows(const struct site_tree *tree, size_t *count)
{
    const size_t nodes = tree->nodes.count ? tree->nodes.count - 1 : 0;
    struct site_row *const rows = memory_new(nodes, sizeof *rows);
    for (size_t i = 0; i < nodes; i++) {
        const struct site_node *const node = &tree->nodes.items[i + 1];
        rows[i] = (struct site_row){node->site, node->ring, node->totals};
    }
    qsort(rows, nodes, sizeof *rows, compare_rows);

    *count = 0;
    for (size_t i = 0; i < nodes; i++) {
        if (*count > 0 && compare_rows(&rows[*count - 1], &rows[i]) == 0)
            add_totals(&rows[*count - 1].totals, &rows[i].totals);
        else
            rows[(*count)++] = rows[i];
    }
    return rows;
}

struct site_tree site_tree_copy(const struct site_tree *tree)
{
    if (tree->nodes.count == 0)
        return (struct site_tree){0};
    struct site_tree copy = *tree;
    copy.nodes.room = tree->nodes.count;
    copy.nodes.items = memory_copy(tree->nodes.items, ARRAY_BYTES(&copy.nodes));
    copy.slots = memory_copy(tree->slots, tree->slot_count * sizeof *tree->slots);
    return copy;
}

void site_tree_free(struct site_tree *tree)
{
    ARRAY_FREE(&tree->nodes);
    free(tree->slots);
    *tree = (struct site_tree){0};
}
