/* Invented profiles in the profiler's formats. In JSON here, ' stands for ". */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

extern const char SAMPLE_KERNEL[];
extern const char SAMPLE_TRACE[];
extern const char SAMPLE_ONCHIP[];

void sample_add_json(struct buffer *file, const char *json);
void sample_add_block_header(struct buffer *file, uint8_t type, uint64_t length, uint8_t padding);
void sample_add_block(struct buffer *file, uint8_t type, const char *json);
void sample_add_source(struct buffer *file, const char *path, const char *text);

/* Block types 5 to 9, 12 and 13. */
void sample_add_board(struct buffer *file);

/* Block types 1 to 4, 14 and 15. */
void sample_add_simulator(struct buffer *file);
