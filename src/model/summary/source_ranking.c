#include "model/summary/source_ranking.h"

#include <string.h>

#include "base/format.h"

/* Ranks of one job differ by a few points from timing alone. */
static const double NOTABLE_POINTS = 25;

/* A session may hold thousands of good runs, and the screen ranks them for every frame. */
static struct run_summary quick_summary(const struct run *run)
{
    if (run->ended && !run->failed && run->log_groups.count == 0)
        return (struct run_summary){
            .run = run, .kind = run->end_kind, .peak.percent = run->end_percent};
    return run_summary_of(run, UNKNOWN);
}

static const struct run *worst_run(const struct source *source)
{
    struct run_summary worst = {0};
    ARRAY_EACH (run, &source->runs) {
        if (verdict_kind_severity(worst.kind) == SEVERITY_FAILURE &&
            run_compare_failure_times(worst.run, *run) < 0)
            continue;
        const struct run_summary summary = quick_summary(*run);
        if (!worst.run || run_summary_compare(&summary, &worst) < 0)
            worst = summary;
    }
    return worst.run;
}

int64_t source_count_bad_runs(const struct source *source)
{
    int64_t count = 0;
    ARRAY_EACH (run, &source->runs)
        count += (*run)->failed || verdict_kind_is_bad(quick_summary(*run).kind);
    return count;
}

/* An earlier failure stays in view while later runs go well, but not while one of them is stuck. */
static struct run_summary current_run(const struct source *source, const struct run_summary *worst)
{
    if (source->info.kind != SOURCE_PROCESS || source->gone)
        return *worst;
    const struct run_summary latest = run_summary_of(source_latest_run(source), UNKNOWN);
    const bool stuck_now = !latest.run->ended && verdict_kind_is_bad(latest.kind);
    return stuck_now || !verdict_kind_is_bad(worst->kind) ? latest : *worst;
}

static struct source_summary summary_of(const struct source *source, int64_t time, size_t arrival)
{
    const struct run_summary none = {
        .kind = VERDICT_NO_RECORDS, .peak = NO_POOL_PEAK, .records = UNKNOWN};
    struct source_summary summary = {source, none, none, .arrival = arrival};
    if (source->runs.count > 0) {
        const bool past = figure_known(time);
        summary.worst =
            run_summary_of(past ? source_run_at(source, time) : worst_run(source), time);
        summary.current = past ? summary.worst : current_run(source, &summary.worst);
        summary.severity = verdict_kind_severity(summary.current.kind);
        summary.bad_runs = source_count_bad_runs(source);
    }
    /* One that can't be read matters more than one that is fine, but not if it has gone. */
    if (source->info.visibility == VISIBILITY_NONE && !source->gone &&
        summary.severity == SEVERITY_FINE)
        summary.severity = SEVERITY_UNCLEAR;
    return summary;
}

static size_t shared_folder(const struct source_ranking *ranking)
{
    const char *const first = ranking->sources.count ? ranking->sources.items[0].source->label : "";
    size_t length = *first ? strlen(first) - 1 : 0;
    ARRAY_EACH (summary, &ranking->sources)
        while (length > 0 &&
               (first[length - 1] != '/' || strncmp(first, summary->source->label, length) != 0))
            length--;
    return length;
}

struct source_ranking source_ranking_of(const struct session *session, int64_t time)
{
    struct source_ranking ranking = {0};
    ARRAY_RESERVE(&ranking.sources, 1); /* qsort() takes no null pointer */
    for (size_t i = 0; i < session->sources.count; i++)
        if (source_is_shown(session->sources.items[i]))
            ARRAY_PUSH(&ranking.sources, summary_of(session->sources.items[i], time, i));
    ranking.shared_folder = shared_folder(&ranking);
    return ranking;
}

void source_ranking_free(struct source_ranking *ranking)
{
    ARRAY_FREE(&ranking->sources);
}

const struct run_summary *source_ranking_worst(const struct source_ranking *ranking)
{
    const struct run_summary *worst = NULL;
    ARRAY_EACH (summary, &ranking->sources)
        if (summary->worst.run && (!worst || run_summary_compare(&summary->worst, worst) < 0))
            worst = &summary->worst;
    return worst;
}

