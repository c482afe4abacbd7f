#include "tui/widget/list.h"

#include "tui/widget/keymap.h"

static int distance_of(const struct list *list, int action)
{
    const int page = int_max(list->page - 1, 1);
    switch (action) {
    case ACTION_UP:
        return -1;
    case ACTION_DOWN:
        return 1;
    case ACTION_PAGE_UP:
        return -page;
    case ACTION_PAGE_DOWN:
        return page;
    default:
        return 0;
    }
}

bool list_select(struct list *list, int action)
{
    const int distance = distance_of(list, action);
    list->selected = int_clamp(list->selected + distance, 0, list->count - 1);
    return distance != 0;
}

bool list_scroll(struct list *list, int action)
{
    const int distance = distance_of(list, action);
    list->top = int_clamp(list->top + distance, 0, list->count - list->page);
    list->selected = list->top;
    return distance != 0;
}

void list_fit(struct list *list, int count, int page)
{
    list->count = count;
    list->page = page;
    list->selected = int_clamp(list->selected, 0, count - 1);
    list->top = int_clamp(list->top, list->selected - int_max(page, 1) + 1, list->selected);
    list->top = int_clamp(list->top, 0, count - page);
}

void list_draw_scrollbar(const struct list *list, struct canvas canvas)
{
    const struct canvas track = canvas_take_right(&canvas, 1);
    const int hidden = list->count - list->page;
    if (hidden <= 0)
        return;
    const int length = int_max(1, track.height * list->page / list->count);
    const int start = (int)((int64_t)(track.height - length) * list->top / hidden);
    canvas_fill(track, STYLE_DIM, U'┊');
    canvas_fill(canvas_part(track, 0, start, 1, length), STYLE_PLAIN, U'┃');
}
