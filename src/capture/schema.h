/* How each event is spelt in a capture. Every name in schema.c is part of the format. */
#pragma once

#include "capture/value.h"
#include "model/event/event.h"

/* An event that was read, with room for what it points to. Its text lies in the zone. */
struct unpacked_event {
    struct feed_event event;
    struct gap gap;
    union {
        struct source_info source_info;
        struct run_info run_info;
        struct capacities capacities;
        struct counters counters;
        struct reading reading;
        struct run_end run_end;
        struct log_entry entry;
        struct run_status status;
        struct logged_run logged_run;
        struct logged_process logged_process;
        struct dispatch dispatch;
        struct command_end command_end;
    };
};

/* Starts the event's map with its kind, source, run and time: all that EVENT_RECORDS gets here. */
void schema_begin(struct map *map, const struct feed_event *event);
void schema_pack(struct buffer *out, const struct feed_event *event);

/* False for an event that this version doesn't know, which is to be skipped. */
bool schema_unpack(const msgpack_object *map, msgpack_zone *zone, struct unpacked_event *out);

bool schema_is_about_run(enum feed_event_kind kind);
