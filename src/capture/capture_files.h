/* The files that make up one capture, for a reader: which they are, and where a time lies in them.
 */
#pragma once

#include "base/array.h"
#include "capture/probe.h"

struct capture_file {
    char *path;
    int64_t number;
    struct probe first; /* its `sequence` is UNKNOWN if the file has no whole frame at its start */
};

typedef ARRAY(struct capture_file) capture_files;

/*
 * All parts of the recording that `path` is a part of, in order. If `path` was removed, they are
 * the parts that are left. There are none if it is no regular file that starts as a capture.
 */
capture_files capture_files_of(const char *path);
void capture_files_free(capture_files *files);

/* `path` itself has been removed, and later parts have not. */
bool capture_is_left_in_parts(const char *path);

struct capture_place {
    size_t file;
    int64_t offset;
    bool was_sought; /* otherwise the whole capture must be read */
};

/* Where to begin, to have whole every run that was going at `time` or later. It may be UNKNOWN. */
struct capture_place capture_files_find_start(const capture_files *files, int64_t time);

/* From where on nothing is about `time` or before. */
struct capture_place capture_files_find_end(const capture_files *files, int64_t time);

/* The time of its last frame, or UNKNOWN. */
int64_t capture_files_latest(const capture_files *files);
