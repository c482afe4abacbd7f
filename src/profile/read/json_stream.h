/* Reads one JSON document as its bytes arrive, holding no more than a record of it at a time. */
#pragma once

#include "profile/read/read_trace.h"
#include "profile/read/section.h"

enum stream_state {
    STREAM_AT_START,
    STREAM_IN_OBJECT,
    STREAM_IN_LIST,
    STREAM_WHOLE,
    STREAM_DAMAGED, /* it is not JSON from `offset` on */
    STREAM_REFUSED, /* it is past a limit */
};

struct json_stream {
    struct profile *profile;
    const struct section_reader *section; /* NULL until a member shows what the document is */
    enum stream_state state;
    struct error cause; /* of the last two states */
    uint64_t offset;    /* in the file, of the first byte that is pending */
    struct buffer pending;
    size_t wanted; /* don't scan again until this much is pending */
    bool is_bare_list;
    bool has_list;
    size_t record_count;
    json_object *rest; /* the members other than the list */
    size_t rest_bytes;
    size_t rest_containers;
    struct trace_reader *trace; /* if it is a timeline; the caller may take ownership */
};

/* With no section, the document may be a trace or a memory_info.json. */
void json_stream_open(struct json_stream *document, struct profile *profile,
                      const struct section_reader *section, uint64_t offset);
void json_stream_add(struct json_stream *document, const char *bytes, size_t length);

/* Reads what is pending. A document that is then in one of the first three states was cut. */
void json_stream_end(struct json_stream *document);

/* Passes the other members to the section's reader, which may refuse the document. */
void json_stream_keep(struct json_stream *document);
void json_stream_close(struct json_stream *document);
