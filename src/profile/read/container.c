#include "profile/read/container.h"

#include <inttypes.h>

enum {
    SOURCE_TYPE = 1,
    SOURCE_PATH_SIZE = 4096,
    SOURCE_BUDGET = 64 << 20,
    HEADER_MARK = 0x5a,
    MAX_PADDING = 3,
    BLOCK_LIMIT = 4096,
};

static const struct section_reader *const READERS[] = {
    [2] = &TIMELINE_READER,  [3] = &SOURCE_LINES_READER,  [4] = &INSTRUCTIONS_READER,
    [5] = &KERNEL_READER,    [6] = &PIPE_USE_READER,      [7] = &PIPE_COUNTS_READER,
    [8] = &PATHS_READER,     [9] = &MEMORY_TABLES_READER, [12] = &OCCUPANCY_READER,
    [13] = &ROOFLINE_READER, [14] = &CACHE_LINES_READER,  [15] = &STALLS_READER,
};

static const struct section_reader *reader_of(uint8_t type)
{
    return type < COUNT_OF(READERS) ? READERS[type] : NULL;
}

static struct block_header decode_header(const char *bytes)
{
    const uint8_t *const in = (const uint8_t *)bytes;
    struct block_header header = {.type = in[8], .padding = in[9], .version = in[10]};
    for (unsigned i = 0; i < sizeof header.length; i++)
        header.length |= (uint64_t)in[i] << (8 * i);
    return header;
}

/* The official reader ignores the 0x5A byte, so an otherwise valid header may lack it. */
bool container_is_header(const char *bytes)
{
    const struct block_header header = decode_header(bytes);
    if (header.padding > MAX_PADDING || header.padding > header.length)
        return false;
    return bytes[BLOCK_HEADER_SIZE - 1] == HEADER_MARK ||
           ((header.type == SOURCE_TYPE || reader_of(header.type)) && header.length > 0 &&
            header.length % 4 == 0 && header.length <= UINT32_MAX);
}

void container_open(struct container *container, struct profile *profile, uint64_t size)
{
    *container = (struct container){.profile = profile, .size = size};
}

/* Builds a message about the current block. */
static struct error about_block(const struct container *container, const char *what)
{
    const struct block_header *const block = &container->block;
    const struct section_reader *const section = reader_of(block->type);
    const char *const title = section                      ? section->title
                              : block->type == SOURCE_TYPE ? "source file"
                                                           : "unknown";
    struct error message;
    error_format(&message, "the block of type %u (%s) at byte %" PRIu64 " %s", block->type, title,
                 block->offset, what);
    return message;
}

static void skip_block(struct container *container, const char *why)
{
    struct profile *const profile = container->profile;
    profile_note(profile, "%s: %s", about_block(container, "is skipped").text, why);
    if (container->section && container->section->discard)
        container->section->discard(profile);
    while (profile->advice.count > container->advice_count)
        free(profile->advice.items[--profile->advice.count]);
    json_stream_close(&container->document);
    container->section = NULL;
}

static void note_cut_block(struct container *container, uint64_t file_size)
{
    struct error why;
    error_format(&why, "it is %" PRIu64 " bytes long, but the file is cut short at byte %" PRIu64,
                 container->block.length, file_size);
    skip_block(container, why.text);
    container->profile->cut_at = (int64_t)file_size;
    container->lost = true;
}

static void begin_block(struct container *container)
{
    const struct block_header *const block = &container->block;
    const struct section_reader *const section = reader_of(block->type);
    container->in_block = true;
    container->left = block->length;
    if (container->size != UINT64_MAX && container->size >= container->offset &&
        block->length > container->size - container->offset) {
        note_cut_block(container, container->size);
    } else if (block->type == SOURCE_TYPE) {
        if (block->length > SOURCE_BUDGET - container->source_bytes)
            skip_block(container, "source text is kept up to a limit of 64 MiB");
    } else if (!section) {
        skip_block(container, "this version of scopetop does not know that type");
    } else if (container->types_read & 1U << block->type) {
        skip_block(container, "there is an earlier one of that type");
    } else {
        container->section = section;
        json_stream_open(&container->document, container->profile, section, container->offset);
    }
}

static bool keeps_source(const struct container *container)
{
    return container->block.type == SOURCE_TYPE &&
           container->block.length <= SOURCE_BUDGET - container->source_bytes;
}

