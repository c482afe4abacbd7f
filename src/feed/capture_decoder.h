/* What CAPTURE_DECODER does beyond decoder.h: it reads the parts of a capture as one input. */
#pragma once

#include "base/error.h"

/* For each frame of a live recording, it sends a tick of this source with the frame's time. */
enum {
    CAPTURE_CLOCK = 0
};

/* The bytes that follow are those of another part. `absent` says which parts are missing before it,
 * or is NULL. */
bool capture_decoder_begin_part(void *decoder, const char *path, const char *absent,
                                struct error *error);
