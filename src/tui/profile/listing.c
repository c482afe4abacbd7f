#include "tui/profile/listing.h"

#include <string.h>

#include "tui/widget/chrome.h"
#include "tui/widget/graph.h"

struct arrangement {
    const struct listing *listing;
    int sorted_by;
    ARRAY(size_t) rows;
};

static struct label id_of(struct listed cell)
{
    return wording_id(isnan(cell.value) ? UNKNOWN : (int64_t)cell.value);
}

static bool has_word(const struct listing *listing, size_t row, const char *word)
{
    for (int column = 0; column < (int)listing->column_count; column++) {
        const struct listed cell = listing->cell(listing->context, row, column);
        if (cell.kind == LISTED_TEXT && strcasestr(cell.text, word))
            return true;
        if (cell.kind == LISTED_ID && strcmp(id_of(cell).text, word) == 0)
            return true;
    }
    return false;
}

/* Each word of the filter must be in some cell. */
static bool passes(const struct listing *listing, size_t row, struct prompt filter)
{
    for (char *rest = filter.text; rest;) {
        const char *const word = strsep(&rest, " ");
        if (*word && !has_word(listing, row, word))
            return false;
    }
    return true;
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct arrangement *const arrangement = context;
    const struct listing *const listing = arrangement->listing;
    const size_t rows[] = {*(const size_t *)left, *(const size_t *)right};
    const struct listed a = listing->cell(listing->context, rows[0], arrangement->sorted_by);
    const struct listed b = listing->cell(listing->context, rows[1], arrangement->sorted_by);
    const int order = a.kind == LISTED_TEXT ? strverscmp(a.text, b.text)
                      : a.kind == LISTED_ID ? measurement_compare_falling(-a.value, -b.value)
                                            : measurement_compare_falling(a.value, b.value);
    return order ? order : (rows[0] > rows[1]) - (rows[0] < rows[1]);
}

/* Columns with no title are bars, and are skipped. */
static int sorted_column(const struct listing *listing, struct page_state *state)
{
    int titled[TABLE_COLUMN_LIMIT + 1] = {TABLE_UNSORTED};
    int count = 1;
    for (int column = 0; column < (int)listing->column_count; column++) {
        if (*listing->columns[column].title)
            titled[count++] = column;
    }
    state->sort_steps = (state->sort_steps % count + count) % count;
    return titled[state->sort_steps];
}

static void draw_row(const void *context, int index, struct table_row line)
{
    const struct arrangement *const arrangement = context;
    const struct listing *const listing = arrangement->listing;
    const size_t row = arrangement->rows.items[index];
    for (int column = 0; column < (int)listing->column_count; column++) {
        const struct listed cell = listing->cell(listing->context, row, column);
        const enum style style = isnan(cell.value) ? STYLE_DIM : STYLE_PLAIN;
        if (cell.kind == LISTED_TEXT)
            table_text(line, column, style, cell.text);
        else if (cell.kind == LISTED_ID)
            table_text(line, column, style, id_of(cell).text);
        else if (cell.kind == LISTED_MEASURE)
            table_text(line, column, style, wording_measure(cell.value, cell.measure).text);
        else if (cell.kind == LISTED_BAR)
            graph_bar(table_cell(line, column), cell.value, 0, STYLE_BLUE);
        else
            listing->draw_cell(listing->context, row, table_cell(line, column));
    }
}

bool listing_draw(const struct listing *listing, struct canvas canvas, struct page_state *state)
{
    struct arrangement arrangement = {listing, sorted_column(listing, state), {0}};
    for (size_t row = 0; row < listing->row_count; row++) {
        if (!*state->filter.text || passes(listing, row, state->filter))
            ARRAY_PUSH(&arrangement.rows, row);
    }
    const size_t count = arrangement.rows.count;
    if (arrangement.sorted_by != TABLE_UNSORTED && count > 0)
        qsort_r(arrangement.rows.items, count, sizeof(size_t), compare_rows, &arrangement);

    const struct table table = {.columns = listing->columns,
                                .column_count = listing->column_count,
                                .row_count = (int)count,
                                .sorted_by = arrangement.sorted_by,
                                .draw_row = draw_row,
                                .context = &arrangement};
    table_draw(&table, canvas, &state->list);
    if (count == 0 && listing->row_count > 0)
        chrome_placeholder(canvas, "No row matches the filter. Esc clears it.");
    state->row = count > 0 ? (int)arrangement.rows.items[state->list.selected] : -1;
    ARRAY_FREE(&arrangement.rows);
    return count > 0;
}
