#include "support/preview.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/text.h"
#include "support/testing.h"
#include "tui/term/input.h"

/* The screen lies inside a border of this many cells, which must stay blank. */
enum {
    BORDER = 2
};

static struct canvas screen_area(struct grid *grid)
{
    return canvas_inset((struct canvas){grid, 0, 0, grid->width, grid->height}, BORDER, BORDER);
}

static void check_border(struct grid *grid)
{
    for (int y = 0; y < grid->height; y++) {
        for (int x = 0; x < grid->width; x++) {
            const struct cell cell = grid->cells[y * grid->width + x];
            const bool inside =
                x >= BORDER && x < grid->width - BORDER && y >= BORDER && y < grid->height - BORDER;
            if (!inside && (cell.glyph != ' ' || cell.style != STYLE_PLAIN))
                fail_msg("drawn out of bounds at %d, %d", x - BORDER, y - BORDER);
            if (grid->ascii && cell.glyph > '~')
                fail_msg("U+%04X on an ASCII terminal", cell.glyph);
        }
    }
}

void preview_resize(struct preview *preview, int width, int height)
{
    grid_reset(&preview->grid, width + 2 * BORDER, height + 2 * BORDER);
    struct frame frame = {.canvas = screen_area(&preview->grid), .now = preview->now};
    preview->screen.ops->draw(preview->screen.self, &frame);
    preview->moving = frame.moving;
    preview->bells += frame.bell;
    check_border(&preview->grid);
}

void preview_draw(struct preview *preview)
{
    const struct canvas area = screen_area(&preview->grid);
    preview_resize(preview, area.width, area.height);
}

void preview_wait(struct preview *preview, int64_t nanoseconds)
{
    preview->now += nanoseconds;
    preview_draw(preview);
}

struct preview preview_open(struct screen screen, int width, int height)
{
    struct preview preview = {.screen = screen, .now = 1000 * SECOND};
    setlocale(LC_CTYPE, "C.UTF-8");
    preview_resize(&preview, width, height);
    return preview;
}

void preview_close(struct preview *preview)
{
    grid_free(&preview->grid);
    buffer_free(&preview->text);
}

/* Appends one key's bytes and returns the rest of the script. */
static const char *add_key(const char *keys, struct buffer *bytes)
{
    static const char *const NAMED[][2] = {
        {"<Enter>", "\r"},     {"<Esc>", "\033"},         {"<Tab>", "\t"},
        {"<Up>", "\033[A"},    {"<Down>", "\033[B"},      {"<Right>", "\033[C"},
        {"<Left>", "\033[D"},  {"<Home>", "\033[H"},      {"<End>", "\033[F"},
        {"<PgUp>", "\033[5~"}, {"<PgDn>", "\033[6~"},     {"<Backspace>", "\177"},
        {"<F1>", "\033OP"},    {"<Shift-Tab>", "\033[Z"},
    };
    for (size_t i = 0; i < COUNT_OF(NAMED); i++) {
        if (text_starts_with(keys, NAMED[i][0])) {
            buffer_add_text(bytes, NAMED[i][1]);
            return keys + strlen(NAMED[i][0]);
        }
    }
    if (text_starts_with(keys, "<Ctrl-")) {
        buffer_format(bytes, "%c", INPUT_CONTROL(keys[strlen("<Ctrl-")]));
        return keys + strlen("<Ctrl-L>");
    }
    buffer_add(bytes, keys, 1);
    return keys + 1;
}

void keys_as_bytes(const char *keys, struct buffer *bytes)
{
    while (*keys)
        keys = add_key(keys, bytes);
}

void preview_type(struct preview *preview, const char *keys)
{
    while (*keys) {
        struct buffer bytes = {0};
        int key = INPUT_NONE;
        keys = add_key(keys, &bytes);
        input_decode(bytes.bytes, bytes.length, true, &key);
        buffer_free(&bytes);
        preview->quit |= preview->screen.ops->press(preview->screen.self, key) == SCREEN_QUIT;
        preview_draw(preview);
    }
}

void text_add_glyph(struct buffer *text, uint32_t glyph)
{
    static const uint32_t LEADS[] = {0, 0xc0, 0xe0, 0xf0};
    const unsigned more = glyph < 0x80 ? 0 : glyph < 0x800 ? 1 : glyph < 0x10000 ? 2 : 3;
    buffer_format(text, "%c", (int)(LEADS[more] | glyph >> 6 * more));
    for (unsigned left = more; left > 0; left--)
        buffer_format(text, "%c", (int)(0x80 | (glyph >> 6 * (left - 1) & 0x3f)));
}

void text_end_row(struct buffer *text)
{
    while (text->length > 0 && text->bytes[text->length - 1] == ' ')
        text->length--;
    buffer_add_text(text, "\n");
}

const char *preview_text(struct preview *preview)
{
    const struct grid *const grid = &preview->grid;
    buffer_clear(&preview->text);
    for (int y = BORDER; y < grid->height - BORDER; y++) {
        for (int x = BORDER; x < grid->width - BORDER; x++) {
            if (grid->cells[y * grid->width + x].glyph != 0)
                text_add_glyph(&preview->text, grid->cells[y * grid->width + x].glyph);
        }
        text_end_row(&preview->text);
    }
    return buffer_text(&preview->text);
}

// NOLINTNEXTLINE(misc-no-recursion): one level for each star in a test's own pattern
static bool matches_here(const char *text, const char *pattern)
{
    for (; *pattern; pattern++) {
        if (*pattern == '*') {
            while (!matches_here(text, pattern + 1)) {
                if (!*text || *text++ == '\n')
                    return false;
            }
            return true;
        }
        if (*text++ != *pattern)
            return false;
        if (*pattern == ' ') {
            text += strspn(text, " ");
            pattern += strspn(pattern, " ") - 1;
        }
    }
    return true;
}

bool text_shows(const char *text, const char *pattern)
{
    for (; *text; text++) {
        if (matches_here(text, pattern))
            return true;
    }
    return false;
}

void check_shows(const char *text, const char *pattern, bool wanted, const char *file, int line)
{
    if (text_shows(text, pattern) == wanted)
        return;
    fprintf(stderr, "%s\nThe screen should%s show: %s\n", text, wanted ? "" : " not", pattern);
    _fail(file, line);
}

void check_no_blank_band(const char *text, const char *file, int line)
{
    check_shows(text, "\n\n\n", false, file, line);
    check_shows(text, "\n│ │\n│ │\n", false, file, line);
}
