#include "model/diagnosis/evidence.h"

#include <inttypes.h>

#include "base/text.h"
#include "model/event/error_code.h"
#include "model/run/incident.h"

static bool is_listed(const sentences *list, const char *text)
{
    ARRAY_EACH (sentence, list)
        if (text_ends_with(*sentence, text))
            return true;
    return false;
}

static bool is_worth_quoting(const struct fact *fact, const struct findings *findings)
{
    switch (fact->kind) {
    case FACT_RECONCILE:
    case FACT_IGNORED_SETTING:
        return false; /* the ledger and the advice speak for these */
    case FACT_RUN_FAILED:
        return !findings->facts[FACT_STATUS] && fact == findings->facts[FACT_RUN_FAILED];
    case FACT_HEAP_STATE:
        return findings->pool.resource == RESOURCE_HEAP;
    default:
        return true;
    }
}

static void quote_logs(sentences *evidence, const struct findings *findings)
{
    struct fact_cursor at = {0};
    for (const struct fact *fact; (fact = snapshot_next_fact(findings->snapshot, &at));) {
        if (!is_worth_quoting(fact, findings) || is_listed(evidence, fact->text))
            continue;
        if (figure_known(fact->fields[FIELD_LINE]))
            sentences_add(evidence, "log line %" PRId64 ": %s", fact->fields[FIELD_LINE],
                          fact->text);
        else
            sentences_add(evidence, "log: %s", fact->text);
    }
}

static void add_placement_doubt(sentences *evidence, const struct run *run)
{
    if (!run->log_only || run->incidents.count == 0)
        return;
    const struct incident *const incident = run->incidents.items[0];
    if (incident->contested)
        sentences_add(evidence, "can't tell which run this failure belongs to: another failure in "
                                "the log fits the same records");
    else if (incident->fits > 1)
        sentences_add(evidence, "can't tell which run this failure belongs to: it fits %zu runs",
                      incident->fits);
    else if (incident->fits == 1)
        sentences_add(evidence, "the log has this failure more than once, and the records are of "
                                "one of those runs");
    else if (incident->had_candidates)
        sentences_add(evidence, "can't tell which run this failure belongs to: it fits none that "
                                "was read. A failed run may leave an earlier run's file in place");
}

static void add_result(sentences *evidence, const struct findings *findings)
{
    const struct snapshot *const snapshot = findings->snapshot;
    const struct run_end end = snapshot->run->end;
    const struct reading *const reading = &snapshot->observed.reading;
    if (reading->code > 0 || reading->scheduler_code > 0)
        sentences_add(evidence,
                      "read from the process: orchestrator error %" PRId64
                      ", scheduler error %" PRId64,
                      figure_or(reading->code, 0), figure_or(reading->scheduler_code, 0));
    if (snapshot->ended && figure_known(end.code))
        sentences_add(evidence, "the run's result code is %s%" PRId64,
                      end.code > 0 && end.code < CODE_FIRST_OF_DRIVER ? "-" : "", end.code);
    if (snapshot->ended && end.ending == ENDING_DIED)
        sentences_add(evidence, "the process went away during the run");
    if (snapshot->ended && snapshot->observed.scope_stats.fatal)
        sentences_add(evidence, "the runtime set its fatal flag");

    const struct timeline *const timeline = &snapshot->run->timeline;
    const struct stall *const last = timeline->stalls.count ? &ARRAY_LAST(&timeline->stalls) : NULL;
    if (snapshot->ended && last && last->records == snapshot->tally.records)
        sentences_add(evidence, "nothing moved for %s before the end",
                      format_duration(last->ended - last->began).text);
}

