#include "feed/log/strace_line.h"

#include <ctype.h>
#include <string.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/figure.h"

#define TEXT(literal)                                                                              \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

/* A run's root span, and the prefix of the parent's spans, have had these names. */
static const struct line ROOTS[] = {TEXT("chip.run"), TEXT("simpler_run"), TEXT("run_prepared")};
static const struct line PARENTS[] = {TEXT("node."), TEXT("host."), TEXT("l3.")};

static const struct named_kind {
    struct line name;
    enum span_kind kind;
} PARTS[] = {{TEXT(""), SPAN_RUN},
             {TEXT(".bind"), SPAN_BIND},
             {TEXT(".runner_run"), SPAN_RUNNER_RUN},
             {TEXT(".validate"), SPAN_VALIDATE},
             {TEXT(".runner_run.device_wall"), SPAN_DEVICE_WALL}},
  STEPS[] = {{TEXT("submit"), SPAN_SUBMIT},
             {TEXT("dispatch"), SPAN_DISPATCH},
             {TEXT("complete"), SPAN_COMPLETE}};

static bool skip(struct line *text, struct line prefix)
{
    if (text->length < prefix.length || memcmp(text->text, prefix.text, prefix.length) != 0)
        return false;
    *text = (struct line){text->text + prefix.length, text->length - prefix.length};
    return true;
}

static enum span_kind kind_among(struct line name, const struct named_kind *kinds, size_t count,
                                 enum span_kind otherwise)
{
    for (size_t i = 0; i < count; i++)
        if (name.length == kinds[i].name.length &&
            memcmp(name.text, kinds[i].name.text, name.length) == 0)
            return kinds[i].kind;
    return otherwise;
}

static enum span_kind kind_of(struct line name)
{
    for (size_t i = 0; i < COUNT_OF(ROOTS); i++)
        if (skip(&name, ROOTS[i]))
            return kind_among(name, PARTS, COUNT_OF(PARTS),
                              *name.text == '.' ? SPAN_OTHER_PART : SPAN_OTHER);
    for (size_t i = 0; i < COUNT_OF(PARENTS); i++)
        if (skip(&name, PARENTS[i]))
            return kind_among(name, STEPS, COUNT_OF(STEPS), SPAN_OTHER);
    return SPAN_OTHER;
}

/* Up to the next space. */
static struct line take_word(struct line *text)
{
    const char *const space = memchr(text->text, ' ', text->length);
    const struct line word = {text->text, space ? (size_t)(space - text->text) : text->length};
    *text = (struct line){word.text + word.length, text->length - word.length};
    return word;
}

/* The text need not end in a NUL, which rules out strtoll(). UNKNOWN past 63 bits. */
static int64_t take_number(struct line *text)
{
    int64_t number = 0;
    size_t at = 0;
    for (; at < text->length && text->text[at] >= '0' && text->text[at] <= '9'; at++)
        if (__builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, text->text[at] - '0', &number))
            return UNKNOWN;
    *text = (struct line){text->text + at, text->length - at};
    return at > 0 ? number : UNKNOWN;
}

static bool take_field(struct line *text, struct line key, int64_t *number)
{
    return skip(text, key) && figure_known(*number = take_number(text));
}

static bool read_hexadecimal(struct line word, uint64_t *number)
{
    *number = 0;
    for (size_t at = 0; at < word.length; at++) {
        const int digit = (unsigned char)word.text[at];
        if (!isxdigit(digit))
            return false;
        *number = *number << 4 | (uint64_t)(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
    }
    return word.length > 0 && word.length <= 16;
}

#define KEY(literal) ((struct line)TEXT(literal))

bool strace_span_parse(struct line text, struct strace_span *span)
{
    int64_t unused = 0;
    if (!take_field(&text, KEY(" v=1 pid="), &span->pid) ||
        !take_field(&text, KEY(" tid="), &unused) || !take_field(&text, KEY(" inv="), &span->inv) ||
        !skip(&text, KEY(" hid=")) || !read_hexadecimal(take_word(&text), &span->hid) ||
        !take_field(&text, KEY(" depth="), &unused) || !skip(&text, KEY(" name=")))
        return false;
    span->kind = kind_of(take_word(&text));
    if (span->kind == SPAN_OTHER || !take_field(&text, KEY(" ts="), &span->start) ||
        !take_field(&text, KEY(" dur="), &span->duration))
        return false;
    span->attributes = text;
    return true;
}

struct line strace_after(struct line text, const char *marker)
{
    const size_t length = strlen(marker);
    const char *const found = memmem(text.text, text.length, marker, length);
    if (!found)
        return (struct line){0};
    return (struct line){found + length, text.length - (size_t)(found - text.text) - length};
}

int64_t strace_number(struct line text, const char *key)
{
    struct line value = strace_after(text, key);
    return value.text ? take_number(&value) : UNKNOWN;
}

int64_t strace_wall_time(struct line text)
{
    char stamp[sizeof "26-07-15 09:30:01.123456"] = "";
    const struct line rest = strace_after(text, "[20");
    if (rest.length < sizeof stamp)
        return UNKNOWN;
    memcpy(stamp, rest.text, sizeof stamp - 1);
    struct tm parts = {.tm_isdst = -1};
    const char *const end = strptime(stamp, "%y-%m-%d %H:%M:%S.", &parts);
    const time_t seconds = end ? mktime(&parts) : -1;
    if (seconds < 0)
        return UNKNOWN;
    const int64_t micros = take_number(&(struct line){end, strlen(end)});
    return seconds * SECOND + figure_or(micros, 0) * MICROSECOND;
}
