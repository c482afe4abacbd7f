/* The fast path: the runtime prints every record with one format string, so match that text. */
#include "feed/jsonl/entry.h"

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
#define FIELD(scan, key, value) (SKIP(scan, ", \"" key "\": ") && number(scan, value))

ALWAYS_INLINE bool skip(struct scan *scan, const char *text, size_t length)
{
    if ((size_t)(scan->end - scan->at) < length || memcmp(scan->at, text, length) != 0)
        return false;
    scan->at += length;
    return true;
}

ALWAYS_INLINE bool number(struct scan *scan, uint64_t *value)
{
    const char *const start = scan->at;
    uint64_t sum = 0;
    for (unsigned digit; (digit = (unsigned char)*scan->at - (unsigned)'0') < 10; scan->at++)
        sum = sum * 10 + digit;
    *value = sum;
    return (size_t)(scan->at - start) - 1 < SAFE_DIGITS;
}

ALWAYS_INLINE bool read_site(struct scan *scan, struct line *site)
{
    const char *const quote = memchr(scan->at, '"', (size_t)(scan->end - scan->at));
    if (!quote)
        return false;
    *site = (struct line){scan->at, (size_t)(quote - scan->at)};
    scan->at = quote;
    return !memchr(site->text, '\\', site->length);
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

bool entry_read_fast(struct line line, struct entry_record *out)
{
    struct scan scan = {line.text, line.text + line.length};
    struct record *const record = &out->record;
    if (!SKIP(&scan, "{\"site\": \"") || !read_site(&scan, &out->site))
        return false;
    if (SKIP(&scan, "\", \"phase\": \"begin\""))
        record->flags = 0;
    else if (SKIP(&scan, "\", \"phase\": \"end\""))
        record->flags = RECORD_END;
    else
        return false;

    uint64_t depth = 0;
    uint64_t ring = 0;
    uint64_t tensormap = 0;
    if (!FIELD(&scan, "depth", &depth) || !FIELD(&scan, "ring", &ring) ||
        !read_counters(&scan, record) || !FIELD(&scan, "tensormap", &tensormap) ||
        depth > DEPTH_LIMIT || ring >= RING_LIMIT || tensormap > UINT32_MAX)
        return false;
    record->depth = (uint8_t)depth;
    record->ring = (uint8_t)ring;
    record->tensormap = (uint32_t)tensormap;

    out->epoch = UNKNOWN;
    if (SKIP(&scan, ", \"run_epoch\": ")) {
        uint64_t epoch = 0;
        uint64_t sequence = 0;
        if (!number(&scan, &epoch) || !FIELD(&scan, "buf_seq", &sequence))
            return false;
        out->epoch = (int64_t)epoch;
    }
    return SKIP(&scan, "}") && scan.at == scan.end;
}