static void add_pool(sentences *evidence, const struct findings *findings, struct pool pool)
{
    const struct snapshot *const snapshot = findings->snapshot;
    if (pool.resource == RESOURCE_NONE ||
        (pool.ring == NO_RING && pool.resource != RESOURCE_TENSORMAP))
        return;
    const struct gauge gauge = snapshot_gauge(snapshot, pool);
    const struct label level = resource_format(pool.resource, gauge.level);
    const struct label capacity = resource_format(pool.resource, gauge.capacity);
    if (gauge.direct)
        sentences_add(evidence, "read from the process: %s at %s of %s", pool_label(pool).text,
                      level.text, capacity.text);
    else if (figure_known(gauge.level))
        sentences_add(evidence, "%s at %s of %s in record %s%s", pool_label(pool).text, level.text,
                      capacity.text, format_exact(snapshot->tally.records - 1 - gauge.age).text,
                      gauge.age > 0 ? ", its last sample: it has grown unseen since" : "");
    if (!findings->tail_still || findings->oldest.scope == SCOPE_STATE_OPEN)
        return;

    const struct pool window = {RESOURCE_TASK_WINDOW, pool.ring};
    const int64_t moved = tally_pool(&snapshot->tally, window)->tail_moved;
    if (figure_known(moved))
        sentences_add(evidence, "ring %d has reclaimed no task since record %s", pool.ring,
                      format_exact(moved).text);
    else
        sentences_add(evidence, "ring %d has reclaimed no task since the run began", pool.ring);
}

static void add_holder(sentences *evidence, const struct verdict *verdict,
                       const struct snapshot *snapshot)
{
    const struct holder holder = verdict->holder;
    const char *const site = run_site_label(snapshot->run, holder.site);
    const char *const state =
        tally_is_open(&snapshot->tally, holder.record) ? "still open" : "closed";
    if (figure_known(holder.record) && figure_known(verdict->task))
        sentences_add(evidence,
                      "task %" PRId64 " of ring %d was submitted by %s (depth %d), the scope that "
                      "began at record %s and is %s",
                      verdict->task, verdict->pool.ring, site, holder.depth,
                      format_exact(holder.record).text, state);
    else if (figure_known(verdict->task) && snapshot->tally.records > 0)
        sentences_add(evidence, "the records can't show which scope submitted task %" PRId64,
                      verdict->task);
}

static void add_scopes(sentences *evidence, const struct snapshot *snapshot)
{
    const struct tally *const tally = &snapshot->tally;
    const struct scope *const innermost = tally_innermost(tally, NO_RING);
    if (innermost)
        sentences_add(evidence,
                      "%d scope%s open at the last record; the innermost is %s, on ring %d",
                      tally->open_count, tally->open_count == 1 ? " is" : "s are",
                      run_site_label(snapshot->run, innermost->site), innermost->ring);
    if (innermost && snapshot->end_unsure)
        sentences_add(evidence,
                      "later records may be missing, so it may have gone further than that");
    if (tally->root_closed)
        sentences_add(evidence, "the root scope closed at record %s",
                      format_exact(tally->records - 1).text);
}

static void add_ledgers(sentences *evidence, const struct findings *findings)
{
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++) {
        const struct ledger *const ledger = &findings->ledgers[collector];
        if (ledger_has_loss(ledger))
            ARRAY_PUSH(evidence, ledger_describe_loss(ledger));
        if (ledger->blocking)
            sentences_add(evidence,
                          "the %s collector is holding the device back: its host thread "
                          "is not draining buffers",
                          collector_name(collector));
    }
    const struct ledger *const records = &findings->ledgers[COLLECTOR_SCOPE_STATS];
    if (!findings->snapshot->ended || records->collected <= 0 || ledger_has_loss(records))
        return;
    if (records->total == records->collected)
        sentences_add(evidence, "all %s records are here", format_exact(records->total).text);
    else if (!figure_known(records->total))
        sentences_add(evidence, "the input gives no total, so missing records would not show");
}

void evidence_list(struct verdict *verdict, const struct findings *findings)
{
    sentences *const evidence = &verdict->evidence;
    quote_logs(evidence, findings);
    add_placement_doubt(evidence, findings->snapshot->run);
    add_result(evidence, findings);
    add_pool(evidence, findings, verdict->pool);
    add_holder(evidence, verdict, findings->snapshot);
    add_scopes(evidence, findings->snapshot);
    add_ledgers(evidence, findings);
}
