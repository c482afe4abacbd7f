#include "capture/backlog.h"

#include "base/figure.h"
#include "capture/frame.h"

static size_t bytes_of(const struct waiting_frame *waiting)
{
    return sizeof *waiting + waiting->frame.bytes.room;
}

void backlog_add(struct backlog *backlog, struct sealed_frame frame, int64_t began,
                 bool has_failure)
{
    for (size_t i = backlog->frames.count;
         has_failure && i-- > 0 &&
         backlog->frames.items[i].frame.stamp.time >= frame.stamp.failure;)
        if (backlog->frames.items[i].value == PART_ORDINARY)
            backlog->frames.items[i].value = PART_BEFORE_FAILURE;
    ARRAY_PUSH(&backlog->frames,
               (struct waiting_frame){frame, began, has_failure ? PART_WITH_FAILURE : PART_ORDINARY,
                                      false});
    backlog->bytes += bytes_of(&ARRAY_LAST(&backlog->frames));
}

static void remove_frames(struct backlog *backlog, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++) {
        backlog->bytes -= bytes_of(&backlog->frames.items[i]);
        buffer_free(&backlog->frames.items[i].frame.bytes);
    }
    if (count)
        ARRAY_REMOVE(&backlog->frames, first, count);
}

/* Makes one gap of the frames from `first` to `last`. It keeps the last one's number and stamp. */
static void replace_by_gap(struct backlog *backlog, size_t first, size_t last, enum gap_cause cause)
{
    const struct waiting_frame *const start = &backlog->frames.items[first];
    struct waiting_frame *const gap = &backlog->frames.items[last];
    const bool follows_gap = start->frame.stamp.gap.cause != GAP_NONE;
    gap->frame.stamp.gap = (struct gap){
        cause, follows_gap ? start->frame.stamp.gap.from : start->began, gap->frame.stamp.time};
    gap->is_gap = true;
    for (size_t i = first; i < last; i++)
        gap->frame.starts_part |= backlog->frames.items[i].frame.starts_part;

    struct buffer payload = {0};
    stamp_pack(&payload, &gap->frame.stamp);
    backlog->bytes -= bytes_of(gap);
    buffer_free(&gap->frame.bytes);
    frame_seal(&gap->frame.bytes, gap->frame.sequence, payload.bytes, payload.length);
    backlog->bytes += bytes_of(gap);
    buffer_free(&payload);
    remove_frames(backlog, first, last - first);
}

void backlog_drop_last(struct backlog *backlog, enum gap_cause cause)
{
    replace_by_gap(backlog, backlog->frames.count - 1, backlog->frames.count - 1, cause);
}

static bool has_failure_from(const struct backlog *backlog, size_t first)
{
    for (size_t i = first; i < backlog->frames.count; i++)
        if (backlog->frames.items[i].value == PART_WITH_FAILURE)
            return true;
    return false;
}

/* A failure must not wait in memory, where a crash would lose it, for the sake of an old part. */
void backlog_write(struct backlog *backlog, struct parts *parts)
{
    size_t done = 0;
    backlog->obstacle = WRITE_DONE;
    while (done < backlog->frames.count) {
        backlog->obstacle = parts_write(parts, &backlog->frames.items[done].frame, &backlog->cause);
        if (backlog->obstacle == WRITE_DONE)
            done++;
        else if (backlog->obstacle != WRITE_DISK_FULL || !has_failure_from(backlog, done) ||
                 !part_quota_remove_one(&parts->quota))
            break;
    }
    remove_frames(backlog, 0, done);
}

/* A frame that a stream has begun to take must be finished. The newest may be the one that ends it.
 */
static bool may_drop(const struct backlog *backlog, size_t index, enum part_value value)
{
    const struct waiting_frame *const waiting = &backlog->frames.items[index];
    return index + 1 < backlog->frames.count && !waiting->frame.written &&
           (waiting->is_gap || waiting->value <= value);
}

/* It frees a quarter at a time, so that a long wait does not cost a pass for every new frame. */
bool backlog_trim(struct backlog *backlog)
{
    if (backlog->bytes <= BACKLOG_LIMIT)
        return false;
    const size_t goal = BACKLOG_LIMIT - BACKLOG_LIMIT / 4;
    const enum gap_cause cause =
        backlog->obstacle == WRITE_DISK_FULL ? GAP_DISK_FULL : GAP_SLOW_READER;
    for (enum part_value value = PART_ORDINARY; value <= PART_WITH_FAILURE; value++) {
        for (size_t first = 0; first < backlog->frames.count && backlog->bytes > goal; first++) {
            size_t end = first;
            for (size_t freed = 0; may_drop(backlog, end, value) && backlog->bytes - freed > goal;
                 end++)
                freed += bytes_of(&backlog->frames.items[end]);
            if (end > first)
                replace_by_gap(backlog, first, end - 1, cause);
        }
    }
    return true;
}

void backlog_free(struct backlog *backlog)
{
    remove_frames(backlog, 0, backlog->frames.count);
    ARRAY_FREE(&backlog->frames);
    backlog->obstacle = WRITE_DONE;
}
