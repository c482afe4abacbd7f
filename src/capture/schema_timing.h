/* How times are spelt in a capture. Every name in schema_timing.c is part of the format. */
#pragma once

#include "capture/schema.h"

/* These take EVENT_RUN_TIMED, EVENT_LOGGED_*, EVENT_DISPATCH, EVENT_UNWATCHED and a command's end.
 */
void schema_timing_put(struct map *map, const struct feed_event *event);
void schema_timing_get(const msgpack_object *map, struct unpacked_event *out);
