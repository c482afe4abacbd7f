#include "profile/read/parser.h"

#include <inttypes.h>

#include "base/text.h"
#include "profile/read/container.h"
#include "profile/read/csv_stream.h"

#define NOT_A_PROFILE                                                                              \
    "not an operator profile: expected visualize_data.bin, trace.json, memory_info.json or a "     \
    "CSV file of msprof op's"

enum file_kind {
    KIND_UNDECIDED,
    KIND_BLOCKS,
    KIND_JSON,
    KIND_CSV,
};

struct profile_parser {
    struct profile *profile;
    int64_t size;
    enum file_kind kind;
    struct buffer start; /* held until the kind is decided */
    struct container container;
    struct json_stream document;
    struct csv_stream csv;
    struct trace_reader *trace; /* belongs to the container or the document */
};

struct profile_parser *profile_parser_new(struct profile *profile, int64_t size)
{
    struct profile_parser *const parser = memory_new(1, sizeof *parser);
    parser->profile = profile;
    parser->size = size;
    parser->csv.profile = profile;
    return parser;
}

void profile_parser_free(struct profile_parser *parser)
{
    if (!parser)
        return;
    buffer_free(&parser->start);
    container_close(&parser->container);
    json_stream_close(&parser->document);
    csv_stream_close(&parser->csv);
    free(parser);
}

static bool pass_on(struct profile_parser *parser, const char *bytes, size_t length,
                    struct error *error)
{
    if (parser->kind == KIND_BLOCKS)
        return container_add(&parser->container, bytes, length, error);
    if (parser->kind == KIND_CSV)
        return csv_stream_add(&parser->csv, bytes, length, error);
    json_stream_add(&parser->document, bytes, length);
    return true;
}

static const char *first_character(const char *bytes, size_t length)
{
    return scan_space(text_skip_bom(bytes, length), bytes + length);
}

static bool decide_kind(struct profile_parser *parser, struct error *error)
{
    const struct buffer *const start = &parser->start;
    if (start->length == 0)
        return error_set(error, "the file is empty");
    if (start->length >= BLOCK_HEADER_SIZE && container_is_header(start->bytes)) {
        parser->kind = KIND_BLOCKS;
        container_open(&parser->container, parser->profile, (uint64_t)parser->size);
    } else if (text_is_utf16(start->bytes, start->length)) {
        return error_set(error, "the file is " TEXT_UTF16_ADVICE);
    } else if (!strchr("{[", *first_character(start->bytes, start->length))) {
        parser->kind = KIND_CSV;
    } else {
        parser->kind = KIND_JSON;
        json_stream_open(&parser->document, parser->profile, NULL, 0);
    }
    return pass_on(parser, start->bytes, start->length, error);
}

bool profile_parser_add(struct profile_parser *parser, const char *bytes, size_t length,
                        struct error *error)
{
    if (parser->kind != KIND_UNDECIDED)
        return pass_on(parser, bytes, length, error);
    buffer_add(&parser->start, bytes, length);
    return parser->start.length < BLOCK_HEADER_SIZE || decide_kind(parser, error);
}

bool profile_parser_wants_more(const struct profile_parser *parser)
{
    return !parser->container.lost && !parser->csv.is_foreign &&
           parser->document.state <= STREAM_WHOLE;
}

/* A damaged block is dropped whole, but a damaged JSON file keeps its records up to the fault. */
static bool end_json(struct profile_parser *parser, struct error *error)
{
    struct json_stream *const document = &parser->document;
    json_stream_end(document);
    if (document->state != STREAM_REFUSED)
        json_stream_keep(document);
    if (document->state == STREAM_REFUSED)
        return error_set(error, "%s", document->cause.text);
    const uint64_t length = document->offset + document->pending.length;
    if (!document->section) {
        if (document->state == STREAM_IN_OBJECT)
            return error_set(error, "the JSON is cut short at byte %" PRIu64 ", before any record",
                             length);
        return error_set(error, NOT_A_PROFILE);
    }
    if (document->state == STREAM_DAMAGED) {
        profile_note(parser->profile, "%s; the rest of the %s is skipped", document->cause.text,
                     document->section->title);
    } else if (document->state != STREAM_WHOLE) {
        profile_note(parser->profile, "the %s is cut short at byte %" PRIu64,
                     document->section->title, length);
        parser->profile->cut_at = (int64_t)length;
    }
    parser->trace = document->trace;
    return true;
}

bool profile_parser_end(struct profile_parser *parser, struct error *error)
{
    if (parser->kind == KIND_UNDECIDED && !decide_kind(parser, error))
        return false;
    if (parser->kind == KIND_JSON)
        return end_json(parser, error);
    if (parser->kind == KIND_CSV)
        return csv_stream_end(&parser->csv, error) &&
               (parser->csv.reader || error_set(error, NOT_A_PROFILE));
    container_end(&parser->container);
    parser->trace = parser->container.trace;
    return true;
}

bool profile_parser_finish_step(struct profile_parser *parser)
{
    if (parser->trace && !trace_reader_finish_step(parser->trace))
        parser->trace = NULL;
    return parser->trace != NULL;
}

/* Best are the lists in visualize_data.bin, then the CSV files, then the trace, which has no
 * cycles. */
static void fill_hot_spots(struct profile *profile)
{
    struct hot_spots *const hot = &profile->hot_spots;
    const bool has_own_list = hot->instructions.spots.count > 0;
    spot_totals_fill(&profile->csv.instructions, &hot->instructions);
    spot_totals_fill(&profile->csv.lines, &hot->lines);
    if (has_own_list)
        return;
    struct spot_totals instructions = {0};
    struct spot_totals lines = {0};
    if (!spot_totals_add_timeline(&instructions, &lines, &profile->timeline))
        profile_note(profile, "some hot spots are left out: the trace is " SPOT_LIMIT_TEXT);
    spot_totals_fill(&instructions, &hot->instructions);
    spot_totals_fill(&lines, &hot->lines);
}

void profile_parser_summarise(struct profile *profile)
{
    block_metrics_fill(&profile->csv.metrics, profile);
    fill_hot_spots(profile);
    ARRAY_EACH (sheet, &profile->memory_tables.sheets)
        cache_add_sheet(&profile->cache, sheet);
    const struct sheet *const l2 = sheets_find(&profile->paths, L2_SHEET);
    if (l2 && profile->cache.rows.count == 0)
        cache_add_sheet(&profile->cache, l2);
    hot_spots_summarise(&profile->hot_spots);
}

static bool has_key(struct json_slice object, const char *const *keys)
{
    struct member_scan scan = scan_members(object);
    for (bool more = !scan.broken; more;) {
        more = scan_next_member(&scan); /* a value that is cut off still leaves its key */
        for (const char *const *key = keys; *key; key++) {
            if (scan_equals(scan.key, *key))
                return true;
        }
    }
    return false;
}

bool profile_parser_recognise(const char *bytes, size_t length)
{
    static const char *const DOCUMENT_KEYS[] = {"traceEvents", "profilingType", "Record", NULL};
    static const char *const EVENT_KEYS[] = {"ph", NULL};
    if (length >= BLOCK_HEADER_SIZE && container_is_header(bytes))
        return true;
    if (csv_stream_recognise(bytes, length))
        return true;
    const char *const end = bytes + length;
    const char *at = first_character(bytes, length);
    const bool is_list = at < end && *at == '[';
    if (is_list)
        at = scan_space(at + 1, end);
    return has_key((struct json_slice){at, (size_t)(end - at)},
                   is_list ? EVENT_KEYS : DOCUMENT_KEYS);
}
