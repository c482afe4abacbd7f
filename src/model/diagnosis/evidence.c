#include "model/diagnosis/evidence.h"

#include <inttypes.h>

#include "model/diagnosis/log_evidence.h"
#include "model/event/error_code.h"

static void add_result(string_list *evidence, const struct verdict_inputs *inputs)
{
    const struct snapshot *const snapshot = inputs->snapshot;
    const struct run_end end = snapshot->run->end;
    const struct reading *const reading = &snapshot->observed.reading;
    if (reading->code > 0 || reading->scheduler_code > 0)
        string_list_add(evidence,
                        "read from the process: orchestrator error %" PRId64
                        ", scheduler error %" PRId64,
                        figure_or(reading->code, 0), figure_or(reading->scheduler_code, 0));
    if (snapshot->ended && end.code == 0 && snapshot->run->log_only)
        string_list_add(evidence, "its log has the device_wall span, which only a good run prints");
    else if (snapshot->ended && figure_known(end.code))
        string_list_add(evidence, "the run's result code is %s%" PRId64,
                        end.code > 0 && end.code < CODE_FIRST_OF_DRIVER ? "-" : "", end.code);
    /* A job often exits right after a failed run, and before our next look. */
    const struct run_timing *const timing = &run_timed(snapshot->run)->timing;
    const bool log_shows_end = timing->exact && figure_known(timing->duration);
    if (snapshot->ended && end.ending == ENDING_DIED && !log_shows_end)
        string_list_add(evidence, "the process went away during the run");
    if (snapshot->ended && snapshot->observed.scope_stats.fatal)
        string_list_add(evidence, "the runtime set its fatal flag");

    const struct timeline *const timeline = &snapshot->run->timeline;
    const struct stall *const last = timeline->stalls.count ? &ARRAY_LAST(&timeline->stalls) : NULL;
    if (snapshot->ended && last && last->records == snapshot->totals.records)
        string_list_add(evidence, "nothing moved for %s before the end",
                        format_duration(last->ended - last->began).text);
}

static void add_pool(string_list *evidence, const struct verdict_inputs *inputs, struct pool pool)
{
    const struct snapshot *const snapshot = inputs->snapshot;
    if (pool.resource == RESOURCE_NONE ||
        (pool.ring == NO_RING && pool.resource != RESOURCE_TENSORMAP))
        return;
    const struct gauge gauge = snapshot_gauge(snapshot, pool);
    const struct label level = resource_format(pool.resource, gauge.level);
    const struct label capacity = resource_format(pool.resource, gauge.capacity);
    if (gauge.direct)
        string_list_add(evidence, "read from the process: %s at %s of %s", pool_label(pool).text,
                        level.text, capacity.text);
    else if (figure_known(gauge.level))
        string_list_add(
            evidence, "%s at %s of %s in record %s%s", pool_label(pool).text, level.text,
            capacity.text,
            run_record_label(snapshot->run, snapshot->totals.records - 1 - gauge.age).text,
            gauge.age > 0 ? ", its last sample: it has grown unseen since" : "");
    if (!inputs->tail_still || inputs->oldest.scope == SCOPE_STATE_OPEN)
        return;

    const struct pool window = {RESOURCE_TASK_WINDOW, pool.ring};
    const int64_t moved = totals_pool(&snapshot->totals, window)->tail_moved;
    if (figure_known(moved))
        string_list_add(evidence, "ring %d has reclaimed no task since record %s", pool.ring,
                        run_record_label(snapshot->run, moved).text);
    else
        string_list_add(evidence, "ring %d has reclaimed no task since the run began", pool.ring);
}

static void add_holder(string_list *evidence, const struct verdict *verdict,
                       const struct snapshot *snapshot)
{
    const struct holder holder = verdict->holder;
    const char *const site = run_scope_label(snapshot->run, holder.site, holder.depth);
    const char *const state =
        totals_is_open(&snapshot->totals, holder.record) ? "still open" : "closed";
    if (figure_known(holder.record) && figure_known(verdict->task))
        string_list_add(evidence,
                        "task %" PRId64
                        " of ring %d was submitted by %s (depth %d), the scope that "
                        "began at record %s and is %s",
                        verdict->task, verdict->pool.ring, site, holder.depth,
                        run_record_label(snapshot->run, holder.record).text, state);
    else if (figure_known(verdict->task) && snapshot->totals.records > 0)
        string_list_add(evidence, "the records can't show which scope submitted task %" PRId64,
                        verdict->task);
}

static void add_scopes(string_list *evidence, const struct snapshot *snapshot)
{
    const struct run_totals *const totals = &snapshot->totals;
    const struct scope *const innermost = totals_innermost(totals, NO_RING);
    if (innermost)
        string_list_add(evidence,
                        "%d scope%s open at the last record; the innermost is %s, on ring %d",
                        totals->open_count, totals->open_count == 1 ? " is" : "s are",
                        run_site_label(snapshot->run, innermost->site), innermost->ring);
    if (innermost && snapshot->end_unsure)
        string_list_add(evidence,
                        "later records may be missing, so it may have gone further than that");
    if (totals->root_closed)
        string_list_add(evidence, "the root scope closed at record %s",
                        run_record_label(snapshot->run, totals->records - 1).text);
}

static void add_ledgers(string_list *evidence, const struct verdict_inputs *inputs)
{
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++) {
        const struct ledger *const ledger = &inputs->ledgers[collector];
        if (ledger_has_loss(ledger))
            ARRAY_PUSH(evidence, ledger_describe_loss(ledger));
        if (ledger->blocking)
            string_list_add(evidence,
                            "the %s collector is holding the device back: its host thread "
                            "is not draining buffers",
                            collector_name(collector));
    }
    const struct ledger *const records = &inputs->ledgers[COLLECTOR_SCOPE_STATS];
    if (!inputs->snapshot->ended || records->collected <= 0 || ledger_has_loss(records))
        return;
    if (records->unrecorded > 0)
        string_list_add(evidence,
                        "%s of its records fell in a gap of the capture, so a peak may be unseen",
                        format_exact(records->unrecorded).text);
    else if (records->total == records->collected)
        string_list_add(evidence, "all %s records are here", format_exact(records->total).text);
    else if (!figure_known(records->total))
        string_list_add(evidence, "the input gives no total, so missing records would not show");
}

void evidence_list(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    string_list *const evidence = &verdict->evidence;
    log_evidence_list(verdict, inputs);
    add_result(evidence, inputs);
    add_pool(evidence, inputs, verdict->pool);
    add_holder(evidence, verdict, inputs->snapshot);
    add_scopes(evidence, inputs->snapshot);
    add_ledgers(evidence, inputs);
}
