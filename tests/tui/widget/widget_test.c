/* Canvases and widgets, each drawn alone. */
#include <string.h>

#include "support/preview.h"
#include "support/testing.h"
#include "tui/widget/axis.h"
#include "tui/widget/chrome.h"
#include "tui/widget/graph.h"
#include "tui/widget/keymap.h"
#include "tui/widget/prompt.h"
#include "tui/widget/table.h"

typedef void painter(struct canvas canvas);

static void draw_with_painter(void *self, struct frame *frame)
{
    (*(painter **)self)(frame->canvas);
}

static void assert_paints(painter *paint, int width, int height, bool ascii, const char *expected)
{
    static const struct screen_ops OPS = {.draw = draw_with_painter};
    struct preview preview = preview_open((struct screen){&OPS, (void *)&paint}, width, height);
    preview.grid.ascii = ascii;
    preview_draw(&preview);
    assert_string_equal(preview_text(&preview), expected);
    preview_close(&preview);
}

static void paint_outside(struct canvas canvas)
{
    canvas_fill(canvas_part(canvas, -5, -5, 7, 6), STYLE_BAD, 'a');
    canvas_fill(canvas_part(canvas, 5, 2, 100, 100), STYLE_BAD, 'b');
    canvas_fill(canvas_part(canvas, 3, 1, -2, 1), STYLE_BAD, 'c');
    canvas_text(canvas, -2, 1, STYLE_BAD, "0123456789");
    canvas_text(canvas, 0, 3, STYLE_BAD, "below");
}

TEST(drawing_is_clipped)
{
    assert_paints(paint_outside, 6, 3, false, "aa\n23456…\n     b\n");
}

static void paint_wide_text(struct canvas canvas)
{
    canvas_text(canvas, 0, 0, STYLE_PLAIN, "算子.c|");
    canvas_text(canvas, 0, 1, STYLE_PLAIN, "算子算子");
    canvas_text(canvas, 0, 2, STYLE_PLAIN, "算子算|");
    canvas_put(canvas, 1, 2, STYLE_PLAIN, 'a');
    canvas_put(canvas, 4, 2, STYLE_PLAIN, 'b');
    canvas_align(canvas_row(canvas, 3), ALIGN_END, STYLE_PLAIN, "算子算子:39");
    canvas_text(canvas, 0, 4, STYLE_PLAIN, "a\033[2J\xff");
}

TEST(wide_characters_line_up)
{
    assert_paints(paint_wide_text, 7, 5, false, "算子.c|\n算子算…\n a子b |\n…子:39\na?[2J�\n");
    assert_paints(paint_wide_text, 7, 5, true, "??.c|\n????\n?a?|b\n????:39\na?[2J?\n");
}

static void paint_graphs(struct canvas canvas)
{
    static const double SHARES[] = {-1, 0, 1e-9, 0.5, 0.999, 1};
    for (int i = 0; i < (int)COUNT_OF(SHARES); i++) {
        graph_bar(canvas_part(canvas, 0, i, 4, 1), SHARES[i], i == 1 ? 0.7 : 0, STYLE_GOOD);
        graph_column(canvas_part(canvas, 5, 0, 6, 2), i, SHARES[i], STYLE_GOOD);
    }
}

TEST(a_little_is_not_none_and_nearly_all_is_not_all)
{
    assert_paints(paint_graphs, 11, 6, false, "         ▇█\n··│·  ▁▁███\n▏···\n██··\n███▉\n████\n");
    assert_paints(paint_graphs, 11, 6, true, "         *#\n..|.  __###\n|...\n##..\n####\n####\n");
}

static void paint_document(struct canvas canvas)
{
    struct document document = {0};
    document_heading(&document, "Next");
    document_item(&document, STYLE_KEY, "1.", 3, "look at the unbreakableword first");
    assert_int_equal(document_draw_from(&document, canvas, 0), 4);
    document_free(&document);
    document_wrap(canvas_part(canvas, 0, 4, 14, 1), STYLE_PLAIN, "one row is too few");
}

TEST(text_wraps_at_words)
{
    assert_paints(paint_document, 14, 5, false,
                  "Next\n1. look at the\n   unbreakable\n   word first\none row is to…\n");
}