static int compare_names(const void *left, const void *right)
{
    const struct source_summary *const a = left;
    const struct source_summary *const b = right;
    const int order = strverscmp(a->source->label, b->source->label);
    return order != 0 ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

/* Coarse, so that rows don't change order with every percent. */
static int urgency_of(const struct source_summary *summary)
{
    const struct run *const run = summary->current.run;
    const double percent = summary->current.peak.percent;
    if (summary->severity >= SEVERITY_LOSS)
        return 10 + (int)summary->severity;
    if (summary->source->gone && summary->source->info.kind == SOURCE_PROCESS)
        return run != NULL;
    if (!run)
        return 2 + (int)summary->severity;
    return 4 + (int)summary->severity + (percent >= run->settings->warn) +
           (percent >= run->settings->crit);
}

static int compare_urgency(const void *left, const void *right)
{
    const struct source_summary *const a = left;
    const struct source_summary *const b = right;
    const int order = urgency_of(b) - urgency_of(a);
    if (order == 0 && a->severity >= SEVERITY_LOSS)
        return run_summary_compare(&a->current, &b->current);
    return order != 0 ? order : compare_names(a, b);
}

void source_ranking_sort_worst_first(struct source_ranking *ranking)
{
    qsort(ranking->sources.items, ranking->sources.count, sizeof(struct source_summary),
          compare_urgency);
}

void source_ranking_sort_by_name(struct source_ranking *ranking)
{
    qsort(ranking->sources.items, ranking->sources.count, sizeof(struct source_summary),
          compare_names);
}

static bool are_alike(const struct run_summary *a, const struct run_summary *b)
{
    const double gap = a->peak.percent - b->peak.percent;
    return a->run && b->run && a->signature == b->signature && gap < NOTABLE_POINTS &&
           -gap < NOTABLE_POINTS &&
           memcmp(a->run->capacities.of, b->run->capacities.of, sizeof a->run->capacities.of) == 0;
}

/* The usual state is the one that half or more share. If two halves differ, it is the healthier. */
void source_ranking_mark_outliers(struct source_ranking *ranking)
{
    const struct run_summary *usual = NULL;
    size_t most = 0;
    ARRAY_EACH (summary, &ranking->sources) {
        const struct run_summary *const worst = &summary->worst;
        if (!worst->run || worst->run->log_only)
            continue;
        size_t alike = 0;
        ARRAY_EACH (other, &ranking->sources)
            alike += are_alike(worst, &other->worst);
        const bool healthier =
            usual && verdict_kind_severity(worst->kind) < verdict_kind_severity(usual->kind);
        if (alike > most || (alike == most && healthier)) {
            usual = worst;
            most = alike;
        }
    }
    ARRAY_EACH (summary, &ranking->sources)
        summary->differs =
            usual && most * 2 >= ranking->sources.count && !are_alike(&summary->worst, usual);
}

static int compare_runs(const void *left, const void *right)
{
    return run_compare_failure_times(*(const struct run *const *)left,
                                     *(const struct run *const *)right);
}

static const struct run *find_first_error(const struct report_order *order)
{
    const struct run *first = NULL;
    size_t dated = 0;
    ARRAY_EACH (run, &order->runs)
        if ((*run)->failed && figure_known(run_logged_field(*run, FIELD_LOGGED_AT)) &&
            (dated++ == 0 || run_compare_failure_times(*run, first) < 0))
            first = *run;
    return dated > 1 ? first : NULL;
}

static void add_runs(struct report_order *order, const struct session *session, bool log_only)
{
    ARRAY_EACH (source, &session->sources)
        ARRAY_EACH (run, &(*source)->runs)
            if ((*run)->log_only == log_only)
                ARRAY_PUSH(&order->runs, *run);
}

struct report_order report_order_of(const struct session *session)
{
    struct report_order order = {0};
    add_runs(&order, session, false);
    const size_t recorded = order.runs.count;
    add_runs(&order, session, true);
    if (order.runs.count > recorded)
        qsort(order.runs.items + recorded, order.runs.count - recorded,
              ARRAY_ITEM_SIZE(&order.runs), compare_runs);
    order.first_error = find_first_error(&order);
    return order;
}

void report_order_free(struct report_order *order)
{
    ARRAY_FREE(&order->runs);
}

char *session_describe_dropped(const struct session *session)
{
    struct buffer text = {0};
    if (session->sources_dropped > 0)
        buffer_format(&text,
                      "%s exited %s left out at the limit of 1,024 sources. The runs left out "
                      "still count for the exit status; the fullest reached %s.",
                      format_exact(session->sources_dropped).text,
                      session->sources_dropped == 1 ? "process was" : "processes were",
                      format_percent(session->evicted.fullest).text);
    if (session->failures_dropped > 0)
        buffer_format(&text,
                      "%s%s more failures were left out at the limit of 2,048 for one log. The "
                      "most repeated went first.",
                      text.length ? " " : "", format_exact(session->failures_dropped).text);
    return text.length ? buffer_release(&text) : NULL;
}
