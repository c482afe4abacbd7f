#include "model/diagnosis/alerts.h"

#include "base/buffer.h"
#include "model/diagnosis/blamed_gauge.h"

const char *alert_level_key(enum alert_level level)
{
    static const char *const KEYS[] = {"none", "warning", "critical"};
    return KEYS[level];
}

static bool verdict_names_ring(const struct verdict *verdict, struct pool pool)
{
    if (verdict_kind_severity(verdict->kind) < SEVERITY_STALL)
        return false;
    return pool.ring == NO_RING ? verdict->pool.resource == RESOURCE_TENSORMAP
                                : verdict->pool.ring == pool.ring;
}

static void judge_draining(struct alert *alert, const struct snapshot *snapshot,
                           const struct verdict *verdict)
{
    const int64_t tail_moved = totals_pool(&snapshot->totals, alert->pool)->tail_moved;
    const bool named = verdict_names_ring(verdict, alert->pool);

    /*
     * A ring that drained while its alert was on, and then stopped draining, raises the alert
     * again.
     */
    if (named && alert->active && verdict->pool.resource == alert->pool.resource)
        alert->record = figure_max(alert->record, tail_moved);

    if (tail_moved > alert->record || verdict->kind == VERDICT_FINISHED)
        alert->draining = DRAINING_YES;
    else
        alert->draining = named ? DRAINING_NO : DRAINING_UNKNOWN;
}

/* The level that a direct reading or the verdict gives a pool, where the records raised nothing. */
static enum alert_level level_beyond_records(const struct gauge *gauge,
                                             const struct snapshot *snapshot,
                                             const struct verdict *verdict)
{
    if (gauge->pool.resource == RESOURCE_DEP_POOL && pool_equal(gauge->pool, verdict->pool) &&
        gauge->percent >= snapshot->run->settings->crit)
        return ALERT_CRITICAL;
    return gauge->direct ? gauge->alert : ALERT_NONE;
}

static bool make_alert(struct alert *alert, const struct gauge *gauge, enum alert_level level,
                       const struct snapshot *snapshot, const struct verdict *verdict)
{
    const struct pool_totals *const state = totals_pool(&snapshot->totals, gauge->pool);
    const enum alert_level beyond = level_beyond_records(gauge, snapshot, verdict);
    const bool from_records = state->alert_worst == level && beyond <= level;
    const bool from_beyond = beyond == level && state->alert_worst < level;

    struct raises raises = state->past_alerts[level];
    if (from_records && level == ALERT_WARNING)
        raises_add(&raises, state->alert_raised);
    if (from_beyond)
        raises_add(&raises, (struct mark){gauge->level, snapshot->totals.records - 1, 0});
    if (raises.count == 0)
        return false;

    *alert = (struct alert){.run = snapshot->run,
                            .pool = gauge->pool,
                            .level = level,
                            .record = raises.latest.record,
                            .first_record = raises.first_record,
                            .count = raises.count,
                            .active = from_beyond || (from_records && gauge->alert != ALERT_NONE)};
    const int64_t raised_at = figure_min(raises.latest.value, gauge->usable);
    alert->percent = alert->active ? verdict_gauge(snapshot, verdict, gauge->pool).percent
                                   : figure_percent(raised_at, gauge->usable);
    judge_draining(alert, snapshot, verdict);
    return true;
}

static int compare_alerts(const void *left, const void *right)
{
    const struct alert *const a = left;
    const struct alert *const b = right;
    if ((a->draining == DRAINING_NO) != (b->draining == DRAINING_NO))
        return a->draining == DRAINING_NO ? -1 : 1;
    if (a->active != b->active)
        return a->active ? -1 : 1;
    if (a->record != b->record)
        return a->record > b->record ? -1 : 1;
    return pool_index(a->pool) - pool_index(b->pool);
}

size_t alerts_of(const struct snapshot *snapshot, const struct verdict *verdict,
                 struct alert alerts[ALERT_LIMIT])
{
    struct gauge gauges[POOL_LIMIT];
    const size_t gauge_count = snapshot_gauges(snapshot, gauges);
    size_t count = 0;
    for (size_t i = 0; i < gauge_count; i++) {
        count += make_alert(&alerts[count], &gauges[i], ALERT_CRITICAL, snapshot, verdict);
        count += make_alert(&alerts[count], &gauges[i], ALERT_WARNING, snapshot, verdict);
    }
    qsort(alerts, count, sizeof *alerts, compare_alerts);
    return count;
}

char *alert_describe(const struct alert *alert)
{
    static const char *const STATES[] = {
        [DRAINING_UNKNOWN] = "not seen to drain",
        [DRAINING_YES] = "draining",
        [DRAINING_NO] = "not draining",
    };
    struct buffer text = {0};
    buffer_format(&text, "%s %s", pool_label(alert->pool).text,
                  format_percent(alert->percent).text);
    const bool since = alert->draining != DRAINING_YES;
    if (since)
        buffer_format(&text, ", %s", STATES[alert->draining]);
    if (figure_known(alert->record))
        buffer_format(&text, " %s record %s", since || alert->active ? "since" : "at",
                      run_record_label(alert->run, alert->record).text);
    if (!since)
        buffer_format(&text, ", %s", alert->active ? STATES[DRAINING_YES] : "drained");
    if (alert->count > 1)
        buffer_format(&text, " (%s times)", format_exact(alert->count).text);
    return buffer_release(&text);
}
