/* The pools that the main screen and the chart offer, and which of them deserve the room. */
#pragma once

#include "tui/state/frame_data.h"
#include "tui/state/ui_state.h"

struct pool_row {
    struct pool pool;
    double interest; /* the blamed pool has the most; then those that move, the fullest first */
    bool is_used;    /* it has held something */
    bool moves;      /* its ring takes more than a task or two, or it is well filled */
    bool blamed;
};

struct pools {
    struct pool_row rows[POOL_LIMIT]; /* ring by ring, then the tensormap */
    int count;                        /* only those with a level are listed, so it may be 0 */
    int chosen;                       /* by the user; else the most interesting */
    bool matter; /* one of them moves or is blamed, or there are no run times to show instead */
};

void pools_gather(struct pools *pools, struct ui_state *ui, const struct frame_data *frame);

/* Takes Up and Down, to choose another. */
bool pools_step(struct ui_state *ui, const struct frame_data *frame, int action);
