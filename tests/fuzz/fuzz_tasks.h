/* The collector's fuzzer, for a simulator's tasks and kernel images. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void fuzz_tasks(const uint8_t *data, size_t size);
