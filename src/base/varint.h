/* LEB128 integers, and the zigzag form that keeps small differences of either sign small. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    VARINT_MAX_BYTES = 10
};

static inline uint8_t *varint_put(uint8_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

/* Moves `*in` past the number. False if it runs past `end` or past 64 bits. */
static inline bool varint_get(const uint8_t **in, const uint8_t *end, uint64_t *value)
{
    *value = 0;
    for (unsigned shift = 0; *in < end && shift < 64; shift += 7) {
        const uint8_t byte = *(*in)++;
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static inline uint64_t zigzag_encode(uint64_t difference)
{
    return (difference << 1) ^ (0 - (difference >> 63));
}

static inline uint64_t zigzag_decode(uint64_t code)
{
    return (code >> 1) ^ (0 - (code & 1));
}
