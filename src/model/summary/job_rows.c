#include "model/summary/job_rows.h"

#include <inttypes.h>
#include <string.h>

enum {
    SUSPECT_ROWS = 8, /* the first suspects keep a row each */
    LIST_LIMIT = 15   /* columns for a list of ranks */
};

static bool keeps_its_row(const struct job *job, const struct job_rank *rank)
{
    return rank->role == ROLE_SUSPECT && rank < job->ranks.items + SUSPECT_ROWS;
}

/* Healthy ranks are read at different moments, so their run numbers may differ. */
static bool are_alike(const struct job *job, const struct job_rank *a, const struct job_rank *b)
{
    return !keeps_its_row(job, a) && !keeps_its_row(job, b) && a->role == b->role &&
           strcmp(a->state, b->state) == 0 &&
           (a->role == ROLE_FINE || a->run_number == b->run_number);
}

bool job_row_has_rank(const struct job *job, const struct job_row *row, const struct job_rank *rank)
{
    return rank == row->first || (row->count > 1 && are_alike(job, row->first, rank));
}

static struct label number_label(int64_t number)
{
    return figure_known(number) ? label_of("%" PRId64, number) : (struct label){""};
}

static struct label duration_label(int64_t duration)
{
    return figure_known(duration) ? format_duration(duration) : (struct label){""};
}

static struct label list_ranks(const struct job *job, const struct job_row *row)
{
    struct buffer list = {0};
    int64_t first = UNKNOWN; /* of the range that is being listed */
    int64_t last = UNKNOWN;
    bool listable = true;
    for (const struct job_rank *rank = row->first; rank <= &ARRAY_LAST(&job->ranks); rank++) {
        if (!job_row_has_rank(job, row, rank))
            continue;
        listable &= rank->rank > last;
        if (!figure_known(first) || rank->rank != last + 1) {
            if (last > first)
                buffer_format(&list, "-%" PRId64, last);
            buffer_format(&list, "%s%" PRId64, list.length > 0 ? "," : "", rank->rank);
            first = rank->rank;
        }
        last = rank->rank;
    }
    if (last > first)
        buffer_format(&list, "-%" PRId64, last);
    const struct label label = listable && list.length <= LIST_LIMIT
                                   ? label_of("%s", buffer_text(&list))
                                   : label_of("%zu ranks", row->count);
    buffer_free(&list);
    return label;
}

static void fill_in(const struct job *job, struct job_row *row)
{
    const struct job_rank *const first = row->first;
    struct job_rank all = *first;
    const char *host = first->source->info.host;
    for (const struct job_rank *rank = first; row->count > 1 && rank <= &ARRAY_LAST(&job->ranks);
         rank++) {
        if (!job_row_has_rank(job, row, rank))
            continue;
        all.state_for = figure_max(all.state_for, rank->state_for);
        all.usual = figure_max(all.usual, rank->usual);
        all.run_number = rank->run_number == all.run_number ? all.run_number : UNKNOWN;
        host = source_is_on_host(rank->source, host) ? host : NULL;
    }
    row->ranks = row->count > 1 ? list_ranks(job, row) : number_label(first->rank);
    row->device = number_label(row->count > 1 ? UNKNOWN : first->device);
    row->pid = number_label(row->count > 1 ? UNKNOWN : first->source->info.pid);
    row->run = number_label(all.run_number);
    row->state_for = duration_label(all.state_for);
    row->usual = duration_label(all.usual);
    row->host = host ? host : "";
}

job_row_list job_rows_of(const struct job *job, size_t limit)
{
    job_row_list rows = {0};
    ARRAY_EACH (rank, &job->ranks) {
        size_t at = job->ranks.count > limit ? 0 : rows.count;
        while (at < rows.count && !are_alike(job, rows.items[at].first, rank))
            at++;
        if (at == rows.count)
            ARRAY_PUSH(&rows, (struct job_row){.first = rank});
        rows.items[at].count++;
    }
    ARRAY_EACH (row, &rows)
        fill_in(job, row);
    return rows;
}
