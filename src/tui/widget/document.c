#include "tui/widget/document.h"

#include <string.h>

#include "base/text.h"
#include "tui/widget/glyph.h"

static void add_paragraph(struct document *document, struct paragraph paragraph, const char *format,
                          va_list arguments) __attribute__((format(printf, 3, 0)));

static void add_paragraph(struct document *document, struct paragraph paragraph, const char *format,
                          va_list arguments)
{
    struct buffer text = {0};
    buffer_format_list(&text, format, arguments);
    paragraph.text = buffer_release(&text);
    ARRAY_PUSH(&document->paragraphs, paragraph);
}

void document_add(struct document *document, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_paragraph(document, (struct paragraph){.style = style}, format, arguments);
    va_end(arguments);
}

void document_item(struct document *document, enum style label_style, const char *label, int margin,
                   const char *format, ...)
{
    const struct paragraph item = {
        .label = memory_copy_text(label), .label_style = label_style, .margin = margin};
    va_list arguments;
    va_start(arguments, format);
    add_paragraph(document, item, format, arguments);
    va_end(arguments);
}

void document_blank(struct document *document)
{
    document_add(document, STYLE_PLAIN, "%s", "");
}

void document_heading(struct document *document, const char *title)
{
    if (document->paragraphs.count > 0)
        document_blank(document);
    document_add(document, STYLE_TITLE, "%s", title);
}

/* The bytes of `text` that go on one row: whole words if it can, and at least one character. */
static size_t row_length(struct canvas canvas, const char *text)
{
    size_t length = 0;
    size_t word_end = 0;
    for (int columns = 0; text[length];) {
        uint32_t character = 0;
        const size_t used = text_decode(text + length, strnlen(text + length, 4), &character);
        if (character == ' ')
            word_end = length;
        columns += glyph_width(glyph_for(character, canvas.grid->ascii));
        if (columns > canvas.width && length > 0)
            return word_end > 0 ? word_end : length;
        length += used;
    }
    return length;
}

/* From row `y`, which may lie above the canvas. Returns the row after the text. */
static int wrap_from(struct canvas canvas, int y, enum style style, const char *text, bool mark_cut)
{
    do {
        const size_t length = row_length(canvas, text);
        if (mark_cut && y == canvas.height - 1)
            canvas_text(canvas, 0, y, style, text);
        else if (y >= 0 && y < canvas.height)
            canvas_print(canvas, 0, y, style, "%.*s", (int)length, text);
        text += length + strspn(text + length, " ");
        y++;
    } while (*text);
    return y;
}

int document_wrap(struct canvas canvas, enum style style, const char *text)
{
    return wrap_from(canvas, 0, style, text, true);
}

static int draw_paragraph(const struct paragraph *paragraph, struct canvas canvas, int y,
                          bool mark_cut)
{
    const int margin = paragraph->margin <= canvas.width / 2 ? paragraph->margin : 2;
    if (paragraph->label) {
        canvas_text(canvas, 0, y, paragraph->label_style, paragraph->label);
        if (canvas_measure(canvas, paragraph->label) >= margin)
            y++;
    }
    canvas_take_left(&canvas, margin);
    return wrap_from(canvas, y, paragraph->style, paragraph->text, mark_cut);
}

int document_draw_from(const struct document *document, struct canvas canvas, int top)
{
    int y = -top;
    ARRAY_EACH (paragraph, &document->paragraphs)
        y = draw_paragraph(paragraph, canvas, y, false);
    return y + top;
}

void document_draw_start(const struct document *document, struct canvas canvas)
{
    int y = 0;
    ARRAY_EACH (paragraph, &document->paragraphs) {
        if (y < canvas.height - (paragraph->style == STYLE_TITLE))
            y = draw_paragraph(paragraph, canvas, y, true);
        else
            break;
    }
}

int document_height(const struct document *document, struct canvas canvas)
{
    return document_draw_from(document, canvas_take_top(&canvas, 0), 0);
}

void document_draw(const struct document *document, struct canvas canvas, struct list *list)
{
    const struct canvas text = canvas_part(canvas, 0, 0, canvas.width - 2, canvas.height);
    list_fit(list, document_height(document, text), canvas.height);
    document_draw_from(document, text, list->top);
    list_draw_scrollbar(list, canvas);
}

void document_free(struct document *document)
{
    ARRAY_EACH (paragraph, &document->paragraphs) {
        free(paragraph->label);
        free(paragraph->text);
    }
    ARRAY_FREE(&document->paragraphs);
}
