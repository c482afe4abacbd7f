#include "tui/view/view.h"

#include <string.h>

#include "tui/state/runs.h"
#include "tui/widget/chrome.h"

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

void view_draw_heading_so_far(struct canvas *canvas, const struct view_state *state,
                              const struct snapshot *shown, const char *subject, const char *hints)
{
    const int64_t records = shown->totals.records;
    char *const title =
        records == shown->run->records
            ? memory_format("%s of the %s", subject, shown->ended ? "whole run" : "run so far")
        : records > 0
            ? memory_format("%s up to #%s", subject, run_record_label(shown->run, records - 1).text)
            : memory_format("%s before the first record", subject);
    view_draw_heading(canvas, state, title, hints);
    free(title);
}

void view_draw_no_records(const struct frame_data *frame, struct canvas canvas)
{
    const struct run *const run = frame->run;
    const bool may_come = !run->ended && !run_lacks_stats(run);
    chrome_placeholder(canvas, run->records > 0 || may_come
                                   ? "No records yet."
                                   : "This view needs scope records, and this run has none. A job "
                                     "writes them when it runs with --enable-scope-stats.");
}

bool view_scroll(struct ui_state *ui, const struct frame_data *frame, int action)
{
    (void)frame;
    return list_scroll(&ui_view_state(ui)->list, action);
}
