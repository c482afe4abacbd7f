/* Turns a file's headers and records into the events of its runs. */
#pragma once

#include "feed/decoder.h"
#include "feed/jsonl/entry.h"

struct run_sender {
    struct sink sink;
    char *path;
    char *source_name;
    struct decoder_origin origin;
    uint64_t runs;

    /* The run being read. It is announced at its first record, which may give its epoch. */
    bool has_run;
    bool announced;
    struct entry_header header;
    struct sites sites;
    struct recent_site {
        const char *name;
        size_t length;
        uint16_t number;
    } recent[UINT8_MAX + 1]; /* by the end of the name, where the line number is */
    struct record records[BUFFER_RECORDS];
    size_t pending;
    int64_t sent;
    int64_t unknown_entries;
    int64_t damaged;
    int next_depth; /* at which a scope would begin */
    bool gap_ahead; /* the next record follows a damaged line */
};

void run_sender_init(struct run_sender *sender, const struct decoder_origin *origin,
                     struct sink sink);
void run_sender_free(struct run_sender *sender);

/* Ends the run before it. A NULL header is one that is missing or can't be read. */
bool run_sender_begin(struct run_sender *sender, const struct entry_header *header,
                      struct error *error);
bool run_sender_add(struct run_sender *sender, const struct entry_record *entry,
                    struct error *error);
void run_sender_note_damage(struct run_sender *sender);
bool run_sender_flush(struct run_sender *sender, struct error *error);
bool run_sender_end(struct run_sender *sender, struct error *error);

/* Whether the record can come right after the last, as scopes nest. */
bool run_sender_expects(const struct run_sender *sender, const struct record *record);

/* No run is being read, or it has all its records: other text here is no sign of damage. */
bool run_sender_is_between_runs(const struct run_sender *sender);
