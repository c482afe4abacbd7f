/* The general path, through json-c. */
#include "feed/jsonl/entry.h"

#include <ctype.h>
#include <errno.h>
#include <json.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/text.h"

static const uint64_t COUNTER_UNKNOWN = UINT32_MAX;

/* From its text, since json-c clamps a large integer silently and rounds a large "12.0". */
static bool get_number(json_object *value, uint64_t *number)
{
    const char *text = json_object_get_string(value);
    if (!text)
        return false;
    text += strspn(text, " ");
    if (!isdigit((unsigned char)*text))
        return false;

    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (*end == '.')
        end += 1 + strspn(end + 1, "0");
    if (end[strspn(end, " ")] == '\0')
        return errno == 0 && *number != UINT64_MAX;

    const double real = strtod(text, &end);
    *number = real < 0x1p53 ? (uint64_t)real : 0;
    return *end == '\0' && (double)*number == real;
}

static bool get_member(json_object *object, const char *key, uint64_t *number)
{
    return get_number(json_object_object_get(object, key), number);
}

static int64_t figure_of(json_object *value)
{
    uint64_t number = 0;
    return get_number(value, &number) ? counter_distance(0, number) : UNKNOWN;
}

static int64_t get_counter(json_object *object, const char *key)
{
    const int64_t counter = figure_of(json_object_object_get(object, key));
    return (uint64_t)counter == COUNTER_UNKNOWN ? UNKNOWN : counter;
}

static bool get_flag(json_object *object, const char *key)
{
    json_object *const value = json_object_object_get(object, key);
    return value &&
           (strcasecmp(json_object_get_string(value), "true") == 0 || figure_of(value) > 0);
}

static void set_problem(struct entry *entry, enum entry_kind kind, const char *problem)
{
    entry->kind = kind;
    entry->problem = problem;
}

static bool is_header(json_object *object)
{
    static const char *const KEYS[] = {
        "fatal",         "dropped",           "total", "task_window_max", "heap_max",
        "tensormap_max", "collection_verdict"};
    int found = 0;
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        found += json_object_object_get_ex(object, KEYS[i], NULL);
    return found >= 2;
}

static void read_header(json_object *object, struct entry *entry)
{
    static const char *const KEYS[RING_RESOURCES] = {"task_window_max", "heap_max", "dep_pool_max"};
    struct entry_header *const header = &entry->header;
    *header = (struct entry_header){.version = get_counter(object, "version"),
                                    .counters = counters_new(COLLECTOR_SCOPE_STATS)};
    entry->kind = ENTRY_HEADER;

    for (enum resource resource = 0; resource < RING_RESOURCES; resource++) {
        json_object *const list = json_object_object_get(object, KEYS[resource]);
        const size_t rings =
            json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
        if (rings > RING_LIMIT)
            set_problem(entry, ENTRY_PAST_LIMIT, "it has more than the limit of 16 rings");
        for (size_t ring = 0; ring < rings && ring < RING_LIMIT; ring++)
            header->capacities.of[pool_index((struct pool){resource, (int)ring})] =
                figure_or(figure_of(json_object_array_get_idx(list, ring)), 0);
    }
    header->capacities.of[pool_index(TENSORMAP_POOL)] =
        figure_or(get_counter(object, "tensormap_max"), 0);
    header->capacities.heap_wraps = figure_known(header->version) && header->version <= 5;

    const char *const verdict =
        json_object_get_string(json_object_object_get(object, "collection_verdict"));
    struct counters *const counters = &header->counters;
    counters->fatal = get_flag(object, "fatal");
    counters->partial = verdict && text_starts_with(verdict, "partial");
    if (!get_flag(object, "counts_unknown")) {
        counters->total = get_counter(object, "total");
        counters->dropped = get_counter(object, "dropped");
    }
}

static bool read_spans(json_object *object, struct record *record)
{
    static const char *const KEYS[RING_RESOURCES][2] = {{"task_window_start", "task_window_end"},
                                                        {"heap_start", "heap_end"},
                                                        {"dep_pool_start", "dep_pool_end"}};
    for (enum resource resource = 0; resource < RING_RESOURCES; resource++) {
        if (resource == RESOURCE_DEP_POOL && !json_object_object_get(object, KEYS[resource][0]) &&
            !json_object_object_get(object, KEYS[resource][1]))
            record->flags |= RECORD_NO_DEP_POOL;
        else if (!get_member(object, KEYS[resource][0], &record->spans[resource].tail) ||
                 !get_member(object, KEYS[resource][1], &record->spans[resource].head))
            return false;
    }
    return true;
}

