/* The bytes that bring a terminal up to date: right, and few. */
#include <stdlib.h>
#include <string.h>

#include "support/program.h"
#include "support/testing.h"
#include "tui/term/display.h"

struct link {
    struct display *display;
    struct buffer sent;
};

/* Each character of `row` is a cell: '#' is a warning, '.' is calm, and '_' a selected blank. */
static const char *send_row(struct link *link, const char *row)
{
    const struct canvas canvas = display_begin(link->display, (struct tty_size){40, 3});
    for (int x = 0; row[x]; x++) {
        if (row[x] == '_')
            canvas_put(canvas, x, 0, STYLE_SELECTED, ' ');
        else if (row[x] != ' ')
            canvas_put(canvas, x, 0, row[x] == '#' ? STYLE_WARN : STYLE_CALM, (uint32_t)row[x]);
    }
    buffer_clear(&link->sent);
    display_end(link->display, false, &link->sent);
    return buffer_text(&link->sent);
}

TEST(gaps_cost_no_colour_codes_and_an_unchanged_frame_costs_nothing)
{
    struct error error;
    setenv("TERM", "xterm-256color", true);
    unsetenv("NO_COLOR");
    struct link link = {.display = display_open(true, true, &error)};
    assert_non_null(link.display);
    assert_contains(send_row(&link, "# # #"), "# # #");
    assert_string_equal(send_row(&link, "# # #"), "");
    assert_contains(send_row(&link, "# # # . . ."), " . . .");

    /* The gaps that are left behind look the same as before, so they are not sent again. */
    send_row(&link, "# # # . .");
    assert_string_equal(send_row(&link, "# # # . ."), "");

    /* A background shows in a blank, so it never spreads to a gap. */
    assert_null(strstr(send_row(&link, "_ _ # . ."), "   "));
    assert_string_not_equal(send_row(&link, "    # . ."), "");
    display_close(link.display);
    buffer_free(&link.sent);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_cost_no_colour_codes_and_an_unchanged_frame_costs_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
