#include "base/text.h"

#include <string.h>

static size_t sequence_length(uint8_t lead)
{
    if (lead < 0x80)
        return 1;
    if (lead < 0xc2 || lead > 0xf4)
        return 0;
    return lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

size_t text_decode(const char *bytes, size_t length, uint32_t *character)
{
    static const uint32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *const in = (const uint8_t *)bytes;
    const size_t wanted = sequence_length(in[0]);
    *character = wanted == 1 ? in[0] : TEXT_REPLACEMENT;
    if (wanted <= 1)
        return 1;

    uint32_t value = in[0] & (0x7fU >> wanted);
    for (size_t i = 1; i < wanted; i++) {
        if (i == length || (in[i] & 0xc0) != 0x80)
            return i;
        value = value << 6 | (in[i] & 0x3fU);
    }
    const bool surrogate = value >= 0xd800 && value <= 0xdfff;
    if (value >= SMALLEST[wanted] && value <= 0x10ffff && !surrogate)
        *character = value;
    return wanted;
}

/* Line separators and direction overrides can rearrange a line, as escape codes can. */
static bool rearranges_text(uint32_t character)
{
    return (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

void text_add_safe(struct buffer *out, const char *bytes, size_t length)
{
    /* So "dir\name" reads the same whether or not JSON took its backslash for an escape. */
    static const char NAMED[] = "\b\f\n\r\t";
    static const char LETTERS[] = "bfnrt";
    for (size_t at = 0; at < length;) {
        uint32_t character = 0;
        const size_t used = text_decode(bytes + at, length - at, &character);
        const char *const named =
            character && character < 0x20 ? strchr(NAMED, (int)character) : NULL;
        if (named)
            buffer_format(out, "\\%c", LETTERS[named - NAMED]);
        else if (character < 0x20 || (character >= 0x7f && character < 0xa0))
            buffer_format(out, "\\x%02x", character);
        else if (character == TEXT_REPLACEMENT || rearranges_text(character))
            buffer_add_text(out, "\xef\xbf\xbd");
        else
            buffer_add(out, bytes + at, used);
        at += used;
    }
}

char *text_copy_safe(const char *text)
{
    if (!text)
        return NULL;
    struct buffer safe = {0};
    text_add_safe(&safe, text, strlen(text));
    return buffer_release(&safe);
}

const char *text_skip_bom(const char *bytes, size_t length)
{
    return length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? bytes + 3 : bytes;
}

bool text_is_utf16(const char *bytes, size_t length)
{
    return length >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text);
    const size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

const char *text_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}