static void read_record(json_object *object, const char *phase, struct entry *entry)
{
    const bool ends = strcasecmp(phase, "end") == 0;
    struct record *const record = &entry->record.record;
    uint64_t depth = 0;
    uint64_t ring = 0;
    uint64_t tensormap = 0;
    *record = (struct record){.flags = ends ? RECORD_END : 0};

    if (!ends && strcasecmp(phase, "begin") != 0)
        entry->kind = ENTRY_UNKNOWN;
    else if (!json_object_is_type(json_object_object_get(object, "site"), json_type_string))
        set_problem(entry, ENTRY_DAMAGED, "it has no site");
    else if (!get_member(object, "depth", &depth) || !get_member(object, "ring", &ring) ||
             !get_member(object, "tensormap", &tensormap) || tensormap > UINT32_MAX ||
             !read_spans(object, record))
        set_problem(entry, ENTRY_DAMAGED,
                    "a value is missing, negative, too large or not a whole number");
    else if (depth > DEPTH_LIMIT)
        set_problem(entry, ENTRY_PAST_LIMIT, "its depth is past the limit of 64");
    else if (ring >= RING_LIMIT)
        set_problem(entry, ENTRY_PAST_LIMIT, "its ring is past the limit of 16 rings");
    else
        entry->kind = ENTRY_RECORD;
    record->depth = (uint8_t)depth;
    record->ring = (uint8_t)ring;
    record->tensormap = (uint32_t)tensormap;
    entry->record.epoch = figure_of(json_object_object_get(object, "run_epoch"));
}

static json_object *parse(struct entry_reader *reader, struct line text)
{
    if (!reader->tokener)
        reader->tokener = json_tokener_new_ex(JSON_NESTING_LIMIT + 1);
    json_tokener_reset(reader->tokener);
    return json_tokener_parse_ex(reader->tokener, text.text, (int)text.length);
}

/* The runtime does not escape a site, but a site ends in a colon, a line number and the quote. */
static bool find_raw_site(struct line text, struct line *site)
{
    static const char KEY[] = "\"site\": \"";
    const char *const end = text.text + text.length;
    const char *const key = memmem(text.text, text.length, KEY, sizeof KEY - 1);
    site->text = key ? key + sizeof KEY - 1 : end;
    for (const char *at = site->text; at + 1 < end && at - site->text < SITE_NAME_LIMIT; at++) {
        if (at[0] == '"' && at[1] == ',' && isdigit((unsigned char)at[-1])) {
            site->length = (size_t)(at - site->text);
            return !memmem(site->text, site->length, "\": ", 3);
        }
    }
    return false;
}

/* Parses the text with its site taken out. */
static json_object *parse_around(struct entry_reader *reader, struct line text, struct line site)
{
    const size_t before = (size_t)(site.text - text.text);
    buffer_clear(&reader->repaired);
    buffer_add(&reader->repaired, text.text, before);
    buffer_add(&reader->repaired, site.text + site.length, text.length - before - site.length);
    return parse(reader, (struct line){reader->repaired.bytes, reader->repaired.length});
}

static void keep_site(struct entry_reader *reader, json_object *object, struct entry *entry)
{
    json_object *const site = json_object_object_get(object, "site");
    buffer_clear(&reader->site);
    buffer_add(&reader->site, json_object_get_string(site),
               (size_t)json_object_get_string_len(site));
    entry->record.site = (struct line){buffer_text(&reader->site), reader->site.length};
}

void entry_read(struct entry_reader *reader, struct line text, struct entry *entry)
{
    struct line raw_site = {NULL, 0};
    json_object *object = parse(reader, text);
    const enum json_tokener_error failure = json_tokener_get_error(reader->tokener);
    if (!object && find_raw_site(text, &raw_site))
        object = parse_around(reader, text, raw_site);
    if (!object) {
        entry->length = 0;
        if (failure == json_tokener_error_depth)
            set_problem(entry, ENTRY_PAST_LIMIT, "its JSON nesting is past the limit of 64");
        else
            set_problem(entry, ENTRY_DAMAGED,
                        failure == json_tokener_continue ? "it is cut short"
                                                         : "it is not valid JSON");
        return;
    }

    const char *const phase = json_object_get_string(json_object_object_get(object, "phase"));
    entry->length = json_tokener_get_parse_end(reader->tokener) + raw_site.length;
    if (phase)
        read_record(object, phase, entry);
    else if (is_header(object))
        read_header(object, entry);
    else if (json_object_object_get_ex(object, "task_window_end", NULL))
        set_problem(entry, ENTRY_DAMAGED, "it has no phase");
    else
        entry->kind = ENTRY_UNKNOWN;

    if (raw_site.text)
        entry->record.site = raw_site;
    else if (entry->kind == ENTRY_RECORD)
        keep_site(reader, object, entry);
    json_object_put(object);
}

void entry_reader_free(struct entry_reader *reader)
{
    if (reader->tokener)
        json_tokener_free(reader->tokener);
    buffer_free(&reader->site);
    buffer_free(&reader->repaired);
}
