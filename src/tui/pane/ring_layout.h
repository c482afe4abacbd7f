/* Shares the rings pane's rows: which rings are folded into one, and how tall each graph is. */
#pragma once

#include "tui/view/pools.h"

/* Each array has an element for each of the pools. */
struct ring_layout {
    const struct pools *pools;
    const bool *has_shape;
    int by_interest[POOL_LIMIT];
    bool unfolded[POOL_LIMIT]; /* the same for all the pools of one ring */
    int extra_rows[POOL_LIMIT];
};

/* It keeps both pointers. Fold or arrange it before use. */
struct ring_layout ring_layout_of(const struct pools *pools, const bool *has_shape);

/* The least that it shows: the chosen pool, the blamed one with a row for notes, the tensormap. */
void ring_layout_fold(struct ring_layout *layout, int height);

/* Unfolds the rings that move, the most interesting first, as far as `height` allows. */
void ring_layout_unfold_moving(struct ring_layout *layout, int height);

/* Gives the graphs a row each in turn, until `height` is taken or they have `limit` rows. */
void ring_layout_grow_graphs(struct ring_layout *layout, int height, int limit);

/* All three in turn. If there is room, it also unfolds the other rings that were used. */
void ring_layout_arrange(struct ring_layout *layout, int height, int graph_limit);

int ring_layout_rows(const struct ring_layout *layout);

/* How many pools from this one on belong to its ring. */
int ring_length(const struct pools *pools, int first);
