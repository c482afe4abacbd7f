#include "runtime/read/host_log.h"

enum {
    LINES_PER_READ = 256,
    LINE_ROOM = 4096
};

/* 0 if there is none, or it is a parent's, copied by fork. */
static uint64_t find_queue(const struct runner *runner, int64_t pid)
{
    const struct host_log_layout *const layout = &runner->layout->host_log;
    const struct remote *const remote = &runner->remote;
    uint64_t state = 0;
    uint64_t queue = 0;
    uint64_t owner = 0;
    return layout_has(runner->layout, PART_HOST_LOG) &&
                   remote_field(remote, runner->bias + layout->logger.address, layout->state,
                                &state) &&
                   state != 0 && remote_field(remote, state, layout->queue, &queue) && queue != 0 &&
                   remote_field(remote, queue, layout->pid, &owner) && (int64_t)owner == pid
               ? queue
               : 0;
}

enum line_state {
    LINE_COPIED,
    LINE_UNWRITTEN, /* a thread has taken its slot, and is still filling it */
    LINE_LOST,
};

static enum line_state copy_line(const struct runner *runner, const struct host_log_cursor *cursor,
                                 const struct remote_list *slots, struct buffer *lines)
{
    const struct host_log_layout *const layout = &runner->layout->host_log;
    const struct remote *const remote = &runner->remote;
    const uint64_t position = cursor->position;
    const uint64_t slot = slots->first + position % slots->count * layout->slots.stride;
    uint64_t sequence = 0;
    uint64_t size = 0;
    uint64_t end = 0;
    char line[LINE_ROOM];
    if (!remote_field(remote, slot, layout->sequence, &sequence) || sequence == position)
        return LINE_UNWRITTEN;
    /* The first while it waits for the writer, the second once it is written and the slot is free.
     */
    const bool is_there = sequence == position + 1 || sequence == position + slots->count;
    if (!is_there || !remote_field(remote, slot, layout->size, &size) || size == 0 ||
        size > layout->text.size || size > sizeof line ||
        !remote_read(remote, slot + layout->text.offset, line, size) ||
        !remote_field(remote, cursor->queue, layout->end, &end) || end > position + slots->count)
        return LINE_LOST;
    buffer_add(lines, line, size);
    buffer_add_text(lines, line[size - 1] == '\n' ? "" : "\n");
    return LINE_COPIED;
}

bool host_log_read(const struct runner *runner, int64_t pid, struct host_log_cursor *cursor,
                   struct buffer *lines)
{
    const struct host_log_layout *const layout = &runner->layout->host_log;
    const uint64_t queue = find_queue(runner, pid);
    struct remote_list slots;
    uint64_t end = 0;
    if (queue == 0 || !remote_list(&runner->remote, queue, &layout->slots, &slots) ||
        slots.count == 0 || !remote_field(&runner->remote, queue, layout->end, &end))
        return false;
    if (queue != cursor->queue || end < cursor->position)
        *cursor = (struct host_log_cursor){queue, 0};
    if (end - cursor->position > slots.count)
        cursor->position = end - slots.count;
    for (int i = 0; i < LINES_PER_READ && cursor->position < end; i++, cursor->position++)
        if (copy_line(runner, cursor, &slots, lines) == LINE_UNWRITTEN)
            return false;
    return cursor->position < end;
}
