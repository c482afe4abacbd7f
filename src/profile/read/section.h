/*
 * How each kind of JSON document becomes a part of a profile. A document is an object with one
 * long list. The list is read a record at a time; the other members are read at the end.
 */
#pragma once

#include "profile/profile.h"
#include "profile/read/fields.h"

/* Both fail only past a limit. */
typedef bool section_function(struct profile *profile, json_object *json, struct error *error);

struct section_reader {
    const char *title;
    /* The key of the list. NULL if there is none. */
    const char *list_key;
    /* Takes one record. NULL for the timeline, whose records go to a trace reader. */
    section_function *read_record;
    /* Takes the other members. May be NULL. */
    section_function *finish;
    /* Frees what was read, when the document turns out to be cut or damaged. May be NULL. */
    void (*discard)(struct profile *profile);
};

extern const struct section_reader TIMELINE_READER;
extern const struct section_reader SOURCE_LINES_READER;
extern const struct section_reader INSTRUCTIONS_READER;
extern const struct section_reader KERNEL_READER;
extern const struct section_reader PIPE_USE_READER;
extern const struct section_reader PIPE_COUNTS_READER;
extern const struct section_reader PATHS_READER;
extern const struct section_reader MEMORY_TABLES_READER;
extern const struct section_reader OCCUPANCY_READER;
extern const struct section_reader ROOFLINE_READER;
extern const struct section_reader CACHE_LINES_READER;
extern const struct section_reader STALLS_READER;
extern const struct section_reader ONCHIP_READER;

/* Adds the lines of an object's "advice", which is a string or a list of them, unless known. */
void section_read_advice(struct profile *profile, const json_object *object);
