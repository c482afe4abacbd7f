#include "feed/job/output_copy.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

#include "base/figure.h"

/* Positions only grow. The byte at a position lies at that position modulo COPY_BYTES. */
struct output_copy {
    _Atomic int64_t start; /* where the relay last went back to the first byte; see below */
    _Atomic int64_t written;
    _Atomic int64_t read;
    char bytes[COPY_BYTES];
};

struct output_copy *output_copy_new(void)
{
    void *const shared = mmap(NULL, sizeof(struct output_copy), PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return shared == MAP_FAILED ? NULL : shared;
}

void output_copy_free(struct output_copy *copy)
{
    if (copy)
        munmap(copy, sizeof *copy);
}

static size_t chunk_at(int64_t position, int64_t available)
{
    return (size_t)figure_min(figure_min(available, COPY_CHUNK_BYTES),
                              COPY_BYTES - position % COPY_BYTES);
}

/* Whenever all has been read it goes back to the start, so that few pages are ever touched. */
char *output_copy_reserve(struct output_copy *copy, size_t *room)
{
    int64_t written = copy->written;
    if (copy->read == written && written % COPY_BYTES > COPY_CHUNK_BYTES) {
        written += COPY_BYTES - written % COPY_BYTES;
        copy->start = written;
        copy->written = written;
    }
    *room = chunk_at(written, COPY_CHUNK_BYTES);
    return copy->bytes + written % COPY_BYTES;
}

void output_copy_commit(struct output_copy *copy, size_t length)
{
    copy->written += (int64_t)length;
}

size_t output_copy_read(struct output_copy *copy, char bytes[COPY_CHUNK_BYTES], bool *skipped)
{
    const int64_t written = copy->written;
    int64_t position = figure_max(copy->read, copy->start);
    *skipped = false;
    for (int64_t end = written; position < end;) {
        const size_t length = chunk_at(position, end - position);
        memcpy(bytes, copy->bytes + position % COPY_BYTES, length);
        atomic_thread_fence(memory_order_acquire);
        /* The bytes are sound unless the relay, or the chunk that it is filling, has come round. */
        end = copy->written;
        if (end + COPY_CHUNK_BYTES <= position + COPY_BYTES) {
            copy->read = position + (int64_t)length;
            return length;
        }
        position = end - COPY_END_BYTES; /* a job's failure is usually the last that it prints */
        *skipped = true;
    }
    return 0;
}
