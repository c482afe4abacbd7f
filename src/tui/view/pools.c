#include "tui/view/pools.h"

#include <math.h>

#include "model/diagnosis/blamed_gauge.h"
#include "tui/state/runs.h"
#include "tui/widget/keymap.h"

enum {
    FEW_TASKS = 2,
    WELL_FILLED_PERCENT = 25,
    DEP_POOL_DISCOUNT = 10, /* it fills in healthy runs too */

    /* Added to a pool's peak percent. */
    INTEREST_KNOWN = 1,
    INTEREST_MOVES = 200,
    INTEREST_BLAMED_RING = 400,
    INTEREST_BLAMED = 800,
};

/* 0 for a pool with no level. */
static double interest_in(const struct snapshot *whole, struct pool pool)
{
    const struct gauge gauge = snapshot_gauge(whole, pool);
    if (!figure_known(gauge.peak))
        return 0;
    const struct pool tasks =
        pool.ring == NO_RING ? pool : (struct pool){RESOURCE_TASK_WINDOW, pool.ring};
    const double percent =
        fmax(gauge.peak_percent, 0) / (pool.resource == RESOURCE_DEP_POOL ? DEP_POOL_DISCOUNT : 1);
    const bool moves = (gauge.peak > 0 && snapshot_gauge(whole, tasks).peak > FEW_TASKS) ||
                       percent >= WELL_FILLED_PERCENT;
    return INTEREST_KNOWN + percent + (moves ? INTEREST_MOVES : 0);
}

/* While runs go by, each starts with empty rings. The rows would jump if they followed that. */
static void forget_other_runs(struct pool_interest *seen, const struct ui_state *ui,
                              const struct run *run)
{
    if (seen->source != run->source->key ||
        (seen->run != run->number && !player_is_going(&ui->player)))
        *seen = (struct pool_interest){.source = run->source->key};
    seen->run = run->number;
}

void pools_gather(struct pools *pools, struct ui_state *ui, const struct frame_data *frame)
{
    const struct verdict *const verdict = frame_verdict(frame);
    const struct snapshot *const whole =
        frame->levels == &frame->now ? &frame->latest : frame->levels;
    forget_other_runs(&ui->pool_interest, ui, frame->run);
    const bool has_shapes = !run_lacks_stats(frame->run) || !runs_are_brief(frame->source);
    pools->count = pools->chosen = 0;
    pools->matter = frame->run->records > 0 && frame->source->series.runs.count < 2;
    for (int i = 1; i <= POOL_LIMIT; i++) {
        const struct pool pool = pool_at(i % POOL_LIMIT);
        double *const highest = &ui->pool_interest.of[pool_index(pool)];
        *highest = fmax(*highest, interest_in(whole, pool));
        struct pool_row row = {pool, *highest, *highest > INTEREST_KNOWN,
                               *highest >= INTEREST_MOVES, verdict_blames_pool(verdict, pool)};
        if (row.interest == 0 && !row.blamed)
            continue;
        if (row.blamed)
            row.interest += INTEREST_BLAMED;
        else if (pool.resource == RESOURCE_TASK_WINDOW && pool.ring == verdict->pool.ring)
            row.interest += INTEREST_BLAMED_RING;
        pools->matter |= (row.moves && has_shapes) || row.blamed;
        pools->rows[pools->count] = row;
        if (row.interest > pools->rows[pools->chosen].interest)
            pools->chosen = pools->count;
        pools->count++;
    }
    for (int i = 0; i < pools->count; i++) {
        if (pool_equal(pools->rows[i].pool, ui->pool))
            pools->chosen = i;
    }
}

bool pools_step(struct ui_state *ui, const struct frame_data *frame, int action)
{
    if (action != ACTION_UP && action != ACTION_DOWN)
        return false;
    struct pools pools;
    pools_gather(&pools, ui, frame);
    const int next = pools.chosen + (action == ACTION_UP ? -1 : 1);
    if (pools.count > 0)
        ui->pool = pools.rows[int_clamp(next, 0, pools.count - 1)].pool;
    return true;
}
