#include "feed/sniff.h"

#include <string.h>

#include "base/array.h"
#include "base/text.h"

/* The first that recognises a file reads it. A new format goes here. */
static const struct decoder_ops *const DECODERS[] = {&CAPTURE_DECODER, &JSONL_DECODER,
                                                     &LOG_DECODER};

static const char BINARY_DATA[] = "binary data";
static const char PLAIN_TEXT[] = "plain text; if it is a job's log, pass it with --log";

#define MAGIC(offset, bytes, description)                                                          \
    {                                                                                              \
        offset, bytes, sizeof(bytes) - 1, description                                              \
    }

static const struct {
    size_t offset;
    const char *bytes;
    size_t length;
    const char *description;
} MAGICS[] = {
    MAGIC(0, "\177ELF", "a program or library (ELF)"),
    MAGIC(0, "\x89PNG", "a PNG picture"),
    MAGIC(0, "\xff\xd8\xff", "a JPEG picture"),
    MAGIC(0, "%PDF", "a PDF document"),
    MAGIC(0, "PK\3\4", "a zip archive; unpack it first"),
    MAGIC(257, "ustar", "a tar archive; unpack it first"),
    MAGIC(0, "\x1f\x8b", "gzip data inside gzip data; unpack it first"),
    MAGIC(0, "BZh", "bzip2 data; pipe it through bzcat to scopetop -"),
    MAGIC(0, "\3757zXZ", "xz data; pipe it through xzcat to scopetop -"),
    MAGIC(0, "\x28\xb5\x2f\xfd", "zstd data; pipe it through zstdcat to scopetop -"),
    MAGIC(0, "SQLite format", "an SQLite database"),
    MAGIC(0, "version https://git-lfs", "a Git LFS pointer; fetch the file with git lfs pull"),
    MAGIC(10, "ZZ", "an operator profile; open it with scopetop profile"),
};

const struct decoder_ops *sniff_decoder(const char *bytes, size_t length)
{
    const bool archive = length > 262 && memcmp(bytes + 257, "ustar", 5) == 0;
    const bool program_or_page =
        length > 4 && (memcmp(bytes, "\177ELF", 4) == 0 || memcmp(bytes, "<!", 2) == 0);
    for (size_t i = 0; i < COUNT_OF(DECODERS) && !archive && !program_or_page; i++)
        if (DECODERS[i]->recognise(bytes, length))
            return DECODERS[i];
    return NULL;
}

bool sniff_has_records(const char *bytes, size_t length)
{
    const struct decoder_ops *const decoder = sniff_decoder(bytes, length);
    return decoder && decoder != &LOG_DECODER;
}

/* A log may hold a few stray bytes of any kind. */
bool sniff_is_text(const char *bytes, size_t length)
{
    size_t odd = 0;
    for (size_t i = 0; i < length; i++)
        odd += (unsigned char)bytes[i] < '\a' || (bytes[i] > '\r' && bytes[i] < '\033');
    return odd <= length / 32;
}

static const char *describe_text(const char *text)
{
    const size_t first_line = strcspn(text, "\n");
    text += strspn(text, " \t\r\n");
    if (!*text)
        return "an empty file";
    if (*text == '<')
        return "HTML or XML; the runtime's report is made from scope_stats.jsonl, so open that";
    if (strstr(text, "\"traceEvents\""))
        return "a Chrome trace; if it is an operator profile, open it with scopetop profile";
    if (*text == '{' || (*text == '[' && strchr("{[\"]\n", text[1])))
        return "JSON of another kind";
    const char *const comma = strpbrk(text, ",;\t");
    const char *const space = strchr(text, ' ');
    if (comma && (size_t)(comma - text) < first_line && (!space || comma < space))
        return "CSV";
    return PLAIN_TEXT;
}

const char *sniff_describe(const char *bytes, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(MAGICS); i++)
        if (length >= MAGICS[i].offset + MAGICS[i].length &&
            memcmp(bytes + MAGICS[i].offset, MAGICS[i].bytes, MAGICS[i].length) == 0)
            return MAGICS[i].description;
    if (text_is_utf16(bytes, length))
        return TEXT_UTF16_ADVICE;
    if (!sniff_is_text(bytes, length))
        return BINARY_DATA;
    char start[1024] = "";
    memcpy(start, bytes, length < sizeof start ? length : sizeof start - 1);
    return describe_text(text_skip_bom(start, sizeof start));
}

bool sniff_may_be_log(const char *bytes, size_t length)
{
    return sniff_is_text(bytes, length) || sniff_describe(bytes, length) == BINARY_DATA;
}

bool sniff_is_plain_text(const char *bytes, size_t length)
{
    return sniff_describe(bytes, length) == PLAIN_TEXT;
}
