#include "output/metrics/exposition.h"

#include <inttypes.h>

#include "base/clock.h"
#include "config.h"
#include "output/export/fields.h"
#include "output/metrics/job_metrics.h"

/* One metric. `add` writes a device's samples, each after `start`: the name and labels. */
struct family {
    const char *name;
    const char *type;
    const char *help;
    void (*add)(struct buffer *out, const char *start, const struct device *device, int which);
    int which;
};

enum pool_figure {
    POOL_LEVEL,
    POOL_CAPACITY,
    POOL_PEAK,
    POOL_PEAK_RATIO
};

/* In thousandths, so that the locale can't change the decimal point. */
static void add_fraction(struct buffer *out, const char *before, int64_t thousandths)
{
    buffer_format(out, "%s %" PRId64 ".%03d\n", before, thousandths / 1000,
                  (int)(thousandths % 1000));
}

static void add_pools(struct buffer *out, const char *start, const struct device *device, int which)
{
    for (int i = 0; i < POOL_LIMIT; i++) {
        const struct device_pool *const pool = &device->pools[i];
        const int64_t figures[] = {
            [POOL_LEVEL] = pool->level,
            [POOL_CAPACITY] = pool->capacity,
            [POOL_PEAK] = pool->peak.level,
            [POOL_PEAK_RATIO] =
                pool->peak.percent < 0 ? UNKNOWN : (int64_t)(pool->peak.percent * 10),
        };
        if (!figure_known(figures[which]))
            continue;
        buffer_format(out, "%s,resource=\"%s\"", start, resource_key(pool_at(i).resource));
        if (pool_at(i).ring != NO_RING)
            buffer_format(out, ",ring=\"%d\"", pool_at(i).ring);
        if (which == POOL_PEAK_RATIO)
            add_fraction(out, "}", figures[which]);
        else
            buffer_format(out, "} %" PRId64 "\n", figures[which]);
    }
}

static void add_verdicts(struct buffer *out, const char *start, const struct device *device,
                         int which)
{
    (void)which;
    for (enum verdict_kind kind = 0; kind < VERDICT_KIND_COUNT; kind++) {
        const bool passing = kind == VERDICT_RUNNING || kind == VERDICT_NO_PROGRESS;
        if (!passing || device->runs[kind] > 0)
            buffer_format(out, "%s,verdict=\"%s\"} %" PRId64 "\n", start, verdict_kind_key(kind),
                          device->runs[kind]);
    }
}

static void add_records(struct buffer *out, const char *start, const struct device *device,
                        int fate)
{
    for (int collector = 0; collector < LIVE_COLLECTORS; collector++)
        buffer_format(out, "%s,collector=\"%s\"} %" PRId64 "\n", start,
                      collector_name((enum collector)collector), device->records[collector][fate]);
}

enum device_figure {
    DEVICE_RUNNING,
    DEVICE_RUNS_MISSED,
    DEVICE_STILL_FOR
};

static void add_figure(struct buffer *out, const char *start, const struct device *device,
                       int which)
{
    if (which != DEVICE_STILL_FOR) {
        buffer_format(out, "%s} %" PRId64 "\n", start,
                      which == DEVICE_RUNNING ? device->running : device->runs_missed);
    } else if (figure_known(device->still_for)) {
        buffer_add_text(out, start);
        add_fraction(out, "}", device->still_for / MILLISECOND);
    }
}

static void add_times(struct buffer *out, const char *start, const struct device *device, int which)
{
    run_times_write(out, start, &device->times, (enum run_times_metric)which);
}

