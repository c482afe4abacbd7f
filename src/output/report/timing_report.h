/* Run times in the text and JSON reports. */
#pragma once

#include <json.h>
#include <stdio.h>

#include "model/run/session.h"
#include "model/run/snapshot.h"

/* Adds "started", "duration_s", "program", "slow" and their kin. */
void timing_json_put_run(json_object *out, const struct snapshot *snapshot);

/* Adds "timing" and "unwatched_s". */
void timing_json_put_source(json_object *out, const struct source *source);

/* NULL, which is JSON's null, if no command was wrapped. */
json_object *timing_json_of_command(const struct session *session);

/* A line, if the wrapped command failed. */
void timing_text_write_command(FILE *out, const struct session *session);

/* A table of each program's times, and what departs from them. Nothing if there is no more to say.
 */
void timing_text_write_sources(FILE *out, const struct session *session);
