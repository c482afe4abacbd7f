/*
 * visualize_data.bin is a run of blocks, with no file header and no index. Each block is:
 *
 *     8 bytes   the length of the content and its padding, little-endian
 *     1 byte    the type
 *     1 byte    how many bytes of padding follow the content, 0 to 3
 *     1 byte    a version
 *     1 byte    0x5A
 *     4096      for type 1 alone, and not counted in the length: the path of a source file
 *     ...       the content: source text for type 1, and JSON for the others
 *
 * The content is read as it arrives, so a false length costs no memory.
 */
#pragma once

#include "profile/read/json_stream.h"

enum {
    BLOCK_HEADER_SIZE = 12
};

struct container {
    struct profile *profile;
    uint64_t offset;    /* of the next byte */
    uint64_t size;      /* of the file, or UINT64_MAX if that is unknown */
    struct buffer head; /* the header, and the path after it */
    bool in_block;
    bool lost; /* no further block can be found */
    struct block_header block;
    uint64_t left;                        /* of the block */
    const struct section_reader *section; /* NULL unless the block is JSON that we read */
    struct json_stream document;
    size_t advice_count; /* before this block */
    struct buffer source;
    size_t source_bytes;
    uint32_t types_read;        /* a bit for each */
    struct trace_reader *trace; /* of a whole timeline block; the caller may take ownership */
};

/* Whether these BLOCK_HEADER_SIZE bytes can be a header. */
bool container_is_header(const char *bytes);

void container_open(struct container *container, struct profile *profile, uint64_t size);

/* Fails only past a limit. Damage is noted in the profile. */
bool container_add(struct container *container, const char *bytes, size_t length,
                   struct error *error);
void container_end(struct container *container);
void container_close(struct container *container);
