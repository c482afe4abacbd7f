/* A job's ranks as the rows of a table, with alike ranks folded when there are too many. */
#pragma once

#include "model/summary/job.h"

/* Its text is empty where a figure is unknown, or differs among the ranks of a folded row. */
struct job_row {
    const struct job_rank *first;
    size_t count;       /* of the ranks that it stands for */
    struct label ranks; /* "2", "0-3,5-255", or "251 ranks" if the list would be long */
    struct label device;
    struct label pid;
    struct label run;
    struct label state_for; /* the longest */
    struct label usual;     /* the longest */
    const char *host;
};

typedef ARRAY(struct job_row) job_row_list;

/* A row for each rank if there are at most `limit`. Free it with ARRAY_FREE. */
job_row_list job_rows_of(const struct job *job, size_t limit);

bool job_row_has_rank(const struct job *job, const struct job_row *row,
                      const struct job_rank *rank);
