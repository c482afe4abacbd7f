/* The scroll position and selection of a list or a long text. A zeroed one is at the top. */
#pragma once

#include "tui/widget/canvas.h"

struct list {
    int selected;
    int top;   /* the first row in view */
    int count; /* these two are as last drawn */
    int page;
};

/* Up, Down and the page keys move the selection. False for any other action. */
bool list_select(struct list *list, int action);

/* The same keys move the view itself, for text that has no selection. */
bool list_scroll(struct list *list, int action);

/* Takes the present size, and brings the selection into view. */
void list_fit(struct list *list, int count, int page);

/* Down the canvas's last column, if not everything is in view. */
void list_draw_scrollbar(const struct list *list, struct canvas canvas);
