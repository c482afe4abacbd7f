#include "capture/held_event.h"

#include <string.h>

#include "capture/schema.h"

static void hold_records(struct held_event *held, const struct batch *batch)
{
    held->first = batch->first;
    for (size_t i = 0; i < batch->count; i++) {
        struct record record = batch->records[i];
        const char *const site = sites_name(batch->sites, record.site);
        /* It can't fail: these are some of the sites of one table. */
        sites_intern(&held->sites, site, strlen(site), &record.site, &(struct error){""});
        buffer_add(&held->packed, &record, sizeof record);
    }
}

struct held_event held_event_of(const struct feed_event *event)
{
    struct held_event held = {.event = *event};
    if (event->kind == EVENT_RECORDS)
        hold_records(&held, event->batch);
    else
        schema_pack(&held.packed, event);
    return held;
}

bool held_event_send(const struct held_event *held, struct sink sink, struct error *error)
{
    if (held->event.kind == EVENT_RECORDS) {
        const struct batch batch = {held->first, (const void *)held->packed.bytes,
                                    held->packed.length / sizeof(struct record), &held->sites};
        struct feed_event event = held->event;
        event.batch = &batch;
        return sink_send(sink, &event, error);
    }
    msgpack_zone *const zone = memory_check(msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE));
    msgpack_object map;
    struct unpacked_event unpacked;
    bool sent =
        value_unpack(held->packed.bytes, held->packed.length, &(size_t){0}, zone, &map, error);
    if (sent && schema_unpack(&map, zone, &unpacked)) {
        unpacked.event.is_replayed = held->event.is_replayed;
        sent = sink_send(sink, &unpacked.event, error);
    }
    msgpack_zone_free(zone);
    return sent;
}

void held_event_free(struct held_event *held)
{
    buffer_free(&held->packed);
    sites_free(&held->sites);
}
