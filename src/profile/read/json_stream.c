#include "profile/read/json_stream.h"

#include <inttypes.h>

#include "base/text.h"

enum {
    RECORD_BYTE_LIMIT = 16 << 20,
    RECORD_CONTAINER_LIMIT = 250000, /* json-c takes most of a kilobyte for each */
    RECORD_COUNT_LIMIT = 1000000,    /* a timeline has none */
    MEMBER_COST = 1024,              /* so that tiny members reach the limit too */
};

/* The unread part of what is pending. */
struct window {
    const char *at;
    const char *end;
};

void json_stream_open(struct json_stream *document, struct profile *profile,
                      const struct section_reader *section, uint64_t offset)
{
    *document = (struct json_stream){
        .profile = profile, .section = section, .offset = offset, .rest = json_object_new_object()};
}

void json_stream_close(struct json_stream *document)
{
    buffer_free(&document->pending);
    json_object_put(document->rest);
    trace_reader_free(document->trace);
    *document = (struct json_stream){0};
}

static bool fail(struct json_stream *document, enum stream_state state, const char *cause)
{
    document->state = state;
    return error_set(&document->cause, "%s", cause);
}

static bool check_size(struct json_stream *document, size_t bytes, size_t containers)
{
    if (bytes > RECORD_BYTE_LIMIT)
        return fail(document, STREAM_REFUSED, "a JSON value is over the limit of 16 MiB");
    if (containers > RECORD_CONTAINER_LIMIT)
        return fail(document, STREAM_REFUSED,
                    "a JSON value is over the limit of 250,000 objects and arrays");
    return true;
}

/* False if it has not all arrived, or if the document has failed. */
static bool find_value(struct json_stream *document, struct window window, unsigned depth,
                       struct scanned *found)
{
    switch (scan_value(window.at, window.end, depth, found)) {
    case SCAN_WHOLE:
        return check_size(document, found->value.length, found->containers);
    case SCAN_UNFINISHED:
        check_size(document, (size_t)(window.end - window.at), 0);
        return false;
    case SCAN_TOO_DEEP:
        return fail(document, STREAM_REFUSED, "JSON is nested deeper than the limit of 64");
    default:
        return fail(document, STREAM_DAMAGED, "unexpected character");
    }
}

static bool parse(struct json_stream *document, struct json_slice text, json_object **value)
{
    json_tokener *const tokener = json_tokener_new_ex(SCAN_DEPTH_LIMIT + 1);
    /* json-c needs the byte after a number to see that it has ended. There always is one. */
    *value = json_tokener_parse_ex(tokener, text.start, (int)text.length + 1);
    const enum json_tokener_error result = json_tokener_get_error(tokener);
    json_tokener_free(tokener);
    return result == json_tokener_success ||
           fail(document, STREAM_DAMAGED, json_tokener_error_desc(result));
}

static bool refuse_unless(struct json_stream *document, bool within_limits)
{
    if (!within_limits)
        document->state = STREAM_REFUSED;
    return within_limits;
}

static bool take_event(struct json_stream *document, struct json_slice text)
{
    struct trace_event event;
    if (!trace_event_parse(text, &event))
        return scan_equals(text, "null") ||
               fail(document, STREAM_DAMAGED, "an event is not a well-formed object");
    return refuse_unless(document, trace_reader_add(document->trace, &event, &document->cause));
}

static bool take_record(struct json_stream *document, struct json_slice text)
{
    json_object *record = NULL;
    if (++document->record_count > RECORD_COUNT_LIMIT)
        return fail(document, STREAM_REFUSED, "over the limit of 1,000,000 records");
    if (!parse(document, text, &record))
        return false;
    bool fine = true;
    if (json_object_is_type(record, json_type_object)) {
        section_read_advice(document->profile, record);
        fine = document->section->read_record(document->profile, record, &document->cause);
    }
    json_object_put(record);
    return refuse_unless(document, fine);
}

static void enter_list(struct json_stream *document)
{
    document->state = STREAM_IN_LIST;
    document->has_list = true;
    if (document->section == &TIMELINE_READER && !document->trace)
        document->trace = trace_reader_new(document->profile);
}

/* Each of these takes one piece from the window, or is false. */

static bool take_start(struct json_stream *document, struct window *window)
{
    if (*window->at == '\xef' && window->end - window->at <= 3)
        return false;
    const char *const text = text_skip_bom(window->at, (size_t)(window->end - window->at));
    if (text != window->at) {
        window->at = text;
        return true;
    }
    if (*text == '[' && (!document->section || document->section == &TIMELINE_READER)) {
        document->section = &TIMELINE_READER;
        document->is_bare_list = true;
        enter_list(document);
    } else if (*text == '{') {
        document->state = STREAM_IN_OBJECT;
    } else {
        return fail(document, STREAM_DAMAGED, "an object should start here");
    }
    window->at++;
    return true;
}

