/* One JSON object of a scope_stats.jsonl, and the two ways to read it. */
#pragma once

#include "base/buffer.h"
#include "feed/lines.h"
#include "model/event/event.h"

enum {
    JSON_NESTING_LIMIT = 64
};

enum entry_kind {
    ENTRY_RECORD,
    ENTRY_HEADER,
    ENTRY_UNKNOWN,   /* valid, but of a phase or kind that is newer than this program */
    ENTRY_DAMAGED,   /* `problem` says how */
    ENTRY_PAST_LIMIT /* `problem` names the limit */
};

/* A record, but for its site's number. */
struct entry_record {
    struct record record;
    struct line site; /* raw bytes, good until the next line is read */
    int64_t epoch;
};

struct entry_header {
    int64_t version; /* UNKNOWN in the latest generation */
    struct capacities capacities;
    struct counters counters;
};

struct entry {
    enum entry_kind kind;
    const char *problem;
    size_t length; /* of the text that it took; more may follow on the line */
    struct entry_record record;
    struct entry_header header;
};

/*
 * Takes whole lines off the front of `text` while they are records exactly as the runtime prints
 * them, many times faster than json-c. Returns how many.
 */
size_t entry_read_fast(struct line *text, struct entry_record *out, size_t room);

struct entry_reader {
    struct json_tokener *tokener;
    struct buffer site;
    struct buffer repaired;
};

/* Takes any spelling. `text` starts at the object's brace. */
void entry_read(struct entry_reader *reader, struct line text, struct entry *entry);
void entry_reader_free(struct entry_reader *reader);
