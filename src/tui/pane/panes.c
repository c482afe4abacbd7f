#include "tui/pane/panes.h"

#include "tui/pane/pane.h"
#include "tui/state/runs.h"
#include "tui/widget/chrome.h"

/* From top to bottom. */
static const struct pane *const PANES[] = {&RANKS_PANE, &TIMELINE_PANE, &TASKS_PANE,  &RINGS_PANE,
                                           &RUNS_PANE,  &EVIDENCE_PANE, &SOURCE_PANE, &HELP_PANE};

enum {
    PANE_COUNT = COUNT_OF(PANES),
    LEAST_FRAMED_WIDTH = 40,
    LEAST_FRAMED_HEIGHT = 7,
};

_Static_assert((int)PANE_COUNT <= (int)PANE_LIMIT, "pane_lay_out() takes them all");

static void draw_divider(struct canvas row)
{
    chrome_rule(row, NULL);
    canvas_put(row, 0, 0, STYLE_DIM, U'├');
    canvas_put(row, row.width - 1, 0, STYLE_DIM, U'┤');
}

/* On the frame's last row, where it costs no room. */
static void draw_what_stats_add(const struct frame_data *frame, struct canvas row)
{
    if (!frame->run || !run_lacks_stats(frame->run))
        return;
    const bool has_levels = figure_known(frame->levels->run->observed.reading_records);
    canvas_print(row, 1, 0, STYLE_DIM, " --enable-scope-stats would add %s ",
                 has_levels ? "the scopes that fill each ring"
                            : "ring levels, and the scopes behind them");
}

void panes_draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    const bool framed = canvas.width >= LEAST_FRAMED_WIDTH && canvas.height >= LEAST_FRAMED_HEIGHT;
    const struct canvas inside = canvas_inset(canvas, framed, 0);
    void *data[PANE_COUNT];
    struct pane_rows asked[PANE_COUNT] = {0};
    int given[PANE_COUNT];
    for (size_t i = 0; i < PANE_COUNT; i++)
        data[i] = PANES[i]->open(ui, frame, inside, &asked[i]);
    pane_lay_out(asked, PANE_COUNT, canvas.height - framed, framed, given);

    if (framed)
        chrome_box(canvas, NULL);
    if (framed)
        draw_what_stats_add(frame, canvas_row(inside, inside.height - 1));
    int y = 0;
    for (size_t i = 0; i < PANE_COUNT; i++) {
        if (given[i] > 0) {
            if (framed && y > 0)
                draw_divider(canvas_row(canvas, y));
            PANES[i]->draw(data[i], canvas_part(inside, 0, y, inside.width, framed),
                           canvas_part(inside, 0, y + framed, inside.width, given[i]));
            y += framed + given[i];
        }
        if (data[i])
            PANES[i]->close(data[i]);
    }
}
