/* Text that wraps at words and scrolls. Build one, draw it, free it. A zeroed one is empty. */
#pragma once

#include "base/array.h"
#include "tui/widget/list.h"

struct paragraph {
    char *label; /* in the margin, or NULL */
    char *text;
    enum style label_style;
    enum style style;
    int margin;
};

struct document {
    ARRAY(struct paragraph) paragraphs;
};

/* After a blank line, unless it comes first. */
void document_heading(struct document *document, const char *title);
void document_blank(struct document *document);
void document_add(struct document *document, enum style style, const char *format, ...)
    PRINTF_LIKE(3);

/* Plain text that hangs `margin` columns in, beside a label such as a bullet or a key. */
void document_item(struct document *document, enum style label_style, const char *label, int margin,
                   const char *format, ...) PRINTF_LIKE(5);

/* How many rows it takes at the canvas's width. */
int document_height(const struct document *document, struct canvas canvas);

/* With row `top` first. Returns the height of the whole. */
int document_draw_from(const struct document *document, struct canvas canvas, int top);

/* As much as fits. Text that is cut ends in an ellipsis, and no heading is left at the end. */
void document_draw_start(const struct document *document, struct canvas canvas);

/* With a scroll bar, at the position that list_scroll() moves. */
void document_draw(const struct document *document, struct canvas canvas, struct list *list);
void document_free(struct document *document);

/* Wraps one text into the canvas, with an ellipsis if it is cut. Returns the rows it needs. */
int document_wrap(struct canvas canvas, enum style style, const char *text);
