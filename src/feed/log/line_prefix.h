/* What terminals, CI, launchers and test runners put around a log line, and what it tells us. */
#pragma once

#include "base/buffer.h"
#include "feed/lines.h"
#include "model/event/log_entry.h"

struct bare_line {
    struct line text;
    int64_t rank;      /* from a launcher's prefix, or UNKNOWN */
    int64_t logged_at; /* from a CI's time stamp, or UNKNOWN */
    bool starts_entry; /* it opens as a logger's or Python's lines do, so it continues no other */
};

/* The result points into `scratch`. */
struct bare_line line_prefix_strip(struct line line, struct buffer *scratch);

struct logger_prefix {
    enum logger logger;
    bool has_level;
    bool is_error;
    bool has_function; /* as in "func: message" */
    const char *body;  /* the message after the prefix; all of it if there is no prefix */
};

struct logger_prefix line_prefix_parse(const char *message);

/* Fills in who logged a message and when, from the text before it or from a log's path. */
void line_prefix_read_sender(const char *prefix, size_t length, struct log_entry *entry);
void line_prefix_read_path(const char *path, struct log_entry *entry);
