#include "tui/widget/keymap.h"

#include "base/buffer.h"

static const struct binding COMMON[] = {
    {ACTION_UP, {INPUT_UP, 'k'}, "select a row, or scroll"},
    {ACTION_DOWN, {INPUT_DOWN, 'j'}, NULL},
    {ACTION_PAGE_UP, {INPUT_PAGE_UP}, "move a page at a time"},
    {ACTION_PAGE_DOWN, {INPUT_PAGE_DOWN}, NULL},
    {ACTION_LEFT, {INPUT_LEFT, 'T'}, "step back, step forward"},
    {ACTION_RIGHT, {INPUT_RIGHT, 't'}, NULL},
    {ACTION_FIRST, {INPUT_HOME, 'g'}, "go to the start, the end"},
    {ACTION_LAST, {INPUT_END, 'G'}, NULL},
    {ACTION_OPEN, {INPUT_ENTER}, "open the selected row"},
    {ACTION_BACK, {INPUT_ESCAPE, INPUT_BACKSPACE}, "go back"},
    {ACTION_ZOOM_IN, {'+', '='}, "zoom in, zoom out"},
    {ACTION_ZOOM_OUT, {'-'}, NULL},
    {ACTION_FILTER, {'/'}, "filter the rows"},
    {ACTION_SORT_PREVIOUS, {'<'}, "sort by the previous, the next column"},
    {ACTION_SORT_NEXT, {'>'}, NULL},
    {ACTION_REDRAW, {INPUT_CONTROL('L')}, "redraw the screen"},
    {ACTION_HELP, {'?', 'h', INPUT_F1}, "this help"},
    {ACTION_QUIT, {'q', INPUT_F10}, "quit"},
};

const struct keymap KEYMAP_COMMON = {"Everywhere", COMMON, COUNT_OF(COMMON)};

int keymap_action(const struct keymap *keymap, int key)
{
    for (size_t row = 0; key != 0 && row < keymap->count; row++) {
        const struct binding *const binding = &keymap->bindings[row];
        for (size_t i = 0; i < COUNT_OF(binding->keys); i++) {
            if (binding->keys[i] == key)
                return binding->action;
        }
    }
    return ACTION_NONE;
}

static void add_key_names(struct buffer *names, const struct binding *binding)
{
    for (size_t i = 0; i < COUNT_OF(binding->keys) && binding->keys[i]; i++) {
        const char *const separator = i > 0 ? " " : names->length > 0 ? "  " : "";
        buffer_format(names, "%s%s", separator, input_key_name(binding->keys[i]).text);
    }
}

void keymap_describe(const struct keymap *keymap, struct document *help)
{
    struct buffer names = {0};
    document_heading(help, keymap->title);
    const size_t first = help->paragraphs.count;
    int widest = 0;
    for (size_t row = 0; row < keymap->count;) {
        const char *const text = keymap->bindings[row].help;
        buffer_clear(&names);
        do
            add_key_names(&names, &keymap->bindings[row++]);
        while (row < keymap->count && !keymap->bindings[row].help);
        document_item(help, STYLE_KEY, buffer_text(&names), 0, "%s", text);
        widest = int_max(widest, (int)names.length);
    }
    for (size_t i = first; i < help->paragraphs.count; i++)
        help->paragraphs.items[i].margin = widest + 2;
    buffer_free(&names);
}