static void keep_source(struct container *container)
{
    char *const path = line_from_text(container->head.bytes + BLOCK_HEADER_SIZE);
    container->source_bytes += container->source.length;
    ARRAY_PUSH(&container->profile->hot_spots.sources,
               (struct source_file){path, container->source});
    container->source = (struct buffer){0};
}

static void keep_document(struct container *container)
{
    struct json_stream *const document = &container->document;
    json_stream_end(document);
    if (document->state == STREAM_DAMAGED) {
        skip_block(container, document->cause.text);
    } else if (document->state < STREAM_WHOLE) {
        skip_block(container, "its JSON stops before it is complete");
    } else if (document->state == STREAM_WHOLE) {
        if (container->section->list_key && !document->has_list)
            profile_note(container->profile, "%s \"%s\"",
                         about_block(container, "has no list").text, container->section->list_key);
        json_stream_keep(document);
        container->types_read |= 1U << container->block.type;
        if (document->trace)
            container->trace = document->trace;
        document->trace = NULL;
    }
}

static bool check_limits(const struct container *container, struct error *error)
{
    if (container->document.state == STREAM_REFUSED)
        return error_set(error, "%s: %s", about_block(container, "is refused").text,
                         container->document.cause.text);
    if (container->profile->blocks.count > BLOCK_LIMIT)
        return error_set(error, "over the limit of 4,096 blocks");
    return true;
}

static bool end_block(struct container *container, struct error *error)
{
    if (keeps_source(container))
        keep_source(container);
    if (container->section)
        keep_document(container);
    ARRAY_PUSH(&container->profile->blocks, container->block);
    const bool fine = check_limits(container, error);
    json_stream_close(&container->document);
    buffer_clear(&container->head);
    container->section = NULL;
    container->in_block = false;
    container->advice_count = container->profile->advice.count;
    return fine;
}

/* Both of these return how many bytes they took. */

static size_t take_head(struct container *container, const char *bytes, size_t length)
{
    struct buffer *const head = &container->head;
    const size_t wanted =
        BLOCK_HEADER_SIZE + (head->length < BLOCK_HEADER_SIZE ? 0 : SOURCE_PATH_SIZE);
    const size_t taken = length < wanted - head->length ? length : wanted - head->length;
    buffer_add(head, bytes, taken);
    container->offset += taken;
    if (head->length < wanted)
        return taken;

    container->block = decode_header(head->bytes);
    container->block.offset = container->offset - wanted;
    if (!container_is_header(head->bytes)) {
        profile_note(container->profile,
                     "there is no block header at byte %" PRIu64 ": the rest is skipped",
                     container->block.offset);
        container->lost = true;
    } else if (container->block.type != SOURCE_TYPE || wanted > BLOCK_HEADER_SIZE) {
        begin_block(container);
    }
    return taken;
}

static size_t take_content(struct container *container, const char *bytes, size_t length)
{
    const uint8_t padding = container->block.padding;
    const size_t taken = length < container->left ? length : (size_t)container->left;
    const uint64_t content_left = container->left > padding ? container->left - padding : 0;
    const size_t content = taken < content_left ? taken : (size_t)content_left;
    if (container->section)
        json_stream_add(&container->document, bytes, content);
    else if (keeps_source(container))
        buffer_add(&container->source, bytes, content);
    container->left -= taken;
    container->offset += taken;
    return taken;
}

bool container_add(struct container *container, const char *bytes, size_t length,
                   struct error *error)
{
    for (size_t at = 0; at < length && !container->lost;) {
        at += (container->in_block ? take_content : take_head)(container, bytes + at, length - at);
        const bool block_is_over = container->in_block && container->left == 0;
        if (!(block_is_over ? end_block(container, error) : check_limits(container, error)))
            return false;
    }
    return true;
}

void container_end(struct container *container)
{
    if (container->lost || container->head.length == 0)
        return;
    if (container->head.length >= BLOCK_HEADER_SIZE) {
        note_cut_block(container, container->offset);
        return;
    }
    profile_note(container->profile,
                 "the file is cut short at byte %" PRIu64 ", in the block header at byte %" PRIu64,
                 container->offset, container->offset - container->head.length);
    container->profile->cut_at = (int64_t)container->offset;
}

void container_close(struct container *container)
{
    json_stream_close(&container->document);
    trace_reader_free(container->trace);
    buffer_free(&container->head);
    buffer_free(&container->source);
    *container = (struct container){0};
}
