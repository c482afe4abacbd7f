/*
 * Only every second position is looked at. Wherever a keyword of five bytes or more lies, the four
 * bytes at one such position are its bytes 0 to 3 or its bytes 1 to 4, and a table of their hashes
 * rules out nearly all positions with one load.
 */
#include "feed/log/keywords.h"

#include <assert.h>
#include <string.h>

enum {
    HASHED_BYTES = 4,
    STEP = 2,
    STEPS_AT_ONCE = 4,
    LEAP = STEP * STEPS_AT_ONCE,
};

static inline uint32_t hash_at(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word * UINT32_C(0x9e3779b1) >> (32 - KEYWORD_HASH_BITS);
}

void keywords_add(struct keywords *keywords, const char *text, int tag)
{
    assert(keywords->count < KEYWORD_LIMIT && strlen(text) >= KEYWORD_MIN_LENGTH);
    struct keyword *const keyword = &keywords->list[keywords->count++];
    *keyword = (struct keyword){.text = text, .length = strlen(text), .tag = tag};
    for (size_t offset = 0; offset < STEP; offset++) {
        const uint32_t hash = hash_at(text + offset);
        keyword->others[offset] = keywords->chains[offset][hash];
        keywords->chains[offset][hash] = (uint8_t)keywords->count;
        keywords->filter[hash] = 1;
    }
}

/* The keyword that starts `offset` bytes before `at`, or NULL. */
static const struct keyword *match_at(const struct keywords *keywords, const char *at,
                                      size_t offset, const char *end)
{
    const char *const start = at - offset;
    for (uint8_t number = keywords->chains[offset][hash_at(at)]; number != 0;) {
        const struct keyword *const keyword = &keywords->list[number - 1];
        if (keyword->length <= (size_t)(end - start) &&
            memcmp(start, keyword->text, keyword->length) == 0)
            return keyword;
        number = keyword->others[offset];
    }
    return NULL;
}

static const char *skip_clear_text(const uint8_t *filter, const char *at, const char *end)
{
    while (end - at >= LEAP + HASHED_BYTES && !(filter[hash_at(at)] | filter[hash_at(at + 2)] |
                                                filter[hash_at(at + 4)] | filter[hash_at(at + 6)]))
        at += LEAP;
    return at;
}

struct keyword_match keywords_find(const struct keywords *keywords, const char *text,
                                   const char *end)
{
    for (const char *at = text; end - at >= HASHED_BYTES;) {
        at = skip_clear_text(keywords->filter, at, end);
        for (int step = 0; step < STEPS_AT_ONCE && end - at >= HASHED_BYTES; step++, at += STEP) {
            if (!keywords->filter[hash_at(at)])
                continue;
            const struct keyword *keyword = at > text ? match_at(keywords, at, 1, end) : NULL;
            if (keyword)
                return (struct keyword_match){at - 1, keyword->tag};
            if ((keyword = match_at(keywords, at, 0, end)))
                return (struct keyword_match){at, keyword->tag};
        }
    }
    return (struct keyword_match){end, 0};
}
