#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/figure.h"
#include "base/memory.h"

enum {
    CHUNK_SIZE = 1 << 16, /* stays in the processor's cache between the read and the parse */
    GZIP_WINDOW_BITS = 16 + MAX_WBITS,
    /* Real files shrink 10 to 40 times. */
    EXPANSION_LIMIT = 200,
    EXPANSION_ALLOWANCE = 32 << 20,
};

struct input {
    int fd;
    struct stat opened;
    int64_t offset;
    enum {
        UNDECIDED,
        PLAIN,
        GZIP
    } encoding;
    size_t held; /* a lone first byte: it takes two to recognise gzip */

    z_stream stream;
    int64_t expanded;
    bool inside_member;
    bool damaged;
    char raw[CHUNK_SIZE];
    char plain[CHUNK_SIZE];
};

struct input *input_open(const char *path, struct error *error)
{
    const int fd = strcmp(path, "-") == 0
                       ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                       : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    struct stat opened;
    if (fd < 0 || fstat(fd, &opened) != 0) {
        error_format(error, "%s", strerror(errno));
        if (fd >= 0)
            close(fd);
        return NULL;
    }
    struct input *const input = memory_resize(NULL, 1, sizeof *input);
    memset(input, 0, offsetof(struct input, raw));
    input->fd = fd;
    input->opened = opened;
    return input;
}

void input_close(struct input *input)
{
    if (!input)
        return;
    if (input->encoding == GZIP)
        inflateEnd(&input->stream);
    close(input->fd);
    free(input);
}

static enum input_state read_raw(struct input *input, struct chunk *chunk, struct error *error)
{
    struct pollfd ready = {.fd = input->fd, .events = POLLIN};
    if (!input_is_file(input) && poll(&ready, 1, 0) <= 0)
        return INPUT_WAIT;
    const ssize_t length =
        read(input->fd, input->raw + input->held, sizeof input->raw - input->held);
    if (length < 0 && (errno == EAGAIN || errno == EINTR))
        return INPUT_WAIT;
    if (length < 0) {
        error_format(error, "%s", strerror(errno));
        return INPUT_FAILED;
    }
    input->offset += length;
    *chunk = (struct chunk){input->raw, input->held + (size_t)length};
    input->held = 0;
    return chunk->length ? INPUT_DATA : INPUT_END;
}

static enum input_state read_gzip(struct input *input, struct chunk *chunk, struct error *error)
{
    z_stream *const stream = &input->stream;
    if (input->damaged)
        return INPUT_END;
    /* A full buffer last time means that zlib may hold more. */
    if (stream->avail_in == 0 && (stream->avail_out > 0 || !input->inside_member)) {
        const enum input_state state = read_raw(input, chunk, error);
        if (state != INPUT_DATA)
            return state;
        stream->next_in = (Bytef *)input->raw;
        stream->avail_in = (uInt)chunk->length;
    }
    stream->next_out = (Bytef *)input->plain;
    stream->avail_out = sizeof input->plain;
    const int result = inflate(stream, Z_NO_FLUSH);
    *chunk = (struct chunk){input->plain, sizeof input->plain - stream->avail_out};
    input->expanded += (int64_t)chunk->length;
    input->inside_member = result != Z_STREAM_END;
    input->damaged = result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR;
    if (result == Z_STREAM_END)
        inflateReset(stream); /* `cat a.gz b.gz` is a gzip file too */

    if (input->expanded >
        EXPANSION_ALLOWANCE + EXPANSION_LIMIT * (input->offset - stream->avail_in)) {
        error_format(
            error,
            "it expands past the limit of %d times its size; if you trust it, unpack it first",
            EXPANSION_LIMIT);
        return INPUT_FAILED;
    }
    return INPUT_DATA;
}

static enum input_state decide_encoding(struct input *input, struct chunk *chunk,
                                        struct error *error)
{
    const bool had_lone_byte = input->held > 0;
    const enum input_state state = read_raw(input, chunk, error);
    if (state != INPUT_DATA)
        return state;
    if (chunk->length == 1 && input->raw[0] == 0x1f && !had_lone_byte) {
        input->held = 1;
        chunk->length = 0;
        return INPUT_DATA;
    }
    input->encoding = PLAIN;
    if (chunk->length < 2 || memcmp(input->raw, "\x1f\x8b", 2) != 0)
        return INPUT_DATA;

    if (inflateInit2(&input->stream, GZIP_WINDOW_BITS) != Z_OK) {
        error_format(error, "out of memory");
        return INPUT_FAILED;
    }
    input->encoding = GZIP;
    input->stream.next_in = (Bytef *)input->raw;
    input->stream.avail_in = (uInt)chunk->length;
    return read_gzip(input, chunk, error);
}

enum input_state input_read(struct input *input, struct chunk *chunk, struct error *error)
{
    if (input->encoding == UNDECIDED)
        return decide_encoding(input, chunk, error);
    return input->encoding == GZIP ? read_gzip(input, chunk, error) : read_raw(input, chunk, error);
}

void input_seek(struct input *input, int64_t offset)
{
    input->encoding = PLAIN;
    input->offset = lseek(input->fd, offset, SEEK_SET);
}

int input_fd(const struct input *input)
{
    return input->fd;
}

bool input_is_file(const struct input *input)
{
    return S_ISREG(input->opened.st_mode);
}

double input_percent(const struct input *input)
{
    const int64_t size = input_is_file(input) ? input->opened.st_size : UNKNOWN;
    return figure_percent(figure_min(input->offset, size), size);
}

int64_t input_offset(const struct input *input)
{
    return input->offset;
}

int64_t input_length(const struct input *input)
{
    return input_is_file(input) && input->encoding == PLAIN ? input->opened.st_size : UNKNOWN;
}

const char *input_flaw(const struct input *input)
{
    struct stat now;
    if (input_is_file(input) && fstat(input->fd, &now) == 0 &&
        (now.st_size != input->opened.st_size ||
         memcmp(&now.st_mtim, &input->opened.st_mtim, sizeof now.st_mtim) != 0))
        return "it changed while it was read";
    if (input->damaged)
        return "its gzip data is damaged; what came before that is kept";
    return input->inside_member ? "its gzip data is cut short; what came before that is kept"
                                : NULL;
}

bool input_was_replaced(const struct input *input, const char *path)
{
    struct stat now;
    return stat(path, &now) == 0 &&
           (now.st_ino != input->opened.st_ino || now.st_dev != input->opened.st_dev ||
            now.st_size < input->offset);
}
