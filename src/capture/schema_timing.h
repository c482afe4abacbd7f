/* How times are spelt in a capture. Every name in schema_timing.c is part of the format. */
#pragma once

#include "capture/schema.h"

/* These take EVENT_UNWATCHED, and every event whose content model/event/timing.h defines. */
void schema_timing_put(struct map *map, const struct feed_event *event);
void schema_timing_get(const msgpack_object *map, struct unpacked_event *out);
