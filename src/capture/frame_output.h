/* Stamps and numbers a recording's frames, and gets them to its parts, now or when it can. */
#pragma once

#include "capture/backlog.h"
#include "capture/payload.h"

enum {
    CAPTURE_SMALLEST_PART = 4096,
    CAPTURE_SMALLEST_KEEP = 64 << 10
};

struct capture_options {
    const char *path; /* "-" is standard output */
    bool force;
    int64_t max_size; /* of each file; 0 for one file of any size, or a share of `keep` */
    int64_t keep;     /* of all files; 0 for no limit */
    bool append;

    /*
     * Given for a live recording, which must not be held up: its frames wait in memory for a full
     * disk or a slow reader. Without it, a reader is waited for, and a full disk is a failure.
     */
    int64_t (*clock)(void);
};

struct frame_output {
    struct parts parts;
    struct backlog backlog;
    int64_t (*clock)(void);
    int64_t max_size;
    int64_t part_size;  /* with the frames that wait */
    int64_t sequence;   /* of the next frame */
    struct stamp stamp; /* for the next frame, but with the last one's time */
    bool starts_part;
    bool has_failure;
    int64_t gaps; /* how often frames were dropped */
};

bool frame_output_open(struct frame_output *output, const struct capture_options *options,
                       struct error *error);

/* Makes the payload the next frame, and empties it. `start` is as in struct stamp. */
bool frame_output_add(struct frame_output *output, struct payload *payload, int64_t start,
                      struct error *error);

/* The next frame goes into a new file. */
void frame_output_rotate(struct frame_output *output);

/* The next frame holds a failure or a stall, of a run that began then. */
void frame_output_note_failure(struct frame_output *output, int64_t began);

/* Tries again to write the frames that wait. */
bool frame_output_retry(struct frame_output *output, struct error *error);

/* Gives a slow reader some time. False if any frame is left unwritten. Frees it in any case. */
bool frame_output_close(struct frame_output *output, struct error *error);
