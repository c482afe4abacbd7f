/* Text from outside, made safe to show. Nothing here depends on the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

#define TEXT_REPLACEMENT 0xfffdU

/* Reads one UTF-8 character and returns its length. A broken one reads as TEXT_REPLACEMENT. */
size_t text_decode(const char *bytes, size_t length, uint32_t *character);

/* Appends valid UTF-8 with no control characters: they are spelt out, as in \n and \x1b. */
void text_add_safe(struct buffer *out, const char *bytes, size_t length);

/* The same, in memory that the caller frees. NULL stays NULL. */
char *text_copy_safe(const char *text);

/* Where the text starts, after any byte order mark. */
const char *text_skip_bom(const char *bytes, size_t length);

#define TEXT_UTF16_ADVICE "UTF-16 text; convert it with iconv -f utf-16 -t utf-8"
bool text_is_utf16(const char *bytes, size_t length);

bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* "s" unless the count is one. */
const char *text_plural(int64_t count);
