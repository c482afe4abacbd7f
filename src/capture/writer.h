/* A sink that writes a capture. It drafts one frame at a time, so its memory stays flat. */
#pragma once

#include "capture/frame_output.h"
#include "model/event/event.h"

struct capture_writer;

/* NULL on failure. */
struct capture_writer *capture_writer_open(const struct capture_options *options,
                                           struct error *error);

/* After one failure, the sink and every call here fail with the same cause. */
struct sink capture_writer_sink(struct capture_writer *writer);

/* Writes a frame now, an empty one if nothing has happened. */
bool capture_writer_flush(struct capture_writer *writer, struct error *error);

/* Tries again to write the frames that wait for a slow reader or a full disk. */
bool capture_writer_retry(struct capture_writer *writer, struct error *error);

/* What was just sent is a failure or stall of a run that began then, and is the last to be dropped.
 */
void capture_writer_note_failure(struct capture_writer *writer, int64_t began);

const struct frame_output *capture_writer_output(const struct capture_writer *writer);

/* Both free the writer whatever happens. The first writes the last frame. */
bool capture_writer_close(struct capture_writer *writer, struct error *error);
void capture_writer_discard(struct capture_writer *writer); /* see parts_discard() */
