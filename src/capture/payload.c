#include "capture/payload.h"

#include "capture/schema.h"

static size_t piece_start(const struct payload *payload, size_t index)
{
    return index ? payload->pieces.items[index - 1].end : 0;
}

static size_t piece_length(const struct payload *payload, size_t index)
{
    return payload->pieces.items[index].end - piece_start(payload, index);
}

static payload_ticket end_piece(struct payload *payload, bool is_counted)
{
    ARRAY_PUSH(&payload->pieces, (struct payload_piece){.end = payload->events.length});
    if (is_counted)
        payload->bytes += piece_length(payload, payload->pieces.count - 1);
    return payload->pieces.count;
}

static void close_records(struct payload *payload)
{
    if (!payload->records.count)
        return;
    struct map map;
    schema_begin(&map, &payload->records.event);
    map_put(&map, "block", value_of_number(payload->records.block));
    map_put(&map, "first", value_of_figure(payload->records.first));
    map_put(&map, "count", value_of_figure(payload->records.count));
    value_pack(&payload->events, value_of_map(&map));
    end_piece(payload, true);
    payload->records.count = 0;
}

payload_ticket payload_add(struct payload *payload, const struct feed_event *event)
{
    close_records(payload);
    schema_pack(&payload->events, event);
    return end_piece(payload, true);
}

void payload_withdraw(struct payload *payload, payload_ticket ticket)
{
    if (!ticket)
        return;
    payload->pieces.items[ticket - 1].withdrawn = true;
    payload->bytes -= piece_length(payload, ticket - 1);
}

static size_t block_for(struct payload *payload, const struct feed_event *event)
{
    for (size_t i = payload->blocks.count; i-- > 0;) {
        const struct payload_block *const block = &payload->blocks.items[i];
        if (block->source == event->source && block->run == event->run)
            return i;
    }
    ARRAY_PUSH(&payload->blocks,
               (struct payload_block){.source = event->source, .run = event->run});
    return payload->blocks.count - 1;
}

bool payload_add_records(struct payload *payload, const struct feed_event *event,
                         struct error *error)
{
    const size_t block = block_for(payload, event);
    if (!block_add(&payload->blocks.items[block].writer, event->batch, &payload->bytes, error))
        return false;
    if (payload->records.block != block || payload->records.event.time != event->time ||
        payload->records.first + payload->records.count != event->batch->first)
        close_records(payload);
    if (!payload->records.count) {
        payload->records.event = *event;
        payload->records.block = block;
        payload->records.first = event->batch->first;
    }
    payload->records.count += (int64_t)event->batch->count;
    return true;
}

void payload_add_context(struct payload *payload, const struct buffer *events, size_t count)
{
    close_records(payload);
    size_t filled = 0;
    for (size_t i = 0; i < count; i++)
        filled += events[i].length > 0;
    if (!filled)
        return;

    msgpack_packer packer = value_packer(&payload->events);
    msgpack_pack_map(&packer, 2);
    value_pack(&payload->events, value_of_text("event"));
    value_pack(&payload->events, value_of_text("context"));
    value_pack(&payload->events, value_of_text("events"));
    msgpack_pack_array(&packer, filled);
    for (size_t i = 0; i < count; i++)
        buffer_add(&payload->events, events[i].bytes, events[i].length);
    end_piece(payload, false);
}

void payload_add_stop(struct payload *payload, bool continues)
{
    close_records(payload);
    struct map map = {0};
    map_put(&map, "event", value_of_text("stop"));
    map_put(&map, "continues", value_of_flag(continues));
    value_pack(&payload->events, value_of_map(&map));
    end_piece(payload, true);
}

void payload_finish(struct payload *payload, struct buffer *out)
{
    close_records(payload);
    ARRAY_EACH (block, &payload->blocks)
        block_pack(&block->writer, out);
    for (size_t i = 0; i < payload->pieces.count; i++)
        if (!payload->pieces.items[i].withdrawn)
            buffer_add(out, payload->events.bytes + piece_start(payload, i),
                       piece_length(payload, i));
    payload_free(payload);
}

void payload_free(struct payload *payload)
{
    ARRAY_EACH (block, &payload->blocks)
        block_writer_free(&block->writer);
    ARRAY_FREE(&payload->blocks);
    ARRAY_FREE(&payload->pieces);
    buffer_free(&payload->events);
    *payload = (struct payload){0};
}
