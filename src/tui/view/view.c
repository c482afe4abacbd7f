#include "tui/view/view.h"

#include <string.h>

#include "tui/state/runs.h"
#include "tui/widget/chrome.h"

int view_pools(const struct snapshot *snapshot, struct pool pools[POOL_LIMIT])
{
    const int count = pool_count(snapshot_ring_count(snapshot));
    for (int i = 0; i < count; i++)
        pools[i] = pool_at((i + 1) % count);
    return count;
}

int view_chosen_pool(const struct ui_state *ui, const struct frame_data *frame,
                     const struct pool *pools, int count)
{
    const struct pool wishes[] = {ui->pool, frame_verdict(frame)->pool,
                                  run_fullest_pool(frame->run).pool};
    for (size_t wish = 0; wish < COUNT_OF(wishes); wish++) {
        for (int i = 0; i < count; i++) {
            if (pool_equal(pools[i], wishes[wish]))
                return i;
        }
    }
    return 0;
}

bool view_step_pool(struct ui_state *ui, const struct frame_data *frame, int action)
{
    if (action != ACTION_UP && action != ACTION_DOWN)
        return false;
    struct pool pools[POOL_LIMIT];
    const int count = view_pools(&frame->latest, pools);
    const int chosen = view_chosen_pool(ui, frame, pools, count);
    ui->pool = pools[int_clamp(chosen + (action == ACTION_UP ? -1 : 1), 0, count - 1)];
    return true;
}

bool view_sort(struct view_state *state, int action, int orders)
{
    if (action != ACTION_SORT_NEXT && action != ACTION_SORT_PREVIOUS)
        return false;
    state->sort = (state->sort + (action == ACTION_SORT_NEXT ? 1 : orders - 1)) % orders;
    state->list.selected = 0;
    return true;
}

bool view_filter_passes(const struct view_state *state, const char *text)
{
    return strcasestr(text, state->filter) != NULL;
}

void view_draw_heading(struct canvas *canvas, const struct view_state *state, const char *title,
                       const char *hints)
{
    const struct canvas row = canvas_take_top(canvas, canvas->height >= 4);
    int x = chrome_rule(row, title);
    if (state->filter[0])
        x = canvas_print(row, x + 1, 0, STYLE_WARN, " only \"%s\" ", state->filter);
    chrome_hints(canvas_part(row, x + 2, 0, row.width - x - 4, 1), hints);
}

bool view_scroll(struct ui_state *ui, const struct frame_data *frame, int action)
{
    (void)frame;
    return list_scroll(&ui_view_state(ui)->list, action);
}
