#include "profile/read/unpacker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/figure.h"

enum {
    CHUNK_SIZE = 64 << 10,
    GZIP_WINDOW = 16 + MAX_WBITS,
    GZIP_MAGIC_SIZE = 2,
    /* A real trace shrinks some thirty times. */
    EXPANSION_LIMIT = 200,
    EXPANSION_ALLOWANCE = 64 << 20,
};

enum packing {
    PACKING_UNDECIDED,
    PACKING_NONE,
    PACKING_GZIP,
};

struct unpacker {
    int fd;
    int64_t file_size;
    int64_t position;
    int64_t unpacked;
    bool at_end;
    enum packing packing;
    bool in_member; /* gzip files may be joined end to end */
    bool has_more;  /* inflate() ran out of room */
    z_stream zip;   /* its input fields serve for plain files too */
    unsigned char in[CHUNK_SIZE];
    unsigned char out[CHUNK_SIZE];
};

struct unpacker *unpacker_open(const char *path, struct error *error)
{
    const int fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                          : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        error_format(error, "%s", strerror(errno));
        return NULL;
    }
    struct unpacker *const unpacker = memory_new(1, sizeof *unpacker);
    struct stat status;
    const bool is_file = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    unpacker->fd = fd;
    unpacker->file_size = is_file ? status.st_size : UNKNOWN;
    return unpacker;
}

void unpacker_close(struct unpacker *unpacker)
{
    if (!unpacker)
        return;
    if (unpacker->packing == PACKING_GZIP)
        inflateEnd(&unpacker->zip);
    close(unpacker->fd);
    free(unpacker);
}

static enum unpacker_state fill(struct unpacker *unpacker, struct error *error)
{
    struct pollfd input = {.fd = unpacker->fd, .events = POLLIN};
    z_stream *const zip = &unpacker->zip;
    if (poll(&input, 1, 0) <= 0)
        return UNPACKER_WAITING;
    const ssize_t got =
        read(unpacker->fd, unpacker->in + zip->avail_in, CHUNK_SIZE - zip->avail_in);
    if (got < 0 && (errno == EAGAIN || errno == EINTR))
        return UNPACKER_WAITING;
    if (got < 0) {
        error_format(error, "%s", strerror(errno));
        return UNPACKER_FAILED;
    }
    zip->next_in = unpacker->in;
    zip->avail_in += (unsigned)got;
    unpacker->position += got;
    unpacker->at_end = got == 0;
    return UNPACKER_BUSY;
}

/* A block of 35,615 bytes would start the same, but lengths are multiples of four. */
static void decide_packing(struct unpacker *unpacker)
{
    if (unpacker->zip.avail_in < GZIP_MAGIC_SIZE && !unpacker->at_end)
        return;
    const bool is_gzip = memcmp(unpacker->in, "\x1f\x8b", GZIP_MAGIC_SIZE) == 0 &&
                         inflateInit2(&unpacker->zip, GZIP_WINDOW) == Z_OK;
    unpacker->packing = is_gzip ? PACKING_GZIP : PACKING_NONE;
}

static enum unpacker_state gunzip(struct unpacker *unpacker, struct json_slice *bytes,
                                  struct error *error)
{
    z_stream *const zip = &unpacker->zip;
    if (unpacker->at_end) {
        error_format(error, "the gzip data is cut short");
        return unpacker->in_member ? UNPACKER_DAMAGED : UNPACKER_ENDED;
    }
    zip->next_out = unpacker->out;
    zip->avail_out = CHUNK_SIZE;
    const int result = inflate(zip, Z_NO_FLUSH);
    *bytes = (struct json_slice){(const char *)unpacker->out, CHUNK_SIZE - zip->avail_out};
    unpacker->unpacked += (int64_t)bytes->length;
    unpacker->in_member = result != Z_STREAM_END;
    unpacker->has_more = unpacker->in_member && zip->avail_out == 0;
    if (unpacker->unpacked > EXPANSION_ALLOWANCE + EXPANSION_LIMIT * unpacker->position) {
        error_format(error, "the gzip data expands past the limit of %d times its size",
                     EXPANSION_LIMIT);
        return UNPACKER_FAILED;
    }
    if (result == Z_STREAM_END) {
        inflateReset(zip);
    } else if (result != Z_OK && result != Z_BUF_ERROR) {
        error_format(error, "the gzip data is damaged: %s", zip->msg ? zip->msg : zError(result));
        return UNPACKER_DAMAGED;
    }
    return UNPACKER_BUSY;
}

enum unpacker_state unpacker_read(struct unpacker *unpacker, struct json_slice *bytes,
                                  struct error *error)
{
    *bytes = (struct json_slice){"", 0};
    const bool undecided = unpacker->packing == PACKING_UNDECIDED;
    if (!unpacker->at_end && (undecided || (unpacker->zip.avail_in == 0 && !unpacker->has_more))) {
        const enum unpacker_state state = fill(unpacker, error);
        if (state != UNPACKER_BUSY)
            return state;
    }
    if (undecided)
        decide_packing(unpacker);
    if (unpacker->packing == PACKING_GZIP)
        return gunzip(unpacker, bytes, error);
    if (unpacker->packing == PACKING_NONE) {
        *bytes = (struct json_slice){(const char *)unpacker->in, unpacker->zip.avail_in};
        unpacker->zip.avail_in = 0;
    }
    return unpacker->at_end ? UNPACKER_ENDED : UNPACKER_BUSY;
}

int unpacker_fd(const struct unpacker *unpacker)
{
    return unpacker->fd;
}

int64_t unpacker_position(const struct unpacker *unpacker)
{
    return unpacker->position;
}

int64_t unpacker_size(const struct unpacker *unpacker)
{
    return unpacker->packing == PACKING_NONE ? unpacker->file_size : UNKNOWN;
}
