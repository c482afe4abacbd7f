/* A shortened frame draws what the whole one does. */
#include <string.h>
#include <vterm.h>

#include "base/array.h"
#include "support/testing.h"
#include "tui/term/shorten.h"

enum {
    WIDTH = 20,
    HEIGHT = 4,
};

static void assert_shortens(const char *frame, int width, const char *expected)
{
    struct buffer out = {0};
    shorten_frame(&out, frame, strlen(frame), width);
    assert_string_equal(buffer_text(&out), expected);
    buffer_free(&out);
}

TEST(a_move_along_a_row_names_only_the_column)
{
    const char *const frame = "\033[2;1Ha\033[31mb\033[2;15Hc\033[39m\033(B\033[m\033[3;15Hd";
    assert_shortens(frame, WIDTH, "\033[2;1Ha\033[31mb\033[15Gc\033[m\033[3;15Hd");
    assert_shortens(frame, 0, "\033[2;1Ha\033[31mb\033[2;15Hc\033[m\033[3;15Hd");
}

static void add_random_piece(struct buffer *frame, uint64_t *seed)
{
    static const char *const PIECES[] = {"a",      "words",   "▁▂▃",          "環",     "\r",
                                         "\n",     "\b",      "\033M",        "\033[A", "\033[H",
                                         "\033[K", "\033[1m", "\033(B\033[m", "\033[3d"};
    if (random_below(seed, 2))
        buffer_add_text(frame, PIECES[random_below(seed, COUNT_OF(PIECES))]);
    else
        buffer_format(frame, "\033[%d;%dH", 1 + (int)random_below(seed, HEIGHT),
                      1 + (int)random_below(seed, WIDTH));
}

/* Each cell's character, and whether it is bold. */
static void emulate(const struct buffer *frame, uint32_t cells[HEIGHT][WIDTH])
{
    VTerm *const emulator = vterm_new(HEIGHT, WIDTH);
    vterm_set_utf8(emulator, true);
    VTermScreen *const screen = vterm_obtain_screen(emulator);
    vterm_screen_reset(screen, true);
    vterm_input_write(emulator, frame->bytes, frame->length);
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            VTermScreenCell cell = {0};
            vterm_screen_get_cell(screen, (VTermPos){row, column}, &cell);
            cells[row][column] = cell.chars[0] << 1 | cell.attrs.bold;
        }
    }
    vterm_free(emulator);
}

TEST(random_frames_draw_the_same)
{
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        struct buffer whole = {0};
        struct buffer shortened = {0};
        uint32_t expected[HEIGHT][WIDTH];
        uint32_t drawn[HEIGHT][WIDTH];
        for (int piece = 0; piece < 40; piece++)
            add_random_piece(&whole, &seed);
        shorten_frame(&shortened, buffer_text(&whole), whole.length, WIDTH);
        emulate(&whole, expected);
        emulate(&shortened, drawn);
        assert_memory_equal(drawn, expected, sizeof expected);
        buffer_free(&whole);
        buffer_free(&shortened);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_move_along_a_row_names_only_the_column),
        cmocka_unit_test(random_frames_draw_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
