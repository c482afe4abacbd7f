/* The pieces of an exported line. There are many millions, so they do without printf and json-c. */
#pragma once

#include <stdio.h>

#include "base/buffer.h"
#include "model/event/record.h"

/* `before`, then the number. */
void field_add_number(struct buffer *line, const char *before, uint64_t number);

/* The same, with `unknown` in place of an unknown figure. */
void field_add_figure(struct buffer *line, const char *before, int64_t figure, const char *unknown);

/* Both take safe text (base/text.h), which has no control characters. */
void field_add_json_text(struct buffer *line, const char *text);
void field_add_csv_text(struct buffer *line, const char *text);

/* 2026-08-22T14:03:27.250000Z; empty if the time is unknown. */
struct label field_format_time(int64_t time);

/* Moves the lines to a stream. */
void fields_flush(struct buffer *lines, FILE *out);

static inline bool record_has(const struct record *record, enum resource resource)
{
    return resource != RESOURCE_DEP_POOL || !(record->flags & RECORD_NO_DEP_POOL);
}
