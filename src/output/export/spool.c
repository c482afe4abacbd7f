#include "output/export/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"

/* Only this process reads it back, so the struct itself is the format. */
struct chunk {
    int64_t next; /* or 0, where no chunk lies */
    uint64_t length;
};

bool spool_open(struct spool *spool, const char *folder, struct error *error)
{
    char *const name = memory_format("%s/.scopetop-XXXXXX", folder);
    *spool = (struct spool){.size = sizeof(struct chunk), .folder = text_copy_safe(folder)};
    spool->fd = mkostemp(name, O_CLOEXEC);
    if (spool->fd < 0 || unlink(name) != 0)
        spool->failure = errno;
    free(name);
    return spool_check(spool, error);
}

void spool_close(struct spool *spool)
{
    if (spool->folder && spool->fd >= 0)
        close(spool->fd);
    free(spool->folder);
    *spool = (struct spool){0};
}

bool spool_check(const struct spool *spool, struct error *error)
{
    return !spool->failure || error_set(error, "cannot keep a temporary file in %s: %s",
                                        spool->folder, strerror(spool->failure));
}

static void write_at(struct spool *spool, int64_t place, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length && !spool->failure;) {
        const ssize_t written =
            pwrite(spool->fd, (const char *)bytes + done, length - done, place + (int64_t)done);
        if (written < 0)
            spool->failure = errno;
        else
            done += (size_t)written;
    }
}

static bool read_at(struct spool *spool, int64_t place, void *bytes, size_t length)
{
    const ssize_t got = pread(spool->fd, bytes, length, place);
    if (got != (ssize_t)length)
        spool->failure = got < 0 ? errno : EIO;
    return !spool->failure;
}

void spool_add(struct spool *spool, struct spool_stream *stream, const struct buffer *bytes)
{
    const int64_t place = spool->size;
    const struct chunk chunk = {.length = bytes->length};
    write_at(spool, place, &chunk, sizeof chunk);
    write_at(spool, place + (int64_t)sizeof chunk, bytes->bytes, bytes->length);
    spool->size += (int64_t)(sizeof chunk + bytes->length);
    if (stream->last)
        write_at(spool, stream->last + (int64_t)offsetof(struct chunk, next), &place, sizeof place);
    else
        stream->first = place;
    stream->last = place;
}

void spool_copy(struct spool *spool, struct spool_stream stream, struct output_file *output)
{
    ARRAY(char) bytes = {0};
    struct chunk chunk = {0};
    for (int64_t place = stream.first; place && !output_file_has_stopped(output);
         place = chunk.next) {
        if (!read_at(spool, place, &chunk, sizeof chunk))
            break;
        ARRAY_RESERVE(&bytes, chunk.length);
        if (!read_at(spool, place + (int64_t)sizeof chunk, bytes.items, chunk.length))
            break;
        fwrite(bytes.items, 1, chunk.length, output->stream);
    }
    ARRAY_FREE(&bytes);
}
