/* The fast path: the runtime prints every record with one format string, so match that text. */
#include "feed/jsonl/entry.h"

#include <endian.h>
#include <string.h>

/* Any number of this many digits fits in an int64_t. Longer ones go to json-c. */
enum {
    SAFE_DIGITS = 18
};

struct scan {
    const char *at;
    const char *end;
};

/* Inlined, the comparison with a literal becomes a few word compares. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define SKIP(scan, literal) skip(scan, literal, sizeof(literal) - 1)
#define SMALL_FIELD(scan, key, value) (SKIP(scan, ", \"" key "\": ") && small_number(scan, value))
#define FIELD(scan, key, value) (SKIP(scan, ", \"" key "\": ") && number(scan, value))

/* Eight bytes at a time, the first in the lowest place. */
enum {
    WORD = sizeof(uint64_t)
};
#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

ALWAYS_INLINE uint64_t load_word(const char *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, WORD);
    return le64toh(word);
}

ALWAYS_INLINE bool has_room(const struct scan *scan, size_t length)
{
    return (size_t)(scan->end - scan->at) >= length;
}

ALWAYS_INLINE bool skip(struct scan *scan, const char *text, size_t length)
{
    if (!has_room(scan, length))
        return false;
    if (length < WORD && memcmp(scan->at, text, length) != 0)
        return false;
    if (length >= WORD && load_word(scan->at + length - WORD) != load_word(text + length - WORD))
        return false;
#pragma GCC unroll 4
    for (size_t i = 0; i + WORD < length; i += WORD)
        if (load_word(scan->at + i) != load_word(text + i))
            return false;
    scan->at += length;
    return true;
}

/* Eight digit values become a number: pairs, then fours, then all. */
ALWAYS_INLINE uint64_t combine_digits(uint64_t digits)
{
    digits = (digits * (1 + (10 << 8)) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
    digits = (digits * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000ffff0000ffff);
    return digits * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* Goes on from `sum`, one digit at a time. The byte after a line is never a digit. */
ALWAYS_INLINE bool finish_number(struct scan *scan, const char *start, uint64_t sum,
                                 uint64_t *value)
{
    for (unsigned digit; (digit = (unsigned char)*scan->at - (unsigned)'0') < 10; scan->at++)
        sum = sum * 10 + digit;
    *value = sum;
    return (size_t)(scan->at - start) - 1 < SAFE_DIGITS;
}

ALWAYS_INLINE bool small_number(struct scan *scan, uint64_t *value)
{
    const unsigned digit = (unsigned char)scan->at[0] - (unsigned)'0';
    if (digit >= 10)
        return false;
    scan->at++;
    return finish_number(scan, scan->at - 1, digit, value);
}

ALWAYS_INLINE bool number(struct scan *scan, uint64_t *value)
{
    if (!has_room(scan, WORD))
        return small_number(scan, value);
    const uint64_t digits = load_word(scan->at) ^ EACH_BYTE('0');
    const uint64_t others = ((digits + EACH_BYTE(0x80 - 10)) | digits) & EACH_BYTE(0x80);
    if (!others) {
        scan->at += WORD;
        return finish_number(scan, scan->at - WORD, combine_digits(digits), value);
    }
    const unsigned count = (unsigned)__builtin_ctzll(others) / 8;
    *value = count ? combine_digits(digits << 8 * (WORD - count)) : 0;
    scan->at += count;
    return count > 0;
}

/* The lowest set bit lies in the first byte that equals `byte`. */
ALWAYS_INLINE uint64_t find_byte(uint64_t word, uint8_t byte)
{
    word ^= EACH_BYTE(byte);
    return (word - EACH_BYTE(1)) & ~word & EACH_BYTE(0x80);
}

/* Stops at a quote, backslash or newline; what follows then shows whether the site ends there. */
ALWAYS_INLINE bool read_site(struct scan *scan, struct line *site)
{
    for (site->text = scan->at; has_room(scan, WORD); scan->at += WORD) {
        const uint64_t word = load_word(scan->at);
        const uint64_t stops = find_byte(word, '"') | find_byte(word, '\\') | find_byte(word, '\n');
        if (stops) {
            scan->at += __builtin_ctzll(stops) / 8;
            site->length = (size_t)(scan->at - site->text);
            return true;
        }
    }
    return false;
}

ALWAYS_INLINE bool read_counters(struct scan *scan, struct record *record)
{
    struct span *const spans = record->spans;
    if (!FIELD(scan, "task_window_start", &spans[RESOURCE_TASK_WINDOW].tail) ||
        !FIELD(scan, "task_window_end", &spans[RESOURCE_TASK_WINDOW].head) ||
        !FIELD(scan, "heap_start", &spans[RESOURCE_HEAP].tail) ||
        !FIELD(scan, "heap_end", &spans[RESOURCE_HEAP].head))
        return false;
    if (SKIP(scan, ", \"dep_pool_start\": "))
        return number(scan, &spans[RESOURCE_DEP_POOL].tail) &&
               FIELD(scan, "dep_pool_end", &spans[RESOURCE_DEP_POOL].head);
    spans[RESOURCE_DEP_POOL] = (struct span){0};
    record->flags |= RECORD_NO_DEP_POOL;
    return true;
}

ALWAYS_INLINE bool read_record(struct scan *scan, struct entry_record *out)
{
    struct record *const record = &out->record;
    if (!SKIP(scan, "{\"site\": \"") || !read_site(scan, &out->site))
        return false;
    if (SKIP(scan, "\", \"phase\": \"begin\""))
        record->flags = 0;
    else if (SKIP(scan, "\", \"phase\": \"end\""))
        record->flags = RECORD_END;
    else
        return false;

    uint64_t depth = 0;
    uint64_t ring = 0;
    uint64_t tensormap = 0;
    if (!SMALL_FIELD(scan, "depth", &depth) || !SMALL_FIELD(scan, "ring", &ring) ||
        !read_counters(scan, record) || !FIELD(scan, "tensormap", &tensormap) ||
        depth > DEPTH_LIMIT || ring >= RING_LIMIT || tensormap > UINT32_MAX)
        return false;
    record->depth = (uint8_t)depth;
    record->ring = (uint8_t)ring;
    record->tensormap = (uint32_t)tensormap;

    out->epoch = UNKNOWN;
    if (SKIP(scan, ", \"run_epoch\": ")) {
        uint64_t epoch = 0;
        uint64_t sequence = 0;
        if (!number(scan, &epoch) || !FIELD(scan, "buf_seq", &sequence))
            return false;
        out->epoch = (int64_t)epoch;
    }
    return SKIP(scan, "}");
}

size_t entry_read_fast(struct line *text, struct entry_record *out, size_t room)
{
    struct scan scan = {text->text, text->text + text->length};
    size_t count = 0;
    for (; count < room && read_record(&scan, &out[count]); count++) {
        if (scan.at != scan.end && !SKIP(&scan, "\n") && !SKIP(&scan, "\r\n"))
            break;
        *text = (struct line){scan.at, (size_t)(scan.end - scan.at)};
    }
    return count;
}
