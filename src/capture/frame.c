#include "capture/frame.h"

#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/array.h"
#include "base/format.h"

enum header_offset {
    AT_MAJOR = 8,
    AT_MINOR = 9,
    AT_SEQUENCE = 12,
    AT_PACKED = 16,
    AT_UNPACKED = 20,
    AT_PAYLOAD_CRC = 24,
    AT_HEADER_CRC = 28,
};

enum {
    /* A payload this large means that records are pouring in, and speed matters more than size. */
    HURRIED_BYTES = 96 << 10,
    HURRIED_LEVEL = 3
};

static void put_u32(uint8_t *out, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        out[i] = (uint8_t)(value >> (24 - 8 * i));
}

static uint32_t get_u32(const uint8_t *in)
{
    return (uint32_t)in[0] << 24 | (uint32_t)in[1] << 16 | (uint32_t)in[2] << 8 | in[3];
}

static uint32_t checksum(const uint8_t *bytes, size_t length)
{
    return (uint32_t)crc32(0, bytes, (uInt)length);
}

static void *allocate(void *unused, uInt count, uInt size)
{
    (void)unused;
    return memory_resize(NULL, count, size);
}

void frame_seal(struct buffer *out, uint32_t sequence, const char *payload, size_t length)
{
    z_stream stream = {
        .zalloc = allocate, .next_in = (const Bytef *)payload, .avail_in = (uInt)length};
    deflateInit2(&stream, length < HURRIED_BYTES ? Z_DEFAULT_COMPRESSION : HURRIED_LEVEL,
                 Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    stream.avail_out = (uInt)deflateBound(&stream, length);
    uint8_t *const frame = memory_new(FRAME_HEADER_BYTES + stream.avail_out, 1);
    stream.next_out = frame + FRAME_HEADER_BYTES;
    deflate(&stream, Z_FINISH);
    const size_t packed = stream.total_out;
    deflateEnd(&stream);

    memcpy(frame, FRAME_MARKER, FRAME_MARKER_BYTES);
    frame[AT_MAJOR] = CAPTURE_MAJOR;
    frame[AT_MINOR] = CAPTURE_MINOR;
    put_u32(frame + AT_SEQUENCE, sequence);
    put_u32(frame + AT_PACKED, (uint32_t)packed);
    put_u32(frame + AT_UNPACKED, (uint32_t)length);
    put_u32(frame + AT_PAYLOAD_CRC, checksum(frame + FRAME_HEADER_BYTES, packed));
    put_u32(frame + AT_HEADER_CRC, checksum(frame, AT_HEADER_CRC));
    buffer_add(out, frame, FRAME_HEADER_BYTES + packed);
    free(frame);
}

bool frame_check_major(unsigned major, struct error *error)
{
    if (major <= CAPTURE_MAJOR)
        return true;
    return error_set(error,
                     "capture format version %u is newer than this scopetop, which reads version "
                     "%d: use a newer scopetop",
                     major, CAPTURE_MAJOR);
}

bool frame_is_torn(const uint8_t *header, int64_t length)
{
    if (length < FRAME_HEADER_BYTES)
        return memcmp(header, FRAME_MARKER,
                      length < FRAME_MARKER_BYTES ? (size_t)length : FRAME_MARKER_BYTES) == 0;
    return get_u32(header + AT_HEADER_CRC) == checksum(header, AT_HEADER_CRC) &&
           length < FRAME_HEADER_BYTES + (int64_t)get_u32(header + AT_PACKED);
}

void frame_scanner_add(struct frame_scanner *scanner, const char *bytes, size_t length)
{
    buffer_drop_front(&scanner->input, scanner->used);
    scanner->used = 0;
    buffer_add(&scanner->input, bytes, length);
}

static const uint8_t *unused_bytes(const struct frame_scanner *scanner)
{
    return (const uint8_t *)buffer_text(&scanner->input) + scanner->used;
}

static size_t unused_length(const struct frame_scanner *scanner)
{
    return scanner->input.length - scanner->used;
}

static void advance(struct frame_scanner *scanner, size_t length)
{
    scanner->used += length;
    scanner->offset += (int64_t)length;
}

static void skip(struct frame_scanner *scanner, size_t length)
{
    advance(scanner, length);
    scanner->skipped += (int64_t)length;
}

/* Moves to the next header whose checksum is right. */
static bool find_header(struct frame_scanner *scanner)
{
    while (unused_length(scanner) >= FRAME_HEADER_BYTES) {
        const uint8_t *const start = unused_bytes(scanner);
        const size_t length = unused_length(scanner);
        const uint8_t *const marker = memmem(start, length, FRAME_MARKER, FRAME_MARKER_BYTES);
        if (marker != start) {
            skip(scanner, marker ? (size_t)(marker - start) : length - FRAME_MARKER_BYTES + 1);
            continue;
        }
        if (scanner->offset == 0)
            scanner->first_major = marker[AT_MAJOR];
        if (get_u32(marker + AT_HEADER_CRC) == checksum(marker, AT_HEADER_CRC))
            return true;
        skip(scanner, 1);
    }
    return false;
}

static bool check_header(const uint8_t *header, struct error *error)
{
    if (!frame_check_major(header[AT_MAJOR], error))
        return false;
    const uint32_t packed = get_u32(header + AT_PACKED);
    const uint32_t unpacked = get_u32(header + AT_UNPACKED);
    if (packed > FRAME_LIMIT || unpacked > FRAME_LIMIT)
        return error_set(error, "a frame of %s bytes is past the limit of %s",
                         format_exact(packed > unpacked ? packed : unpacked).text,
                         format_size(FRAME_LIMIT).text);
    return true;
}

/* Never makes more than the header declares, however far the payload would expand. */
static bool unpack(struct frame_scanner *scanner, const uint8_t *header, struct error *error)
{
    const uint32_t length = get_u32(header + AT_UNPACKED);
    scanner->payload = array_reserve(scanner->payload, &scanner->payload_room, length + 1, 1);
    z_stream stream = {.zalloc = allocate,
                       .next_in = header + FRAME_HEADER_BYTES,
                       .avail_in = get_u32(header + AT_PACKED),
                       .next_out = (Bytef *)scanner->payload,
                       .avail_out = length + 1};
    inflateInit2(&stream, -MAX_WBITS);
    const int result = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (result == Z_STREAM_END && stream.total_out == length)
        return true;
    return error_set(error, "a frame %s the %s bytes that it declares (the limit is %s)",
                     stream.total_out > length ? "expands past" : "does not unpack to",
                     format_exact(length).text, format_size(FRAME_LIMIT).text);
}

enum frame_result frame_scanner_next(struct frame_scanner *scanner, bool is_over,
                                     struct frame *frame, struct error *error)
{
    while (find_header(scanner)) {
        const uint8_t *const header = unused_bytes(scanner);
        if (!check_header(header, error))
            return FRAME_REFUSED;
        const size_t packed = get_u32(header + AT_PACKED);
        const bool is_whole = unused_length(scanner) >= FRAME_HEADER_BYTES + packed;
        if (!is_whole && !is_over)
            return FRAME_NEEDS_MORE;
        if (!is_whole ||
            get_u32(header + AT_PAYLOAD_CRC) != checksum(header + FRAME_HEADER_BYTES, packed)) {
            /* Not past the payload: if bytes went missing, the next frame starts inside it. */
            skip(scanner, 1);
            continue;
        }
        if (!unpack(scanner, header, error))
            return FRAME_REFUSED;
        *frame = (struct frame){.sequence = get_u32(header + AT_SEQUENCE),
                                .payload = scanner->payload,
                                .length = get_u32(header + AT_UNPACKED),
                                .offset = scanner->offset,
                                .skipped = scanner->skipped};
        scanner->skipped = 0;
        advance(scanner, FRAME_HEADER_BYTES + packed);
        return FRAME_FOUND;
    }
    if (is_over)
        skip(scanner, unused_length(scanner));
    if (scanner->skipped <= FRAME_SEARCH_LIMIT)
        return FRAME_NEEDS_MORE;
    error_format(error, "no capture frame within the limit of %s",
                 format_size(FRAME_SEARCH_LIMIT).text);
    return FRAME_REFUSED;
}

void frame_scanner_free(struct frame_scanner *scanner)
{
    buffer_free(&scanner->input);
    free(scanner->payload);
}
