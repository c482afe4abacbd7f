/* What the times of a source's runs come to, for every output. */
#pragma once

#include "base/string_list.h"
#include "model/run/session.h"

/* One program on one source. */
struct program_summary {
    const struct program_times *times;
    struct label name; /* "?" if it is not known */
    int64_t count;
    int64_t median;
    int64_t p99;
    int64_t max;
};

struct program_summary program_summary_of(const struct program_times *times);

/* The program with the most runs, or NULL if no run was timed. */
const struct program_times *timing_main_program(const struct source *source);

/* The slowdown to speak of: one that lasts, else the latest. NULL if there has been none. */
const struct program_times *timing_slowed_program(const struct source *source);

int64_t timing_count_slow(const struct source *source);

/* The kept run that was slow by the most, or NULL. */
const struct run *timing_slowest_run(const struct source *source);

/* A sentence each: slowdowns, the slowest few runs, and time in which nobody looked. */
void timing_list_findings(string_list *findings, const struct source *source);

/* "runs have taken 2.1 times as long since run 400 (14:03:27): ...". The caller frees it. */
char *slowdown_describe(const struct slowdown *slowdown);
