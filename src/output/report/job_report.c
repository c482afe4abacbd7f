#include "output/report/job_report.h"

#include <string.h>

#include "base/integer.h"
#include "model/summary/job_rows.h"
#include "output/report/text_wrap.h"

enum {
    ROW_LIMIT = 24
};

void job_write_answer(FILE *out, const struct job *job, const char *lead)
{
    const struct label banner = label_of("%s%s  ", lead, job_banner(job));
    text_wrap(out, banner.text, job->summary);
    fprintf(out, "%*s%s (%s%s), %s\n", (int)strlen(banner.text), "", job_kind_key(job->kind),
            job->confidence == CONFIDENCE_UNKNOWN ? "confidence " : "",
            confidence_key(job->confidence), job->name);
    if (job->cause)
        text_wrap(out, "  Cause:  ", job->cause);
    for (size_t i = 0; i < job->next.count; i++)
        text_wrap(out, i == 0 ? "  Next:   - " : "          - ", job->next.items[i]);
    if (job->victims)
        text_wrap(out, "  Others: ", job->victims);
}

/* Frees the line. Its last columns may be empty. */
static void write_trimmed(FILE *out, char *line)
{
    size_t length = strlen(line);
    while (length > 0 && line[length - 1] == ' ')
        length--;
    fprintf(out, "%.*s\n", (int)length, line);
    free(line);
}

static void write_rows(FILE *out, const struct job *job)
{
#define COLUMNS "%c %-*s %4s %8s %7s  %-10s %10s %10s  %s"
    job_row_list rows = job_rows_of(job, ROW_LIMIT);
    int width = (int)strlen("rank");
    ARRAY_EACH (row, &rows)
        width = int_max(width, (int)strlen(row->ranks.text));
    fputs("\n", out);
    write_trimmed(out, memory_format(COLUMNS, ' ', width, "rank", "dev", "pid", "run", "state",
                                     "for", "usual", job->hosts > 1 ? "host" : ""));
    ARRAY_EACH (row, &rows)
        write_trimmed(out, memory_format(COLUMNS, row->first->role == ROLE_SUSPECT ? '>' : ' ',
                                         width, row->ranks.text, row->device.text, row->pid.text,
                                         row->run.text, row->first->state, row->state_for.text,
                                         row->usual.text, job->hosts > 1 ? row->host : ""));
    ARRAY_FREE(&rows);
}

void job_list_write_text(FILE *out, const job_list *jobs)
{
    ARRAY_EACH (job, jobs) {
        job_write_answer(out, job, "");
        text_write_section(out, "Evidence", &job->evidence);
        write_rows(out, job);
        fputs("\n", out);
    }
}

static void put_rank(json_object *out, const struct job_rank *rank)
{
    json_put_text(out, "source", rank->source->label);
    json_put_figure(out, "rank", rank->rank);
    json_put_figure(out, "device", rank->device);
    json_put_text(out, "host", rank->source->info.host);
    json_put_figure(out, "pid", rank->source->info.pid);
}

static json_object *job_json(const struct job *job)
{
    json_object *const out = json_object_new_object();
    json_put_text(out, "kind", job_kind_key(job->kind));
    json_put_text(out, "confidence", confidence_key(job->confidence));
    json_object *const suspects = json_put_array(out, "suspects");
    json_put_text(out, "summary", job->summary);
    json_put_text(out, "cause", job->cause);
    json_put_strings(out, "next", &job->next);
    json_put_text(out, "victims", job->victims);
    json_put_strings(out, "evidence", &job->evidence);
    json_put_text(out, "name", job->name);
    json_put_figure(out, "launcher", job->launcher);
    json_object *const ranks = json_put_array(out, "ranks");
    ARRAY_EACH (rank, &job->ranks) {
        if (rank->role == ROLE_SUSPECT)
            put_rank(json_push_object(suspects), rank);
        json_object *const row = json_push_object(ranks);
        put_rank(row, rank);
        json_put_text(row, "role", rank_role_key(rank->role));
        json_put_text(row, "state", rank->state);
        json_put_figure(row, "run", rank->run_number);
        json_put_seconds(row, "for_s", rank->state_for);
        json_put_seconds(row, "usual_s", rank->usual);
    }
    return out;
}

void job_list_write_json(FILE *out, const job_list *jobs)
{
    json_object *const all = json_object_new_array();
    ARRAY_EACH (job, jobs)
        json_object_array_add(all, job_json(job));
    fputs("\"job\": ", out);
    json_print(out, json_object_get(json_object_array_get_idx(all, 0)));
    fputs(", \"jobs\": ", out);
    json_print(out, all);
    fputs(", ", out);
}
