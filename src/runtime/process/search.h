/*
 * Finds large objects in a process by their first word, a slice at a time.
 *
 * No variable leads to a runner, and reading gigabytes takes seconds. So the search first hops
 * along glibc's malloc chunks, looking only at the start of each, and then scans the resident
 * pages of whatever it could not hop through, smallest first. Following the chunks is only a short
 * cut: with another allocator, the scan does it all.
 */
#pragma once

#include "runtime/process/process.h"

struct search;

struct search_goal {
    uint64_t first_word;
    uint64_t size;
    /* Called for each address that holds the word; says whether it is such an object. */
    bool (*consider)(void *context, uint64_t address);
    void *context;
};

struct search *search_new(struct process *process, const struct mappings *mappings,
                          struct search_goal goal);
void search_free(struct search *search);

/* Works until about `deadline` (base/clock.h). True when it is over. */
bool search_step(struct search *search, int64_t deadline);
double search_percent(const struct search *search);
