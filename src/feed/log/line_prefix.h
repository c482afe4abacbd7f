/* What terminals, CI, launchers and test runners put around a log line, and what it tells us. */
#pragma once

#include "base/buffer.h"
#include "feed/lines.h"
#include "model/event/log_entry.h"

struct bare_line {
    struct line text;
    int64_t rank;      /* from a launcher's prefix, or UNKNOWN */
    int64_t logged_at; /* from a CI's time stamp, or UNKNOWN */
    bool starts_entry; /* it opens with the logger's own prefix, so it continues no other line */
};

/* The result points into `scratch`. */
struct bare_line line_prefix_strip(struct line line, struct buffer *scratch);

/* Fills in who spoke and when, from the text before a message or from a log's path. */
void line_prefix_read_sender(const char *prefix, size_t length, struct log_entry *entry);
void line_prefix_read_path(const char *path, struct log_entry *entry);
