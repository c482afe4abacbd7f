#include "output/report/closing_lines.h"

#include <string.h>

#include "base/text.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/summary/run_report.h"
#include "model/summary/source_ranking.h"
#include "output/report/job_report.h"

enum {
    VERDICTS_SHOWN = 4
};

static void write_verdict(FILE *out, const struct run *run)
{
    struct run_report *const report = run_report_new(run, -1);
    const struct verdict *const verdict = &report->verdict;
    fprintf(out, "scopetop: %s, run %s: %s (%s, %s)\n  %s\n", run->source->label,
            format_exact(run->number).text, verdict_kind_banner(verdict->kind),
            verdict_kind_key(verdict->kind), confidence_key(verdict->confidence), verdict->summary);
    ARRAY_EACH (step, &verdict->next)
        fprintf(out, "  - %s\n", *step);
    run_report_free(report);
}

/* The ranks of a job mostly have the same problem, which is then said once. */
static void write_problems(FILE *out, const struct session *session)
{
    const char *said = "";
    ARRAY_EACH (source, &session->sources) {
        const struct source_info *const info = &(*source)->info;

        if (!info->problem || info->visibility != VISIBILITY_NONE ||
            strcmp(info->problem, said) == 0)
            continue;
        fprintf(out, "scopetop: %s: %s\n", (*source)->label, info->problem);
        said = info->problem;
    }
}

void closing_lines_write(FILE *out, const struct session *session, const char *capture)
{
    job_list jobs = job_list_of(session);
    struct report_order order = report_order_of(session);
    int shown = 0;
    bool left_out = false;
    write_problems(out, session);
    ARRAY_EACH (job, &jobs) {
        if (job->kind != JOB_FINE && shown++ < VERDICTS_SHOWN)
            job_write_answer(out, job, "scopetop: ");
    }
    ARRAY_EACH (run, &order.runs) {
        if (!verdict_kind_is_bad(verdict_kind_of(*run)) || job_list_explains(&jobs, *run))
            continue;
        if (shown++ < VERDICTS_SHOWN)
            write_verdict(out, *run);
        else
            left_out = true;
    }
    if (shown > 0 && capture) {
        char *const path = text_copy_safe(capture);
        fprintf(out, "scopetop: for %s, run: scopetop report %s\n",
                left_out ? "the other failed runs" : "the evidence", path);
        free(path);
    }
    report_order_free(&order);
    job_list_free(&jobs);
}
