/* A page of the profile screen. It draws one section of a profile, and has its own state. */
#pragma once

#include "profile/wording.h"
#include "tui/widget/keymap.h"
#include "tui/widget/prompt.h"

enum page_action {
    PAGE_NEXT_CHOICE = ACTION_OWN,
    PAGE_PREVIOUS_CHOICE,
    PAGE_PREVIOUS_PROFILE,
    PAGE_NEXT_PROFILE,
    PAGE_PAN_LEFT,
    PAGE_PAN_RIGHT,
    PAGE_NEXT_EVENT,
    PAGE_PREVIOUS_EVENT,
    PAGE_LAUNCHES,
    PAGE_FIRST_SECTION, /* and one more for each further section */
};

/* The part of the timeline that is in view, in microseconds from its start. */
struct time_window {
    int zoom; /* each step halves the span */
    double from;
    double cursor;
    const struct interval *chosen; /* with n or N; if NULL, the event at the cursor */
};

/* A zeroed one is a page as first opened. Drawing brings each number back into its range. */
struct page_state {
    int choice; /* what Tab goes through: a metric, a table, a chart */
    int cursor; /* what Left and Right go through: mostly a block */
    struct list list;
    int row;        /* the selected row, before sorting and filtering; -1 if there is none */
    int sort_steps; /* 0 is the page's own order, and each step is a column */
    struct prompt filter;
    struct time_window window;
    int width; /* of what the cursor moves in, as last drawn */
};

struct page_view {
    const struct profile *profile;
    const profile_list *profiles;
    const string_list *failures;
    struct page_state *state;
};

struct page {
    const char *tab;
    const char *hints; /* as for chrome_hints() */
    bool filters;
    /* Called only if the profile has the page's section; the summary, always. */
    void (*draw)(const struct page_view *view, struct canvas canvas);
    /* False leaves the action to page_act(). May be NULL. */
    bool (*act)(const struct page_view *view, int action);
};

enum {
    LAUNCHES = SECTION_COUNT, /* the one page that is not a section */
    PAGE_COUNT
};

extern const struct page *const PAGES[PAGE_COUNT];

extern const struct page LAUNCHES_PAGE;
extern const struct page SUMMARY_PAGE;
extern const struct page OCCUPANCY_PAGE;
extern const struct page COMPUTE_PAGE;
extern const struct page MEMORY_PAGE;
extern const struct page CACHE_PAGE;
extern const struct page ROOFLINE_PAGE;
extern const struct page TIMELINE_PAGE;
extern const struct page HOT_SPOTS_PAGE;
extern const struct page ONCHIP_PAGE;

/* What the keys do on most pages. */
bool page_act(struct page_state *state, int action);

/* The current choice, brought into the range of `count`. */
size_t page_choice(struct page_state *state, size_t count);

/* The cursor, brought into the range of `count` positions. */
size_t page_cursor(struct page_state *state, size_t count);

/* Takes the top row for a rule that names the choice. On a tiny canvas it takes nothing. */
void page_heading(struct canvas *canvas, const struct page_state *state, size_t choice_count,
                  const char *format, ...) PRINTF_LIKE(4);

/* Takes `rows` from the bottom, but only if `kept` rows are then left. */
struct canvas page_take_panel(struct canvas *canvas, int rows, int kept);

/* A column for each block, from zero to `top`. Where blocks share a column, the highest shows. */
void page_draw_blocks(struct canvas canvas, const struct sheet_cell *cell, double top,
                      size_t cursor);

/* Which of `size` cells a share falls in. It may be just outside, but never overflows. */
int page_scale(double share, int size);
