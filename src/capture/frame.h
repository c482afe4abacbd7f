/*
 * The outer layer of a capture, which is nothing but frames. man/scopetop-capture.5 specifies it.
 *
 *      0  marker (8)       12  sequence (4)         24  CRC-32 of the packed payload (4)
 *      8  major, minor     16  packed length (4)    28  CRC-32 of bytes 0 to 27 (4)
 *     10  zero (2)         20  unpacked length (4)  32  the payload, deflated
 *
 * The header has a checksum of its own, so that a damaged length never makes a reader wait for
 * bytes that won't come, and a damaged version is not taken for a newer one.
 */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

#define FRAME_MARKER "\x89SCOPE\r\n"

enum {
    CAPTURE_MAJOR = 1,
    CAPTURE_MINOR = 1,
    FRAME_MARKER_BYTES = sizeof FRAME_MARKER - 1,
    FRAME_HEADER_BYTES = 32,
    FRAME_LIMIT = 16 << 20,        /* on a payload, packed or not */
    FRAME_SEARCH_LIMIT = 64 << 20, /* on the bytes between two frames */
};

/* Appends a whole frame to `out`. */
void frame_seal(struct buffer *out, uint32_t sequence, const char *payload, size_t length);

struct frame {
    uint32_t sequence;
    const char *payload; /* good until the next call on the scanner */
    size_t length;
    int64_t offset;  /* in the input */
    int64_t skipped; /* damaged bytes just before it */
};

/* Finds the frames in bytes that arrive in any split. A zeroed one is ready. */
struct frame_scanner {
    struct buffer input;
    size_t used;    /* of `input` */
    int64_t offset; /* of the first unused byte */
    int64_t skipped;
    unsigned first_major; /* what the very first header claims, sound or not */
    char *payload;
    size_t payload_room;
};

enum frame_result {
    FRAME_FOUND,
    FRAME_NEEDS_MORE,
    FRAME_REFUSED
};

void frame_scanner_add(struct frame_scanner *scanner, const char *bytes, size_t length);

/* Once the input `is_over`, a frame that lacks its end is passed over like any other damage. */
enum frame_result frame_scanner_next(struct frame_scanner *scanner, bool is_over,
                                     struct frame *frame, struct error *error);
void frame_scanner_free(struct frame_scanner *scanner);

/* False, with the cause, for a major version that this program can't read. */
bool frame_check_major(unsigned major, struct error *error);

/* Are these the `length` bytes that a writer left of a longer frame? Only a header is read. */
bool frame_is_torn(const uint8_t *header, int64_t length);
