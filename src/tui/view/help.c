/* The keys, and a guide to what the figures mean. */
#include "tui/view/guide.h"
#include "tui/view/view.h"

enum {
    KEYS_WIDTH = 62,
    LEAST_GUIDE_WIDTH = 56,
    WIDEST_GUIDE = 100,
};

static void draw(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas)
{
    struct list *const list = &ui_view_state(ui)->list;
    struct document keys = {0};
    struct document guide = {0};
    const bool side_by_side = canvas.width >= KEYS_WIDTH + LEAST_GUIDE_WIDTH;
    (void)frame;
    keys_describe(&keys);
    guide_describe(side_by_side ? &guide : &keys);

    view_draw_heading(&canvas, ui_view_state(ui), "Help", "↑↓:scroll|Esc:back");
    struct canvas right = canvas_part(canvas, 1, 0, canvas.width - 3, canvas.height);
    const struct canvas left = canvas_take_left(&right, side_by_side ? KEYS_WIDTH : right.width);
    right = canvas_take_left(&right, WIDEST_GUIDE);
    list_fit(list, int_max(document_height(&keys, left), document_height(&guide, right)),
             canvas.height);
    document_draw_from(&keys, left, list->top);
    document_draw_from(&guide, right, list->top);
    list_draw_scrollbar(list, canvas);
    document_free(&keys);
    document_free(&guide);
}

const struct view HELP_VIEW = {.name = "Help",
                               .hints = "",
                               .needs = NEEDS_NOTHING,
                               .has_no_verdict = true,
                               .draw = draw,
                               .act = view_scroll};
