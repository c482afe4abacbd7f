/* Rows under titles. A narrow table drops its least important columns; it never cuts a number. */
#pragma once

#include <stddef.h>

#include "tui/widget/list.h"

enum {
    TABLE_COLUMN_LIMIT = 16,
    TABLE_UNSORTED = -1
};

struct column {
    const char *title;
    int width; /* the least that is of use */
    enum align align;
    int drop;   /* the highest goes first; 0 stays to the last */
    int widest; /* above `width`, it takes a share of the spare room, up to this */
};

/* Makes room for a text of this length: up to `limit` for sure, and the rest if there is room. */
static inline void column_fit(struct column *column, int length, int limit)
{
    column->width = int_max(column->width, int_min(length, limit));
    column->widest = int_max(column->widest, length);
}

/* Where the columns go: a pure function of the width. One that was dropped has width 0. */
struct table_layout {
    const struct column *columns;
    size_t count;
    int x[TABLE_COLUMN_LIMIT];
    int width[TABLE_COLUMN_LIMIT];
};

struct table_layout table_lay_out(const struct column *columns, size_t count, int width);

struct table_row {
    const struct table_layout *layout;
    struct canvas canvas;
};

struct canvas table_cell(struct table_row row, int column); /* to draw a bar in, say */
void table_text(struct table_row row, int column, enum style style, const char *text);

struct table {
    const struct column *columns;
    size_t column_count;
    int row_count;
    int sorted_by; /* a column, or TABLE_UNSORTED */
    void (*draw_row)(const void *context, int index, struct table_row row);
    const void *context;
    bool unfocused; /* the selection is not shown */
};

/* Titles, the rows in view, the selection and a scroll bar. */
void table_draw(const struct table *table, struct canvas canvas, struct list *list);
