/* Events for the capture tests: made up, written down as text, and read back. */
#pragma once

#include "capture/writer.h"
#include "model/run/session.h"
#include "support/shell.h"

/* A sink that spells out every event, with a line for each record. */
struct sink tape_transcriber(struct buffer *text);

/* Every kind of event, and every field. The version 1 fixture holds exactly this. */
void tape_tell_everything(struct sink sink);

/* These fail the test if the sink fails. Sources and runs are small numbers. */
void tape_send(struct sink sink, struct feed_event event);
void tape_begin_run(struct sink sink, uint64_t source, uint64_t run, int64_t time);
void tape_end_run(struct sink sink, uint64_t source, uint64_t run, int64_t time);

/* Records [first, end) of a run of `total`, from the stand-in's workload. */
struct stretch {
    uint64_t source;
    uint64_t run;
    int64_t first;
    int64_t end;
    int64_t total;
    int64_t time;
};

void tape_send_records(struct sink sink, struct stretch stretch);

struct capture_writer *tape_open(const char *path, int64_t max_size);
void tape_flush(struct capture_writer *writer);
void tape_close(struct capture_writer *writer);

/* Decodes a whole capture, `step` bytes at a time. */
bool tape_decode(const char *bytes, size_t length, size_t step, struct sink sink,
                 struct error *error);

/* Replays a file. What is returned here is good until the next call. */
const struct session *tape_replay(const char *path);

/* The latest run of the nth source that has runs, or NULL. */
const struct run *tape_run(const struct session *session, size_t nth);
int64_t tape_count_records(const struct session *session);
bool tape_has_warning(const struct session *session, const char *text);

/* Writes failure.log, which has one reclaim-stalled failure. */
void tape_copy_failure_log(void);
