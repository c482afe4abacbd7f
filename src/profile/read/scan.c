#include "profile/read/scan.h"

#include "profile/read/fields.h"

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

const char *scan_space(const char *at, const char *end)
{
    while (at < end && is_space(*at))
        at++;
    return at;
}

/* From an opening quote to just past the closing one; NULL if there is none. */
static const char *skip_string(const char *at, const char *end)
{
    for (at++; (at = memchr(at, '"', (size_t)(end - at))); at++) {
        const char *escapes = at;
        while (escapes[-1] == '\\')
            escapes--;
        if ((at - escapes) % 2 == 0)
            return at + 1;
    }
    return NULL;
}

static const char *skip_word(const char *at, const char *end)
{
    while (at < end &&
           ((*at >= '0' && *at <= '9') || ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z') ||
            *at == '.' || *at == '-' || *at == '+'))
        at++;
    return at;
}

static enum scan_result skip_container(const char **cursor, const char *end, unsigned depth,
                                       size_t *containers)
{
    char closers[SCAN_DEPTH_LIMIT];
    unsigned open = 0;
    for (const char *at = *cursor; at && at < end;) {
        if (*at == '"') {
            at = skip_string(at, end);
            continue;
        }
        const char byte = *at++;
        if (byte == '{' || byte == '[') {
            if (depth + open >= SCAN_DEPTH_LIMIT)
                return SCAN_TOO_DEEP;
            closers[open++] = byte == '{' ? '}' : ']';
            ++*containers;
        } else if (byte == '}' || byte == ']' || byte == '\0') {
            if (open == 0 || closers[--open] != byte)
                return SCAN_BROKEN;
            if (open == 0) {
                *cursor = at;
                return SCAN_WHOLE;
            }
        }
    }
    return SCAN_UNFINISHED;
}

enum scan_result scan_value(const char *at, const char *end, unsigned depth, struct scanned *found)
{
    const char *past = at;
    enum scan_result result = SCAN_WHOLE;
    found->containers = 0;
    if (at == end)
        return SCAN_UNFINISHED;
    if (*at == '{' || *at == '[') {
        result = skip_container(&past, end, depth, &found->containers);
    } else if (*at == '"') {
        past = skip_string(at, end);
        if (!past)
            return SCAN_UNFINISHED;
    } else {
        past = skip_word(at, end);
        result = past == at ? SCAN_BROKEN : past == end ? SCAN_UNFINISHED : SCAN_WHOLE;
    }
    found->value = (struct json_slice){at, (size_t)(past - at)};
    return result;
}

struct member_scan scan_members(struct json_slice object)
{
    if (object.length < 2 || object.start[0] != '{')
        return (struct member_scan){.broken = true};
    return (struct member_scan){.at = object.start + 1, .end = object.start + object.length};
}

/* Takes a value, and returns the punctuation that follows it, or 0. */
static char take_value(struct member_scan *scan, struct json_slice *value)
{
    struct scanned found;
    const char *const start = scan_space(scan->at, scan->end);
    if (scan_value(start, scan->end, 0, &found) != SCAN_WHOLE)
        return 0;
    const char *const mark = scan_space(start + found.value.length, scan->end);
    if (mark == scan->end)
        return 0;
    scan->at = mark + 1;
    scan->is_string = *start == '"';
    *value = scan->is_string ? (struct json_slice){start + 1, found.value.length - 2} : found.value;
    return *mark;
}

bool scan_next_member(struct member_scan *scan)
{
    if (scan->broken)
        return false;
    scan->at = scan_space(scan->at, scan->end);
    if (scan->at == scan->end || *scan->at == '}')
        return false;
    scan->broken = take_value(scan, &scan->key) != ':' || !scan->is_string;
    if (!scan->broken) {
        const char mark = take_value(scan, &scan->value);
        scan->broken = mark != ',' && mark != '}';
    }
    return !scan->broken;
}

struct json_slice scan_entry(const struct catalog *catalog, uint32_t entry)
{
    return (struct json_slice){catalog_text(catalog, entry), catalog_length(catalog, entry)};
}

double scan_number(struct json_slice slice)
{
    char digits[64];
    if (slice.length == 0 || slice.length >= sizeof digits)
        return MISSING;
    memcpy(digits, slice.start, slice.length);
    digits[slice.length] = '\0';
    return number_from_text(digits);
}

char *scan_decode(struct json_slice slice)
{
    if (slice.length == 0)
        return memory_copy_text("");
    char *const quoted = memory_format("\"%.*s\"", (int)slice.length, slice.start);
    json_object *const string = json_tokener_parse(quoted);
    char *const text = line_from_text(string ? json_object_get_string(string) : quoted);
    json_object_put(string);
    free(quoted);
    return text;
}
