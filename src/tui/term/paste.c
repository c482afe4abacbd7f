#include "tui/term/paste.h"

#include <ctype.h>
#include <string.h>

#include "base/clock.h"
#include "tui/term/input.h"

enum {
    LEAST_LETTERS = 4,
    LEAST_LETTERS_IN_A_WORD = 2,
};

/* Silence that ends a paste. A marked one normally ends with its mark, unless that got lost. */
static const int64_t MARKED_TIMEOUT = 3 * SECOND;
static const int64_t UNMARKED_TIMEOUT = 100 * MILLISECOND;

/*
 * A slow link also delivers keys in bursts, but those are a key held down or a few commands, and
 * not several different letters. No key is a vowel, so a burst with one is a word however short.
 * Keys that open a prompt may be followed by any text.
 */
static bool is_text(const struct buffer *arrived)
{
    uint32_t letters = 0;
    bool has_vowel = false;
    for (size_t i = 0; i < arrived->length; i++) {
        const unsigned char byte = (unsigned char)arrived->bytes[i];
        if (byte < ' ' && !isspace(byte))
            return false;
        if (i == 0 && strchr("/:b", byte) && !memchr(arrived->bytes, ' ', arrived->length))
            return false;
        if (isascii(byte) && isalpha(byte)) {
            letters |= UINT32_C(1) << (tolower(byte) - 'a');
            has_vowel |= strchr("aeiou", tolower(byte)) != NULL;
        }
    }
    return __builtin_popcount(letters) >= (has_vowel ? LEAST_LETTERS_IN_A_WORD : LEAST_LETTERS);
}

void paste_notice(struct paste_state *paste, const struct buffer *arrived, int64_t now)
{
    if (now - paste->last_input > (paste->kind == PASTE_MARKED ? MARKED_TIMEOUT : UNMARKED_TIMEOUT))
        paste->kind = PASTE_NONE;
    if (paste->kind == PASTE_NONE && is_text(arrived))
        paste->kind = PASTE_UNMARKED;
    paste->last_input = now;
}

int paste_mark_key(struct paste_state *paste, int key)
{
    if (key == INPUT_PASTE_BEGIN || key == INPUT_PASTE_END) {
        paste->kind = key == INPUT_PASTE_BEGIN ? PASTE_MARKED : PASTE_NONE;
        return INPUT_NONE;
    }
    if (paste->kind == PASTE_NONE)
        return key;

    /* An unmarked burst may be a line typed into a prompt, so its Enter is kept for that. */
    const bool printable = key >= ' ' && key <= UINT8_MAX && key != INPUT_BACKSPACE;
    return printable || (key == INPUT_ENTER && paste->kind == PASTE_UNMARKED) ? key | INPUT_PASTED
                                                                              : INPUT_NONE;
}
