#include "tui/profile/page.h"

#include <limits.h>

#include "tui/widget/chrome.h"
#include "tui/widget/graph.h"

enum {
    WIDEST_BLOCK = 4,
    FAR = INT_MAX / 2,
};

const struct page *const PAGES[PAGE_COUNT] = {
    [SECTION_BASIC] = &SUMMARY_PAGE,     [SECTION_OCCUPANCY] = &OCCUPANCY_PAGE,
    [SECTION_COMPUTE] = &COMPUTE_PAGE,   [SECTION_MEMORY] = &MEMORY_PAGE,
    [SECTION_CACHE] = &CACHE_PAGE,       [SECTION_ROOFLINE] = &ROOFLINE_PAGE,
    [SECTION_TIMELINE] = &TIMELINE_PAGE, [SECTION_HOT_SPOTS] = &HOT_SPOTS_PAGE,
    [SECTION_ONCHIP] = &ONCHIP_PAGE,     [LAUNCHES] = &LAUNCHES_PAGE,
};

bool page_act(struct page_state *state, int action)
{
    switch (action) {
    case PAGE_NEXT_CHOICE:
    case PAGE_PREVIOUS_CHOICE:
        state->choice += action == PAGE_NEXT_CHOICE ? 1 : -1;
        state->list = (struct list){0};
        return true;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        state->cursor += action == ACTION_RIGHT ? 1 : -1;
        return true;
    case ACTION_FIRST:
    case ACTION_LAST:
        state->list.selected = action == ACTION_LAST ? FAR : 0;
        return true;
    case ACTION_SORT_PREVIOUS:
    case ACTION_SORT_NEXT:
        state->sort_steps += action == ACTION_SORT_NEXT ? 1 : -1;
        state->list = (struct list){0};
        return true;
    default:
        return list_select(&state->list, action);
    }
}

size_t page_choice(struct page_state *state, size_t count)
{
    const int choices = int_max((int)count, 1);
    state->choice = (state->choice % choices + choices) % choices;
    return (size_t)state->choice;
}

size_t page_cursor(struct page_state *state, size_t count)
{
    state->cursor = int_clamp(state->cursor, 0, (int)count - 1);
    return (size_t)state->cursor;
}

void page_heading(struct canvas *canvas, const struct page_state *state, size_t choice_count,
                  const char *format, ...)
{
    struct buffer title = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&title, format, arguments);
    va_end(arguments);
    const struct canvas row = canvas_take_top(canvas, canvas->height > 2);
    int x = chrome_rule(row, buffer_text(&title));
    if (choice_count > 1)
        x = canvas_print(row, x, 0, STYLE_DIM, "%d/%zu ", state->choice + 1, choice_count);
    if (*state->filter.text)
        canvas_print(row, x + 1, 0, STYLE_WARN, " /%s ", state->filter.text);
    buffer_free(&title);
}

struct canvas page_take_panel(struct canvas *canvas, int rows, int kept)
{
    return canvas_take_bottom(canvas, canvas->height - rows >= kept ? rows : 0);
}

void page_draw_blocks(struct canvas canvas, const struct sheet_cell *cell, double top,
                      size_t cursor)
{
    const size_t count = cell->values.count;
    const size_t columns = count < (size_t)canvas.width ? count : (size_t)canvas.width;
    const int step = int_clamp(canvas.width / int_max((int)columns, 1), 1, WIDEST_BLOCK);
    const struct canvas pointers = canvas_take_bottom(&canvas, canvas.height > 2);
    for (size_t column = 0; column < columns; column++) {
        const size_t first = column * count / columns;
        const size_t end = (column + 1) * count / columns;
        const bool pointed = cursor >= first && cursor < end;
        double value = MISSING;
        for (size_t i = first; i < end; i++)
            value = fmax(value, cell->values.items[i].value);
        const int left = (int)column * step;
        for (int x = left; x < left + int_max(step - 1, 1); x++) {
            if (isnan(value))
                canvas_put(canvas, x, canvas.height - 1, STYLE_DIM, '?');
            else
                graph_column(canvas, x, top > 0 ? value / top : 0,
                             pointed ? STYLE_WARN : STYLE_BLUE);
        }
        if (pointed)
            canvas_put(pointers, left + (step - 1) / 2, 0, STYLE_WARN, U'▲');
    }
}

int page_scale(double share, int size)
{
    return (int)fmin(fmax(floor(share * size), -1), size);
}
