#include "feed/job/output_copy.h"

#include <errno.h>
#include <sys/socket.h>

#include "feed/job/helper.h"

/* Returns how many of the bytes no longer need sending. */
static size_t send_some(struct output_copy *copy, const char *bytes, size_t length)
{
    size_t done = 0;
    while (done < length && copy->socket >= 0) {
        const size_t part = length - done < COPY_MESSAGE_BYTES ? length - done : COPY_MESSAGE_BYTES;
        struct iovec parts[] = {{&copy->mark, 1}, {(void *)(bytes + done), part}};
        const struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
        if (sendmsg(copy->socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0) {
            copy->mark = COPY_IN_ORDER;
            done += part;
        } else if (errno == EAGAIN || errno == EINTR || errno == ENOBUFS) {
            return done;
        } else {
            close_once(&copy->socket);
        }
    }
    return length;
}

void output_copy_send(struct output_copy *copy)
{
    copy->sent += send_some(copy, buffer_text(&copy->queue) + copy->sent, output_copy_queued(copy));
    if (copy->sent > output_copy_queued(copy)) {
        buffer_drop_front(&copy->queue, copy->sent);
        copy->sent = 0;
    }
}

void output_copy_add(struct output_copy *copy, const char *bytes, size_t length)
{
    const size_t done = output_copy_queued(copy) ? 0 : send_some(copy, bytes, length);
    buffer_add(&copy->queue, bytes + done, length - done);
    if (output_copy_queued(copy) <= COPY_QUEUE_LIMIT)
        return;
    /* The oldest goes, since a job's failure is usually the last thing that it prints. */
    buffer_drop_front(&copy->queue, copy->queue.length - COPY_QUEUE_LIMIT / 4);
    copy->sent = 0;
    copy->mark = COPY_AFTER_SKIP;
}
