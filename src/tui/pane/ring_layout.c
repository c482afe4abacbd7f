#include "tui/pane/ring_layout.h"

#include <string.h>

enum {
    GOOD_GRAPH_ROWS = 4, /* once the pools that move have this many, the others unfold */
    BLAMED_GROWTH = 2,   /* rows for the blamed pool's graph, for each row that another gets */
    SHAPELESS_GRAPH_ROWS = 2,
};

int ring_length(const struct pools *pools, int first)
{
    int end = first + 1;
    while (end < pools->count && pools->rows[end].pool.ring == pools->rows[first].pool.ring)
        end++;
    return end - first;
}

int ring_layout_rows(const struct ring_layout *layout)
{
    int rows = 0;
    for (int i = 0; i < layout->pools->count;
         i += layout->unfolded[i] ? 1 : ring_length(layout->pools, i))
        rows += 1 + layout->extra_rows[i];
    return rows;
}

static void set_unfolded(struct ring_layout *layout, int index, bool unfolded)
{
    for (int i = 0; i < layout->pools->count; i++) {
        if (layout->pools->rows[i].pool.ring == layout->pools->rows[index].pool.ring)
            layout->unfolded[i] = unfolded;
    }
}

void ring_layout_unfold_moving(struct ring_layout *layout, int height)
{
    for (int rank = 0; rank < layout->pools->count; rank++) {
        const int index = layout->by_interest[rank];
        if (layout->unfolded[index] || !layout->pools->rows[index].moves)
            continue;
        set_unfolded(layout, index, true);
        if (ring_layout_rows(layout) > height)
            set_unfolded(layout, index, false);
    }
}

/* All or none of them. A ring that was never used has nothing to show, so it stays folded. */
static void unfold_used_if_room(struct ring_layout *layout, int height)
{
    bool before[POOL_LIMIT];
    memcpy(before, layout->unfolded, sizeof before);
    for (int i = 0; i < layout->pools->count; i++) {
        if (layout->pools->rows[i].is_used)
            set_unfolded(layout, i, true);
    }
    if (ring_layout_rows(layout) > height)
        memcpy(layout->unfolded, before, sizeof before);
}

/* How many rows the pool's graph has a use for: `limit` if it has shape, and more if it is blamed.
 */
static int graph_rows(const struct ring_layout *layout, int index, int limit)
{
    const struct pool_row *const row = &layout->pools->rows[index];
    bool any_moves = false;
    bool any_has_shape = false;
    for (int i = 0; i < layout->pools->count; i++) {
        const bool moves = layout->unfolded[i] && layout->pools->rows[i].moves;
        any_moves |= moves;
        any_has_shape |= moves && layout->has_shape[i];
    }
    if (!layout->unfolded[index] ||
        !(row->moves || (index == layout->by_interest[0] && !any_moves)))
        return 1;
    if (row->blamed)
        return limit * BLAMED_GROWTH - 1;
    return layout->has_shape[index] || !any_has_shape ? limit
                                                      : int_min(limit, SHAPELESS_GRAPH_ROWS);
}

void ring_layout_grow_graphs(struct ring_layout *layout, int height, int limit)
{
    int spare = height - ring_layout_rows(layout);
    for (int before = 0; spare > 0 && spare != before;) {
        before = spare;
        for (int rank = 0; rank < layout->pools->count && spare > 0; rank++) {
            const int index = layout->by_interest[rank];
            const int share = layout->pools->rows[index].blamed ? BLAMED_GROWTH : 1;
            const int lacking = graph_rows(layout, index, limit) - 1 - layout->extra_rows[index];
            const int added = int_clamp(lacking, 0, int_min(share, spare));
            layout->extra_rows[index] += added;
            spare -= added;
        }
    }
}

void ring_layout_fold(struct ring_layout *layout, int height)
{
    for (int i = 0; i < layout->pools->count; i++) {
        layout->unfolded[i] = layout->pools->rows[i].pool.ring == NO_RING;
        layout->extra_rows[i] = 0;
    }
    const int first = layout->by_interest[0];
    set_unfolded(layout, layout->pools->chosen, true);
    if (layout->pools->rows[first].blamed) {
        set_unfolded(layout, first, true);
        layout->extra_rows[first] = ring_layout_rows(layout) < height;
    }
}

void ring_layout_arrange(struct ring_layout *layout, int height, int graph_limit)
{
    ring_layout_fold(layout, height);
    ring_layout_unfold_moving(layout, height);
    ring_layout_grow_graphs(layout, height, int_min(GOOD_GRAPH_ROWS, graph_limit));
    unfold_used_if_room(layout, height);
    ring_layout_grow_graphs(layout, height, graph_limit);
}

static int compare_interest(const void *left, const void *right, void *context)
{
    const struct pool_row *const rows = context;
    const int a = *(const int *)left;
    const int b = *(const int *)right;
    return rows[a].interest == rows[b].interest  ? a - b
           : rows[a].interest > rows[b].interest ? -1
                                                 : 1;
}

struct ring_layout ring_layout_of(const struct pools *pools, const bool *has_shape)
{
    struct ring_layout layout = {.pools = pools, .has_shape = has_shape};
    for (int i = 0; i < pools->count; i++)
        layout.by_interest[i] = i;
    qsort_r(layout.by_interest, (size_t)pools->count, sizeof(int), compare_interest,
            (void *)pools->rows);
    return layout;
}
