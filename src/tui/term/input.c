#include "tui/term/input.h"

#include <stdio.h>
#include <string.h>

#include "base/array.h"

enum {
    SEQUENCE_LIMIT = 32
};

static const struct named_key {
    int key;
    const char *name;
    const char *sequences[5]; /* after the escape */
} KEYS[] = {
    {INPUT_UP, "Up", {"[A", "OA"}},
    {INPUT_DOWN, "Down", {"[B", "OB"}},
    {INPUT_RIGHT, "Right", {"[C", "OC"}},
    {INPUT_LEFT, "Left", {"[D", "OD"}},
    {INPUT_HOME, "Home", {"[H", "OH", "[1~", "[7~"}},
    {INPUT_END, "End", {"[F", "OF", "[4~", "[8~", "Ow"}},
    {INPUT_PAGE_UP, "PgUp", {"[5~"}},
    {INPUT_PAGE_DOWN, "PgDn", {"[6~"}},
    {INPUT_BACK_TAB, "Shift-Tab", {"[Z"}},
    {INPUT_F1, "F1", {"OP", "[11~", "[[A", "[P"}},
    {INPUT_F10, "F10", {"[21~"}},
    {INPUT_PASTE_BEGIN, "", {"[200~"}},
    {INPUT_PASTE_END, "", {"[201~"}},
    {INPUT_ENTER, "Enter", {"OM"}},
    {INPUT_ESCAPE, "Esc", {NULL}},
    {INPUT_BACKSPACE, "Backspace", {NULL}},
    {INPUT_TAB, "Tab", {NULL}},
    {' ', "Space", {NULL}},
};

static int key_of_sequence(const char *bytes, size_t length)
{
    for (size_t row = 0; row < COUNT_OF(KEYS); row++) {
        for (size_t i = 0; i < COUNT_OF(KEYS[row].sequences) && KEYS[row].sequences[i]; i++) {
            const char *const sequence = KEYS[row].sequences[i];
            if (strlen(sequence) == length && memcmp(sequence, bytes, length) == 0)
                return KEYS[row].key;
        }
    }
    return INPUT_NONE;
}

/* Up to and with its final byte; 0 if that has not come. The Linux console doubles the bracket. */
static size_t sequence_length(const char *bytes, size_t length)
{
    for (size_t at = length > 2 && bytes[2] == '[' ? 3 : 2; at < length; at++) {
        if (bytes[at] == INPUT_ESCAPE || at == SEQUENCE_LIMIT)
            return at;
        if (bytes[at] >= '@' && bytes[at] <= '~')
            return at + 1;
    }
    return 0;
}

size_t input_decode(const char *bytes, size_t length, bool complete, int *key)
{
    const int first = (unsigned char)bytes[0];
    *key = first == '\n' ? INPUT_ENTER : first == '\b' ? INPUT_BACKSPACE : first;
    if (first != INPUT_ESCAPE)
        return 1;
    if (length == 1)
        return complete ? 1 : 0;
    if (bytes[1] != '[' && bytes[1] != 'O')
        return 1;

    const size_t used = sequence_length(bytes, length);
    *key = used > 0 ? key_of_sequence(bytes + 1, used - 1) : INPUT_NONE;
    return used == 0 && complete ? length : used;
}

struct label input_key_name(int key)
{
    struct label name;
    snprintf(name.text, sizeof name.text, key < ' ' ? "Ctrl-%c" : "%c",
             key < ' ' ? key + '@' : key);
    for (size_t row = 0; row < COUNT_OF(KEYS); row++) {
        if (KEYS[row].key == key)
            snprintf(name.text, sizeof name.text, "%s", KEYS[row].name);
    }
    return name;
}
