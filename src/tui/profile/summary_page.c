/* The kernel, what bounds it, the profiler's advice, and how long each block took. */
#include "tui/profile/page.h"
#include "tui/widget/chrome.h"
#include "tui/widget/table.h"

enum {
    LABEL_MARGIN = 11,
    BULLET_MARGIN = 2,
    KINDS_SHOWN = 4,
};

enum {
    KIND,
    MIN,
    MEDIAN,
    MAX,
    POINTED,
    BLOCKS,
};

static void describe_sections(struct document *document, const struct profile *profile)
{
    document_heading(document, "Pages with data");
    struct buffer pages = {0};
    for (enum profile_section section = SECTION_OCCUPANCY; section < SECTION_COUNT; section++) {
        if (profile_has(profile, section))
            buffer_format(&pages, "%s%d %s", pages.length > 0 ? ", " : "", section + 1,
                          wording_section_title(section));
    }
    document_add(document, STYLE_PLAIN, "%s", pages.length > 0 ? pages.bytes : "Only this one.");
    buffer_free(&pages);
    if (!profile_has(profile, SECTION_BASIC))
        document_add(document, STYLE_DIM, "%s", wording_section_hint(SECTION_BASIC));
}

static void describe(struct document *document, const struct page_view *view)
{
    const struct profile *const profile = view->profile;
    summary_lines lines = wording_summary(profile);
    ARRAY_EACH (line, &lines)
        document_item(document, line->warns ? STYLE_BAD : STYLE_DIM, line->label, LABEL_MARGIN,
                      "%s", line->text);
    summary_lines_free(&lines);
    ARRAY_EACH (note, &profile->notes)
        document_item(document, STYLE_WARN, "note", LABEL_MARGIN, "%s", *note);
    if (profile->advice.count > 0)
        document_heading(document, "The profiler's advice");
    ARRAY_EACH (line, &profile->advice)
        document_item(document, STYLE_DIM, "•", BULLET_MARGIN, "%s", *line);
    describe_sections(document, profile);
    document_item(document, STYLE_DIM, "from", LABEL_MARGIN, "%s", profile->origin.path);
    ARRAY_EACH (failure, view->failures)
        document_item(document, STYLE_BAD, "not read", LABEL_MARGIN, "%s", *failure);
}

static void draw_kind(struct table_row line, const struct sheet_row *row, size_t cursor, double top)
{
    const struct sheet_cell *const cell = row->cells.items;
    const double figures[] = {
        [MIN] = cell->spread.min,
        [MEDIAN] = cell->spread.median,
        [MAX] = cell->spread.max,
        [POINTED] = sheet_cell_value(cell, cursor),
    };
    table_text(line, KIND, STYLE_PLAIN, wording_core_kind(row->name).text);
    for (int column = MIN; column <= POINTED; column++)
        table_text(line, column, STYLE_PLAIN, wording_measure(figures[column], row->measure).text);
    page_draw_blocks(table_cell(line, BLOCKS), cell, top, cursor);
}

static void draw_durations(const struct page_view *view, struct canvas *canvas)
{
    const struct sheet *const sheet = profile_block_durations(view->profile);
    const struct sheet_set *const set = &view->profile->kernel.durations;
    const int kinds = int_min((int)sheet->rows.count, KINDS_SHOWN);
    const int rows_each = canvas->height >= 30 ? 3 : kinds == 1 ? 4 : 1;
    struct canvas panel = page_take_panel(canvas, 2 + kinds * rows_each, 3);
    const size_t cursor = page_cursor(view->state, set->blocks.count);
    const struct label pointed =
        label_of("block %s", wording_id(set->blocks.items[cursor].id).text);
    const struct column columns[] = {
        [KIND] = {"", 8, ALIGN_LEFT, 0, 0},
        [MIN] = {"min", 10, ALIGN_RIGHT, 3, 0},
        [MEDIAN] = {"median", 10, ALIGN_RIGHT, 1, 0},
        [MAX] = {"max", 10, ALIGN_RIGHT, 0, 0},
        [POINTED] = {pointed.text, 10, ALIGN_RIGHT, 2, 0},
        [BLOCKS] = {"by block", 10, ALIGN_LEFT, 4, 200},
    };
    chrome_rule(canvas_take_top(&panel, 1), "Block durations");
    panel = canvas_inset(panel, 1, 0);
    const struct table_layout layout = table_lay_out(columns, COUNT_OF(columns), panel.width);
    const struct table_row titles = {&layout, canvas_take_top(&panel, 1)};
    for (int column = 0; column < (int)COUNT_OF(columns); column++)
        table_text(titles, column, STYLE_DIM, columns[column].title);

    double top = MISSING;
    ARRAY_EACH (row, &sheet->rows)
        top = fmax(top, row->cells.items[0].spread.max);
    for (int i = 0; i < kinds; i++)
        draw_kind((struct table_row){&layout, canvas_take_top(&panel, rows_each)},
                  &sheet->rows.items[i], cursor, top);
}

static void draw(const struct page_view *view, struct canvas canvas)
{
    struct document document = {0};
    page_heading(&canvas, view->state, 1, "Summary");
    if (profile_block_durations(view->profile))
        draw_durations(view, &canvas);
    describe(&document, view);
    canvas_take_left(&canvas, 1);
    document_draw(&document, canvas, &view->state->list);
    document_free(&document);
}

static bool act(const struct page_view *view, int action)
{
    return list_scroll(&view->state->list, action);
}

const struct page SUMMARY_PAGE = {"Summary", "↑↓:scroll|←→:block", false, draw, act};