TEST(tables_drop_columns_and_keep_numbers_whole)
{
    static const struct column COLUMNS[] = {{"name", 6, ALIGN_LEFT, 0, 12},
                                            {"bar", 5, ALIGN_LEFT, 2, 20},
                                            {"count", 5, ALIGN_RIGHT, 0, 0},
                                            {"site", 8, ALIGN_END, 1, 0}};
    for (int width = 0; width < 100; width++) {
        const struct table_layout layout = table_lay_out(COLUMNS, COUNT_OF(COLUMNS), width);
        assert_int_equal(layout.width[2], width >= 12 ? 5 : 0);
        assert_int_equal(layout.width[3], width >= 21 ? 8 : 0);
        assert_int_equal(layout.width[1] > 0, width >= 27);
        for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
            assert_true(layout.width[i] == 0 || layout.x[i] + layout.width[i] <= width);
    }
}

static void paint_tabs(struct canvas canvas)
{
    static const char *const NAMES[] = {"Rings", "Peaks", "Chart"};
    for (int y = 0; y < canvas.height; y++)
        chrome_tabs(canvas_part(canvas, 0, y, 28 - 6 * y, 1), NAMES, 3, 1);
}

TEST(tabs_shrink_to_fit)
{
    assert_paints(paint_tabs, 30, 4, false,
                  " 1 Rings  2 Peaks  3 Chart\n 1Rings 2Peaks 3Chart\n 1 2 Peaks 3\n 2 Peaks\n");
}

TEST(axis_steps_are_round)
{
    assert_int_equal(axis_step(488, 6), 100);
    assert_int_equal(axis_step(1e6, 5), 200000);
    assert_int_equal(axis_step(0, 5), 1);
    assert_int_equal(axis_step_binary(100, 4), 32);
}

TEST(prompts_edit_whole_characters)
{
    struct prompt prompt = {0};
    prompt_open(&prompt, "Filter:", "a算");
    assert_int_equal(prompt_press(&prompt, INPUT_BACKSPACE), PROMPT_EDITED);
    for (size_t i = 0; i < 2 * sizeof prompt.text; i++)
        prompt_press(&prompt, i % 2 ? 'b' : INPUT_UP);
    assert_int_equal(prompt_press(&prompt, INPUT_ENTER), PROMPT_ACCEPTED);
    assert_int_equal(strspn(prompt.text + 1, "b"), sizeof prompt.text - 2);
}

static void assert_decodes(const char *bytes, bool complete, size_t length, int expected)
{
    int key = INPUT_NONE;
    assert_int_equal(input_decode(bytes, strlen(bytes), complete, &key), length);
    if (length > 0)
        assert_int_equal(key, expected);
}

TEST(keys_are_known_in_every_spelling)
{
    assert_decodes("\033[Aq", false, 3, INPUT_UP);
    assert_decodes("\033OA", false, 3, INPUT_UP);
    assert_decodes("\033[1~", false, 4, INPUT_HOME);
    assert_decodes("\033[[A", false, 4, INPUT_F1);
    assert_decodes("\033[1;5Dq", false, 6, INPUT_NONE);
    assert_decodes("\033[6", false, 0, INPUT_NONE);
    assert_decodes("\033[6", true, 3, INPUT_NONE);
    assert_decodes("\033", false, 0, INPUT_NONE);
    assert_decodes("\033", true, 1, INPUT_ESCAPE);
    assert_decodes("\033q", false, 1, INPUT_ESCAPE);
    assert_int_equal(keymap_action(&KEYMAP_COMMON, INPUT_F1), ACTION_HELP);
    assert_int_equal(keymap_action(&KEYMAP_COMMON, INPUT_NONE), ACTION_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawing_is_clipped),
        cmocka_unit_test(wide_characters_line_up),
        cmocka_unit_test(a_little_is_not_none_and_nearly_all_is_not_all),
        cmocka_unit_test(text_wraps_at_words),
        cmocka_unit_test(tables_drop_columns_and_keep_numbers_whole),
        cmocka_unit_test(tabs_shrink_to_fit),
        cmocka_unit_test(axis_steps_are_round),
        cmocka_unit_test(prompts_edit_whole_characters),
        cmocka_unit_test(keys_are_known_in_every_spelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
