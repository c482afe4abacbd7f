/* A table that filters and sorts itself: a page only says what is in each cell. */
#pragma once

#include "tui/profile/page.h"
#include "tui/widget/table.h"

enum listed_kind {
    LISTED_TEXT,
    LISTED_ID,
    LISTED_MEASURE,
    LISTED_BAR,
    LISTED_DRAWN,
};

struct listed {
    const char *text;
    double value; /* what it sorts by, unless it is text */
    enum measure measure;
    enum listed_kind kind;
};

struct listing {
    const struct column *columns;
    size_t column_count;
    size_t row_count;
    struct listed (*cell)(const void *context, size_t row, int column);
    /* For LISTED_DRAWN. */
    void (*draw_cell)(const void *context, size_t row, struct canvas canvas);
    const void *context;
};

static inline struct listed listed_text(const char *text)
{
    return (struct listed){.kind = LISTED_TEXT, .text = wording_or_missing(text)};
}

static inline struct listed listed_id(int64_t id)
{
    return (struct listed){.kind = LISTED_ID, .value = figure_known(id) ? (double)id : MISSING};
}

static inline struct listed listed_measure(double value, enum measure measure)
{
    return (struct listed){.kind = LISTED_MEASURE, .value = value, .measure = measure};
}

static inline struct listed listed_bar(double share)
{
    return (struct listed){.kind = LISTED_BAR, .value = share};
}

static inline struct listed listed_drawn(double sort_key)
{
    return (struct listed){.kind = LISTED_DRAWN, .value = sort_key};
}

/* Sets state->row. False if no row is selected, because none is left. */
bool listing_draw(const struct listing *listing, struct canvas canvas, struct page_state *state);
