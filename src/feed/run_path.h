/* What a path says about its run: PREFIX/[nodeN/]rankN/dK/scope_stats/scope_stats.jsonl. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct run_path {
    char *source; /* the path without the parts that vary from run to run; the caller frees it */
    int64_t rank;
};

struct run_path run_path_parse(const char *path);

/* The N of a rankN in any path, or UNKNOWN. */
int64_t run_path_rank(const char *path);

/* Does it end in rankN, or rankN/dK? */
bool run_path_is_rank_folder(const char *path);

/* What comes before the last rankN, or NULL if there is none. The caller frees it. */
char *run_path_job_folder(const char *path);
