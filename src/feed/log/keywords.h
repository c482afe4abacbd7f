/* Finds the first of many fixed strings in a text, at several bytes a cycle. */
#pragma once

#include <stdint.h>

#include "base/array.h"

enum {
    KEYWORD_MIN_LENGTH = 5,
    KEYWORD_LIMIT = 255,
    KEYWORD_HASH_BITS = 15,
};

struct keyword {
    const char *text;
    size_t length;
    int tag;           /* the caller's own */
    uint8_t others[2]; /* the next keyword in each of its two hash chains, from 1; 0 ends one */
};

/* A zeroed one is empty. */
struct keywords {
    struct keyword list[KEYWORD_LIMIT];
    size_t count;
    uint8_t filter[1 << KEYWORD_HASH_BITS];    /* not 0 if either chain has a keyword */
    uint8_t chains[2][1 << KEYWORD_HASH_BITS]; /* by the hash of bytes 0 to 3, and of 1 to 4 */
};

struct keyword_match {
    const char *at; /* the end of the text, if there is none */
    int tag;
};

/* Keeps `text`, which must be at least KEYWORD_MIN_LENGTH long. */
void keywords_add(struct keywords *keywords, const char *text, int tag);
struct keyword_match keywords_find(const struct keywords *keywords, const char *text,
                                   const char *end);
