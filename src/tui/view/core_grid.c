#include "tui/view/core_grid.h"

#include <inttypes.h>

#include "tui/widget/chrome.h"

enum {
    LABEL_WIDTH = 6,
    WIDEST_CELL = 24,
    WIDTH_FOR_A_NAME = 9
};

static bool is_placed(const struct core *core)
{
    return figure_known(core->cluster) && core->cluster < CORE_LIMIT && core->unit != UNIT_UNKNOWN;
}

/* Each state has a mark of its own, so that the grid reads without colour. */
static void draw_core(const struct core_row *row, bool selected, struct canvas cell)
{
    const enum core_status status = row->core.status;
    const enum style style = selected                  ? STYLE_SELECTED
                             : row->is_stuck           ? STYLE_BAD
                             : status == CORE_FINISHED ? STYLE_WARN
                             : status == CORE_BUSY     ? STYLE_GOOD
                                                       : STYLE_DIM;
    canvas_put(cell, 0, 0, style,
               status == CORE_FINISHED ? U'×'
               : row->is_stuck         ? U'●'
               : status == CORE_BUSY   ? U'■'
                                       : U'·');
    const struct label id = label_of("%" PRId64, row->core.id);
    const bool roomy = cell.width >= WIDTH_FOR_A_NAME;
    if (canvas_measure(cell, id.text) >= cell.width || (status == CORE_IDLE && !roomy))
        return;
    const int x = canvas_text(cell, 1, 0, style, id.text);
    if (roomy && status != CORE_IDLE)
        canvas_print(canvas_part(cell, 0, 0, cell.width - 1, 1), x, 0, style, " %s",
                     kernel_label(row->kernel).text);
}

bool core_grid_has_cores(const struct unfinished *unfinished)
{
    ARRAY_EACH (row, &unfinished->cores)
        if (is_placed(&row->core))
            return true;
    return false;
}

void core_grid_draw(const struct unfinished *unfinished, int64_t selected_task,
                    struct canvas *canvas)
{
    int clusters = 0;
    int busy = 0;
    ARRAY_EACH (row, &unfinished->cores) {
        clusters = is_placed(&row->core) ? int_max(clusters, (int)row->core.cluster + 1) : clusters;
        busy += row->core.status != CORE_IDLE;
    }
    if (clusters == 0)
        return;

    const struct canvas rule = canvas_take_top(canvas, 1);
    const int x =
        chrome_rule(rule, label_of("Cores: %d of %zu busy", busy, unfinished->cores.count).text);
    chrome_hints(canvas_part(rule, x + 2, 0, rule.width - x - 4, 1),
                 "×:finished unnoticed|·:idle|■:busy|●:stuck");
    struct canvas grid = canvas_take_top(canvas, UNIT_COUNT);
    const struct canvas labels = canvas_take_left(&grid, LABEL_WIDTH);
    const int width = int_clamp(grid.width / clusters, 1, WIDEST_CELL);
    for (enum core_unit unit = 0; unit < UNIT_COUNT; unit++)
        canvas_text(labels, 1, (int)unit, STYLE_DIM, core_unit_key(unit));
    ARRAY_EACH (row, &unfinished->cores)
        if (is_placed(&row->core))
            draw_core(
                row, figure_known(selected_task) && row->core.task == selected_task,
                canvas_part(grid, (int)row->core.cluster * width, (int)row->core.unit, width, 1));
}
