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

int view_chosen_pool(const struct desk *desk, const struct scene *scene, const struct pool *pools,
                     int count)
{
    const struct pool wishes[] = {desk->pool, scene_verdict(scene)->pool,
                                  run_fullest_ever(scene->run).pool};
    for (size_t wish = 0; wish < COUNT_OF(wishes); wish++) {
        for (int i = 0; i < count; i++) {
            if (pool_equal(pools[i], wishes[wish]))
                return i;
        }
    }
    return 0;
}

bool view_step_pool(struct desk *desk, const struct scene *scene, int action)
{
    if (action != ACTION_UP && action != ACTION_DOWN)
        return false;
    struct pool pools[POOL_LIMIT];
    const int count = view_pools(&scene->latest, pools);
    const int chosen = view_chosen_pool(desk, scene, pools, count);
    desk->pool = pools[int_clamp(chosen + (action == ACTION_UP ? -1 : 1), 0, count - 1)];
    return true;
}

bool view_sort(struct place *place, int action, int orders)
{
    if (action != ACTION_SORT_NEXT && action != ACTION_SORT_PREVIOUS)
        return false;
    place->sort = (place->sort + (action == ACTION_SORT_NEXT ? 1 : orders - 1)) % orders;
    place->list.selected = 0;
    return true;
}

bool view_filter_passes(const struct place *place, const char *text)
{
    return strcasestr(text, place->filter) != NULL;
}

void view_draw_heading(struct canvas *canvas, const struct place *place, const char *title,
                       const char *hints)
{
    const struct canvas row = canvas_take_top(canvas, canvas->height >= 4);
    int x = chrome_rule(row, title);
    if (place->filter[0])
        x = canvas_print(row, x + 1, 0, STYLE_WARN, " only \"%s\" ", place->filter);
    chrome_hints(canvas_part(row, x + 2, 0, row.width - x - 4, 1), hints);
}

bool view_scroll(struct desk *desk, const struct scene *scene, int action)
{
    (void)scene;
    return list_scroll(&desk_place(desk)->list, action);
}
