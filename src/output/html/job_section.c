#include "output/html/job_section.h"

#include <string.h>

#include "model/summary/job_rows.h"
#include "output/html/markup.h"
#include "output/html/names.h"

enum {
    JOB_LIMIT = 8,
    ROW_LIMIT = 32
};

static void add_verdict(struct buffer *page, const struct outline *outline, const struct job *job)
{
    buffer_format(page, "<section class=\"verdict job %s\"><p class=tags>",
                  job->is_bad ? "crit" : "warn");
    buffer_format(page, "<b class=badge>%s</b><code>%s</code><span>confidence: %s</span>",
                  job_banner(job), job_kind_key(job->kind), confidence_key(job->confidence));
    /* A job of files is named after their folder, which the page's header has. */
    if (outline->jobs.count > 1 || !strchr(job->name, '/'))
        markup_element(page, "span", job->name);
    buffer_add_text(page, "</p>");
    markup_element(page, "h2", job->summary);
    markup_row(page, "Cause", job->cause);
    const struct outline_run *const first = outline_find(outline, job->ranks.items[0].run);
    if (first && first->in_full) {
        buffer_format(page, "<p class=scopes><span>%s</span>",
                      job->suspects ? "Its run" : "One of them");
        outline_add_link(page, outline, first);
        buffer_add_text(page, "</p>");
    }
    markup_row(page, "Others", job->victims);
    buffer_add_text(page, "<div class=lists>");
    markup_list(page, "What to do", &job->next);
    string_list evidence = {0};
    ARRAY_EACH (line, &job->evidence)
        ARRAY_PUSH(&evidence, names_shorten(outline->folder, *line));
    markup_list(page, "Evidence", &evidence);
    string_list_free(&evidence);
    buffer_add_text(page, "</div></section>\n");
}

static void add_rank(struct buffer *page, const struct outline *outline, const struct job *job,
                     const struct job_row *row)
{
    const struct outline_run *const entry = outline_find(outline, row->first->run);
    buffer_format(page, "<tr><th>%s", row->ranks.text);
    if (job->hosts > 1)
        markup_element(page, "td class=source", row->host ? row->host : "");
    buffer_format(page, "<td class=n>%s<td class=n>%s<td class=n>", row->device.text,
                  row->pid.text);
    if (entry && entry->in_full)
        buffer_format(page, "<a href=#run%zu>%s</a>", outline_anchor(outline, entry),
                      row->run.text);
    else
        buffer_add_text(page, row->run.text);
    if (row->first->role == ROLE_SUSPECT)
        buffer_format(page, "<td><b class=\"badge %s\">%s</b>", job->is_bad ? "crit" : "warn",
                      row->first->state);
    else
        buffer_format(page, "<td>%s", row->first->state);
    markup_element(page, "td class=n", row->state_for.text);
    markup_element(page, "td class=n", row->usual.text);
    buffer_add_text(page, "\n");
}

static void add_ranks(struct buffer *page, const struct outline *outline, const struct job *job)
{
    job_row_list rows = job_rows_of(job, ROW_LIMIT);
    buffer_format(
        page,
        "<div class=table><table class=ranks><thead><tr><th>Rank%s<th class=n>Device"
        "<th class=n>Process<th class=n>Run<th>State<th class=n>For<th class=n>Usual<tbody>\n",
        job->hosts > 1 ? "<th>Host" : "");
    ARRAY_EACH (row, &rows)
        add_rank(page, outline, job, row);
    buffer_add_text(page, "</table></div>\n");
    ARRAY_FREE(&rows);
}

void job_section_add(struct buffer *page, const struct outline *outline)
{
    size_t count = 0;
    ARRAY_EACH (job, &outline->jobs) {
        if (job->kind == JOB_FINE || ++count > JOB_LIMIT)
            continue;
        add_verdict(page, outline, job);
        add_ranks(page, outline, job);
    }
    if (count > JOB_LIMIT)
        buffer_format(page,
                      "<p class=muted>%zu more jobs are no worse. <code>scopetop report "
                      "--json</code> lists every job.</p>\n",
                      count - JOB_LIMIT);
}
