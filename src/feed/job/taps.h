/* The recorder's end of the taps (src/tap/) that are preloaded into a job's processes. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

struct taps;

/* The library beside this program or in its prefix. The caller frees the path; NULL on failure. */
char *taps_find_library(struct error *error);

/* NULL on failure. */
struct taps *taps_open(const char *library, struct error *error);
void taps_close(struct taps *taps);

/* Call it in the job, before exec. */
void taps_set_environment(const struct taps *taps);

/* Greets the taps that have called since, and forgets those whose process has ended. */
void taps_update(struct taps *taps);

/* `read_hidden` of live.h, with a `struct taps` as its context. */
bool taps_read(void *context, pid_t pid, uint64_t address, void *out, size_t length);
