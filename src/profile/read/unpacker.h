/* The bytes of a file or a pipe, gunzipped if they need it. It never blocks. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "profile/read/scan.h"

struct unpacker;

enum unpacker_state {
    UNPACKER_BUSY,    /* gave some bytes, or maybe none this time */
    UNPACKER_WAITING, /* until its descriptor is readable */
    UNPACKER_ENDED,
    UNPACKER_DAMAGED, /* ended early, for the reason given; what came before may be of use */
    UNPACKER_FAILED,
};

/* "-" is standard input. */
struct unpacker *unpacker_open(const char *path, struct error *error);
void unpacker_close(struct unpacker *unpacker);

/* The bytes are good until the next call. */
enum unpacker_state unpacker_read(struct unpacker *unpacker, struct json_slice *bytes,
                                  struct error *error);

int unpacker_fd(const struct unpacker *unpacker);

/* How many bytes it has taken from the file. */
int64_t unpacker_position(const struct unpacker *unpacker);

/* How many it will give in all; UNKNOWN for a pipe or gzip. Ask once it has given some. */
int64_t unpacker_size(const struct unpacker *unpacker);