static bool take_list_item(struct json_stream *document, struct window *window)
{
    struct scanned found;
    if (*window->at == ',' || *window->at == ']') {
        if (*window->at++ == ']')
            document->state = document->is_bare_list ? STREAM_WHOLE : STREAM_IN_OBJECT;
        return true;
    }
    if (!find_value(document, *window, document->is_bare_list ? 1 : 2, &found))
        return false;
    if (!(document->trace ? take_event : take_record)(document, found.value))
        return false;
    window->at += found.value.length;
    return true;
}

static bool names_the_list(struct json_stream *document, struct json_slice key)
{
    if (!document->section && scan_equals(key, TIMELINE_READER.list_key))
        document->section = &TIMELINE_READER;
    if (!document->section && scan_equals(key, ONCHIP_READER.list_key))
        document->section = &ONCHIP_READER;
    return document->section && document->section->list_key &&
           scan_equals(key, document->section->list_key);
}

static bool keep_member(struct json_stream *document, struct json_slice key,
                        const struct scanned *found)
{
    json_object *value = NULL;
    document->rest_bytes += MEMBER_COST + key.length + found->value.length;
    document->rest_containers += found->containers;
    if (!check_size(document, document->rest_bytes, document->rest_containers) ||
        !parse(document, found->value, &value))
        return false;
    char *const name = scan_decode(key);
    json_object_object_add(document->rest, name, value);
    free(name);
    return true;
}

static bool take_member(struct json_stream *document, struct window *window)
{
    struct scanned found;
    if (*window->at == ',' || *window->at == '}') {
        if (*window->at++ == '}')
            document->state = STREAM_WHOLE;
        return true;
    }
    if (*window->at != '"')
        return fail(document, STREAM_DAMAGED, "a key should start here");
    if (!find_value(document, *window, 1, &found))
        return false;
    const struct json_slice key = {found.value.start + 1, found.value.length - 2};
    const char *const colon = scan_space(window->at + found.value.length, window->end);
    if (colon < window->end && *colon != ':')
        return fail(document, STREAM_DAMAGED, "a key has no colon after it");
    const char *const value = colon < window->end ? scan_space(colon + 1, window->end) : colon;
    if (!check_size(document, (size_t)(value - window->at), 0) || value == window->end)
        return false;

    if (*value == '[' && names_the_list(document, key)) {
        enter_list(document);
        window->at = value + 1;
        return true;
    }
    if (!find_value(document, (struct window){value, window->end}, 1, &found) ||
        !keep_member(document, key, &found))
        return false;
    window->at = value + found.value.length;
    return true;
}

static bool take_piece(struct json_stream *document, struct window *window)
{
    switch (document->state) {
    case STREAM_AT_START:
        return take_start(document, window);
    case STREAM_IN_OBJECT:
        return take_member(document, window);
    case STREAM_IN_LIST:
        return take_list_item(document, window);
    default:
        if (*window->at != '\0')
            return fail(document, STREAM_DAMAGED, "there is more after the end");
        window->at++;
        return true;
    }
}

static void read_pending(struct json_stream *document)
{
    const char *const start = buffer_text(&document->pending);
    struct window window = {start, start + document->pending.length};
    do
        window.at = scan_space(window.at, window.end);
    while (window.at < window.end && take_piece(document, &window));

    const size_t used = (size_t)(window.at - start);
    buffer_drop_front(&document->pending, used);
    document->offset += used;
    document->wanted = 2 * document->pending.length; /* so a long record is not scanned often */
    if (document->state == STREAM_DAMAGED)
        error_format_prefix(&document->cause, "bad JSON at or after byte %" PRIu64,
                            document->offset);
}

void json_stream_add(struct json_stream *document, const char *bytes, size_t length)
{
    if (document->state > STREAM_WHOLE)
        return;
    buffer_add(&document->pending, bytes, length);
    if (document->pending.length >= document->wanted)
        read_pending(document);
}

void json_stream_end(struct json_stream *document)
{
    if (document->state <= STREAM_WHOLE)
        read_pending(document);
}

void json_stream_keep(struct json_stream *document)
{
    section_function *const finish = document->section ? document->section->finish : NULL;
    section_read_advice(document->profile, document->rest);
    if (finish)
        refuse_unless(document, finish(document->profile, document->rest, &document->cause));
}
