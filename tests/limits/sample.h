/* Lines of scope_stats.jsonl for the limits tests, and the binary under caps to give them to. */
#pragma once

#include "base/buffer.h"
#include "support/program.h"

/* Line 1, with capacities for this many rings. */
void sample_add_header(struct buffer *file, int total, int rings);
void sample_add_record(struct buffer *file, const char *phase, int line, int depth, int ring);

/* A healthy run: the root, and `scopes` scopes inside it that take turns among `sites` sites. */
void sample_add_run(struct buffer *file, int scopes, int sites);

/* Writes the file and empties the buffer. */
void sample_write(const char *path, struct buffer *file);

/* The plan for `scopetop report --json PATH`, which dies if it takes much memory or CPU time. */
#define CAPPED_REPORT(path)                                                                        \
    ((struct program_plan){                                                                        \
        .words = WORDS("report", "--json", path), .memory_cap = 128 << 20, .cpu_cap = 20})
