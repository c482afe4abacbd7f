/*
 * Drives a screen in memory, with no terminal and a clock that moves only when told to.
 *
 *     struct preview preview = preview_open(screen, 80, 24);
 *     preview_type(&preview, "3/decoder<Enter><Down>");
 *     assert_shows(preview_text(&preview), "decoder.cpp:39");
 *     preview_close(&preview);
 */
#pragma once

#include "base/buffer.h"
#include "tui/screen.h"

struct preview {
    struct screen screen;
    struct grid grid; /* set grid.ascii, then draw, for an ASCII terminal */
    struct buffer text;
    int64_t now;
    int bells;
    bool moving;
    bool quit;
};

struct preview preview_open(struct screen screen, int width, int height);
void preview_close(struct preview *preview);

/* Each ends by drawing, and fails the test if a cell outside the screen was touched. */
void preview_draw(struct preview *preview);
void preview_resize(struct preview *preview, int width, int height);
void preview_wait(struct preview *preview, int64_t nanoseconds);

/* Keys are characters, or names in angle brackets: <Enter>, <Esc>, <Up>, <PgDn>, <Ctrl-L>. */
void preview_type(struct preview *preview, const char *keys);

/* What a terminal would send for such keys. */
void keys_as_bytes(const char *keys, struct buffer *bytes);

/* The rows, without trailing blanks. Good until the next call. */
const char *preview_text(struct preview *preview);

/* In a pattern, a blank stands for any run of blanks, and '*' for anything within one row. */
bool text_shows(const char *text, const char *pattern);

#define assert_shows(text, pattern) check_shows(text, pattern, true, __FILE__, __LINE__)
#define assert_lacks(text, pattern) check_shows(text, pattern, false, __FILE__, __LINE__)
void check_shows(const char *text, const char *pattern, bool wanted, const char *file, int line);

/* No two rows in succession are empty, in a frame or outside one. */
#define assert_no_blank_band(text) check_no_blank_band(text, __FILE__, __LINE__)
void check_no_blank_band(const char *text, const char *file, int line);

/* For the text of any grid, real or emulated. */
void text_add_glyph(struct buffer *text, uint32_t glyph);
void text_end_row(struct buffer *text);
