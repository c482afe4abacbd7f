/* What a fuzz target defines. scripts/fuzz links it to libFuzzer, and `make check` to replay.c. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Returns 0. A target reports a broken invariant with abort(). */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
