#include "output/metrics/job_metrics.h"

#include <inttypes.h>

#include "model/summary/job_list.h"
#include "output/export/fields.h"

static bool is_watched(const struct source *source)
{
    return source->info.kind == SOURCE_PROCESS && !source->gone &&
           figure_known(source->info.device);
}

static void add_start(struct buffer *out, const char *name, const struct source *source)
{
    buffer_format(out, "%s{", name);
    if (source->info.host) {
        buffer_add_text(out, "host=");
        field_add_json_text(out, source->info.host);
        buffer_add_text(out, ",");
    }
    buffer_format(out, "device=\"%" PRId64 "\"", source->info.device);
}

static bool same_device(const struct source *a, const struct source *b)
{
    return a->info.device == b->info.device && source_is_on_host(a, b->info.host);
}

typedef ARRAY(const struct source *) source_list;

/* Processes may share a device, and a scrape that repeats a series is refused. */
static bool is_first_on_device(source_list *written, const struct source *source)
{
    ARRAY_EACH (other, written)
        if (same_device(*other, source))
            return false;
    ARRAY_PUSH(written, source);
    return true;
}

/* A suspect that has exited is still one, for as long as any rank waits for it. */
static bool is_current(const struct job *job)
{
    ARRAY_EACH (rank, &job->ranks)
        if (is_watched(rank->source))
            return !job->is_past;
    return false;
}

static void add_suspects(struct buffer *out, const struct session *session)
{
    job_list jobs = job_list_at(session, UNKNOWN);
    source_list written = {0};
    buffer_add_text(
        out, "# HELP scopetop_rank_suspect 1 for a device whose rank holds up a running job.\n"
             "# TYPE scopetop_rank_suspect gauge\n");
    ARRAY_EACH (job, &jobs) {
        const size_t suspects = is_current(job) ? job->suspects : 0;
        for (const struct job_rank *rank = job->ranks.items; rank < job->ranks.items + suspects;
             rank++) {
            if (!figure_known(rank->source->info.device) ||
                !is_first_on_device(&written, rank->source))
                continue;
            add_start(out, "scopetop_rank_suspect", rank->source);
            buffer_format(out, ",kind=\"%s\"} 1\n", job_kind_key(job->kind));
        }
    }
    ARRAY_FREE(&written);
    job_list_free(&jobs);
}

/* One server sees one host's ranks. With the job's name, Prometheus can compare those of all. */
static void add_usual_times(struct buffer *out, const struct session *session)
{
    source_list written = {0};
    buffer_add_text(out, "# HELP scopetop_rank_usual_run_seconds The median of a rank's recent "
                         "runs of its current program.\n"
                         "# TYPE scopetop_rank_usual_run_seconds gauge\n");
    ARRAY_EACH (each, &session->sources) {
        const struct source *const source = *each;
        const struct timed_run *const latest = run_series_latest(&source->series);
        const int64_t usual = latest ? run_series_usual(&source->series, &latest->timing) : UNKNOWN;
        if (!is_watched(source) || !source->info.job_id || !figure_known(usual) ||
            !is_first_on_device(&written, source))
            continue;
        add_start(out, "scopetop_rank_usual_run_seconds", source);
        buffer_add_text(out, ",job_id=");
        field_add_json_text(out, source->info.job_id);
        if (latest->timing.has_program)
            buffer_format(out, ",program=\"%s\"", program_label(latest->timing.program).text);
        buffer_format(out, "} %" PRId64 ".%06" PRId64 "\n", usual / SECOND,
                      usual % SECOND / MICROSECOND);
    }
    ARRAY_FREE(&written);
}

void job_metrics_write(struct buffer *out, const struct session *session)
{
    add_suspects(out, session);
    add_usual_times(out, session);
}
