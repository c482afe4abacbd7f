/*
 * Bytes from a terminal as keys. It knows every common spelling of a key, whatever TERM says,
 * skips sequences that it doesn't know, and unlike getch() never waits for the rest of one.
 */
#pragma once

#include <stddef.h>

#include "base/format.h"

#define INPUT_CONTROL(letter) ((letter) - '@')

/* Any other key is its byte. */
enum input_key {
    INPUT_NONE = 0,
    INPUT_TAB = '\t',
    INPUT_ENTER = '\r',
    INPUT_ESCAPE = 0x1b,
    INPUT_BACKSPACE = 0x7f,
    INPUT_UP = 0x100,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_HOME,
    INPUT_END,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_BACK_TAB,
    INPUT_F1,
    INPUT_F10,
    INPUT_PASTE_BEGIN,
    INPUT_PASTE_END,
    INPUT_PASTED = 0x200, /* added to a pasted byte: a prompt takes it, and no key table has it */
};

static inline bool input_is_pasted(int key)
{
    return key & INPUT_PASTED;
}

/*
 * Reads one key, or INPUT_NONE, and returns its length. 0 means that the bytes may be the start
 * of a sequence: try again with more, or with `complete` once no more is coming.
 */
size_t input_decode(const char *bytes, size_t length, bool complete, int *key);

struct label input_key_name(int key);