static const struct family FAMILIES[] = {
    {"scopetop_ring_level", "gauge", "In use now: bytes of a heap, entries of the others.",
     add_pools, POOL_LEVEL},
    {"scopetop_ring_capacity", "gauge", "The size, in the unit of the level.", add_pools,
     POOL_CAPACITY},
    {"scopetop_ring_peak", "gauge", "The highest level within the peak window.", add_pools,
     POOL_PEAK},
    {"scopetop_ring_peak_ratio", "gauge",
     "The highest share of the usable capacity within the peak window; 1 is full.", add_pools,
     POOL_PEAK_RATIO},
    {"scopetop_runs_active", "gauge", "Runs in progress.", add_figure, DEVICE_RUNNING},
    {"scopetop_no_progress_seconds", "gauge", "For how long a run in progress has not moved.",
     add_figure, DEVICE_STILL_FOR},
    {"scopetop_runs_total", "counter", "Runs that have ended, by verdict.", add_verdicts, 0},
    {"scopetop_run_duration_seconds", "histogram", "How long runs took.", add_times,
     TIMES_DURATION},
    {"scopetop_runs_slow_total", "counter",
     "Runs that took far longer than is usual for their program.", add_times, TIMES_SLOW},
    {"scopetop_run_age_seconds", "gauge", "The age of the oldest run in progress; 0 between runs.",
     add_times, TIMES_AGE},
    {"scopetop_run_usual_seconds", "gauge", "The median of the recent runs of the current program.",
     add_times, TIMES_USUAL},
    {"scopetop_run_overdue", "gauge",
     "1 if a run is far past its usual time, and shows no progress.", add_times, TIMES_OVERDUE},
    {"scopetop_slowdown_ratio", "gauge",
     "How many times as long runs take as before a lasting slowdown; else 1.", add_times,
     TIMES_SLOWDOWN},
    {"scopetop_runs_missed_total", "counter", "Runs that came and went between two looks.",
     add_figure, DEVICE_RUNS_MISSED},
    {"scopetop_records_collected_total", "counter", "Records that arrived.", add_records,
     FATE_COLLECTED},
    {"scopetop_records_dropped_total", "counter", "Records that the device counted as dropped.",
     add_records, FATE_DROPPED},
    {"scopetop_records_lost_total", "counter", "Records that went missing without being dropped.",
     add_records, FATE_LOST},
};

static void add_heading(struct buffer *out, const char *name, const char *type, const char *help)
{
    buffer_format(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

/* For safe text, a label's escapes are JSON's. */
static void add_host(struct buffer *out, const char *host, const char *after)
{
    if (!host)
        return;
    buffer_add_text(out, "host=");
    field_add_json_text(out, host);
    buffer_add_text(out, after);
}

static void add_family(struct buffer *out, const struct family *family,
                       const struct metrics *metrics)
{
    struct buffer start = {0};
    add_heading(out, family->name, family->type, family->help);
    ARRAY_EACH (device, &metrics->devices) {
        buffer_clear(&start);
        buffer_format(&start, "%s{", family->name);
        add_host(&start, (*device)->host, ",");
        field_add_figure(&start, "device=\"", (*device)->id, "unknown");
        buffer_add_text(&start, "\"");
        family->add(out, buffer_text(&start), *device, family->which);
    }
    buffer_free(&start);
}

static void add_processes(struct buffer *out, const struct session *session)
{
    static const char *const VISIBILITIES[] = {[VISIBILITY_FULL] = "full",
                                               [VISIBILITY_STORE_ONLY] = "store_only",
                                               [VISIBILITY_STATS_OFF] = "stats_off",
                                               [VISIBILITY_NONE] = "none",
                                               [VISIBILITY_FILES_ONLY] = "files_only"};
    int counts[COUNT_OF(VISIBILITIES)] = {0};
    ARRAY_EACH (source, &session->sources)
        if ((*source)->info.kind == SOURCE_PROCESS && !(*source)->gone)
            counts[(*source)->info.visibility]++;
    add_heading(out, "scopetop_runners", "gauge",
                "Runners being watched, by how much of each can be read.");
    for (size_t visibility = 0; visibility < COUNT_OF(VISIBILITIES); visibility++)
        buffer_format(out, "scopetop_runners{sight=\"%s\"} %d\n", VISIBILITIES[visibility],
                      counts[visibility]);
}

static void add_links(struct buffer *out, const struct session *session)
{
    add_heading(out, "scopetop_host_up", "gauge", "Whether the ssh link to a host is up.");
    ARRAY_EACH (source, &session->sources) {
        const struct source_info *const info = &(*source)->info;
        if (info->kind != SOURCE_HOST)
            continue;
        buffer_add_text(out, "scopetop_host_up{");
        add_host(out, info->host ? info->host : info->name, "");
        buffer_format(out, "} %d\n", !(*source)->gone && info->visibility != VISIBILITY_NONE);
    }
}

void exposition_write(struct buffer *out, const struct metrics *metrics)
{
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        add_family(out, &FAMILIES[i], metrics);
    job_metrics_write(out, metrics->tracker.session);
    add_processes(out, metrics->tracker.session);
    add_links(out, metrics->tracker.session);
    add_heading(out, "scopetop_peak_window_seconds", "gauge", "How far back the peaks reach.");
    buffer_add_text(out, "scopetop_peak_window_seconds");
    add_fraction(out, "", metrics->window / MILLISECOND);
    add_heading(out, "scopetop_build_info", "gauge", "Always 1.");
    buffer_add_text(out, "scopetop_build_info{version=\"" PACKAGE_VERSION "\"} 1\n");
}
