#include "tui/widget/prompt.h"

#include <stdio.h>
#include <string.h>

#include "tui/term/input.h"

void prompt_open(struct prompt *prompt, const char *question, const char *text)
{
    prompt->question = question;
    snprintf(prompt->text, sizeof prompt->text, "%s", text);
}

static void erase_character(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && (text[--length] & 0xc0) == 0x80)
        continue;
    text[length] = '\0';
}

enum prompt_reply prompt_press(struct prompt *prompt, int key)
{
    const size_t length = strlen(prompt->text);
    key &= ~INPUT_PASTED;
    if (key == INPUT_ENTER || key == INPUT_ESCAPE) {
        prompt->question = NULL;
        return key == INPUT_ENTER ? PROMPT_ACCEPTED : PROMPT_CANCELLED;
    }
    if (key == INPUT_BACKSPACE) {
        erase_character(prompt->text);
    } else if (key == INPUT_CONTROL('U') || key == INPUT_CONTROL('W')) {
        prompt->text[0] = '\0';
    } else if (key >= ' ' && key <= UINT8_MAX && length + 1 < sizeof prompt->text) {
        prompt->text[length] = (char)key;
        prompt->text[length + 1] = '\0';
    }
    return PROMPT_EDITED;
}

void prompt_draw(const struct prompt *prompt, struct canvas canvas)
{
    const int asked = canvas_measure(canvas, prompt->question) + 2;
    canvas_fill(canvas, STYLE_PLAIN, ' ');
    canvas_text(canvas_take_left(&canvas, int_min(asked, canvas.width * 2 / 3)), 1, 0, STYLE_KEY,
                prompt->question);
    const int typed = int_min(canvas_measure(canvas, prompt->text), canvas.width - 1);
    canvas_align(canvas_take_left(&canvas, typed), ALIGN_END, STYLE_PLAIN, prompt->text);
    canvas_put(canvas, 0, 0, STYLE_SELECTED, ' ');
}
