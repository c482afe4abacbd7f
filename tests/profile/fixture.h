/* What the profile tests share. They run in a scratch folder, so paths are plain names. */
#pragma once

#include <json.h>
#include <string.h>

#include "profile/loader.h"
#include "profile/samples.h"
#include "support/scratch.h"
#include "support/testing.h"

/* A test group's tear-down, after scratch_enter(). */
int fixture_leave(void **state);

/* These make folders as needed, and return the path. The first frees the buffer. */
const char *fixture_write(const char *path, struct buffer *content);
const char *fixture_write_json(const char *path, const char *json);
const char *fixture_write_block(const char *path, uint8_t type, const char *json);
const char *fixture_write_sample(const char *path, void (*add)(struct buffer *file));

/* Appends a gzip member. */
void fixture_gzip(struct buffer *packed, const char *bytes, size_t length);

struct profile_loader *fixture_load(const char *path);

/* The list of profiles that --json prints, good until the next call. Fails if a file is refused. */
json_object *fixture_report(const char *path);

/* Compares what a JSON pointer leads to with `expected`, in which ' stands for ". */
#define assert_json(json, pointer, expected) check_json(json, pointer, expected, __FILE__, __LINE__)
void check_json(json_object *json, const char *pointer, const char *expected, const char *file,
                int line);

/* The one file at `path` gives no profile, for a cause that fits the pattern (see preview.h). */
void assert_profile_refused(const char *path, const char *pattern);
