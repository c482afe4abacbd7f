#include "capture/stamp.h"

#include "base/figure.h"
#include "base/memory.h"

void stamp_put_gap(struct map *map, const struct gap *gap)
{
    if (!gap || gap->cause == GAP_NONE)
        return;
    map_put(map, "gap", value_of_text(gap_cause_key(gap->cause)));
    map_put(map, "gap_from", value_of_figure(gap->from));
    map_put(map, "gap_to", value_of_figure(gap->to));
}

void stamp_pack(struct buffer *out, const struct stamp *stamp)
{
    struct map map = {0};
    map_put(&map, "event", value_of_text("frame"));
    map_put(&map, "recording", value_of_number(stamp->recording));
    map_put(&map, "time", value_of_figure(stamp->time));
    map_put(&map, "start", value_of_figure(stamp->start));
    map_put(&map, "failure", value_of_figure(stamp->failure));
    stamp_put_gap(&map, &stamp->gap);
    value_pack(out, value_of_map(&map));
}

/* A cause from a later version still means that the gap is no damage. */
static enum gap_cause cause_of(const msgpack_object *value)
{
    for (enum gap_cause cause = GAP_RESTART; cause < GAP_CAUSE_COUNT; cause++)
        if (value_is(value, gap_cause_key(cause)))
            return cause;
    return value->type == MSGPACK_OBJECT_STR ? GAP_RESTART : GAP_NONE;
}

struct gap stamp_get_gap(const msgpack_object *map)
{
    return (struct gap){cause_of(value_member(map, "gap")),
                        value_figure(value_member(map, "gap_from")),
                        value_figure(value_member(map, "gap_to"))};
}

struct stamp stamp_of_payload(const char *payload, size_t length)
{
    struct stamp stamp = NO_STAMP;
    msgpack_zone *const zone = memory_check(msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE));
    msgpack_object map;
    size_t offset = 0;
    struct error not_a_stamp;
    if (length > 0 && value_unpack(payload, length, &offset, zone, &map, &not_a_stamp) &&
        value_is(value_member(&map, "event"), "frame"))
        stamp = (struct stamp){.recording = value_number(value_member(&map, "recording")),
                               .time = value_figure(value_member(&map, "time")),
                               .start = value_figure(value_member(&map, "start")),
                               .failure = value_figure(value_member(&map, "failure")),
                               .gap = stamp_get_gap(&map)};
    msgpack_zone_free(zone);
    return stamp;
}
