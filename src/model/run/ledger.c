#include "model/run/ledger.h"

#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

/* What a collector's reconcile lines add up to. One may count several kinds of record. */
struct reconciled {
    struct counters counters;
    int64_t dropped_alone; /* from lines that give no total */
    int64_t lost;
};

static void add_to(int64_t *sum, int64_t term)
{
    if (figure_known(term))
        *sum = figure_sum(*sum, term);
}

static bool repeats_earlier(const struct snapshot *snapshot, const struct log_entry *entry,
                            size_t group)
{
    struct log_cursor at = {0};
    for (const struct log_entry *other; (other = snapshot_next_entry(snapshot, &at));)
        if (at.group < group && strcmp(other->text, entry->text) == 0)
            return true;
    return false;
}

static struct reconciled read_logs(const struct snapshot *snapshot, enum collector collector)
{
    struct reconciled log = {counters_new(collector), UNKNOWN, UNKNOWN};
    struct log_cursor at = {0};
    for (const struct log_entry *entry; (entry = snapshot_next_entry(snapshot, &at));) {
        const int64_t *const fields = entry->fields;
        if (entry->kind != LOG_RECONCILE || fields[FIELD_COLLECTOR] != collector ||
            repeats_earlier(snapshot, entry, at.group))
            continue;
        const bool has_total = figure_known(fields[FIELD_TOTAL]);
        add_to(&log.counters.total, fields[FIELD_TOTAL]);
        add_to(&log.counters.collected, fields[FIELD_COLLECTED]);
        add_to(has_total ? &log.counters.dropped : &log.dropped_alone, fields[FIELD_DROPPED]);
        add_to(&log.counters.buffered, fields[FIELD_UNFLUSHED]);
        add_to(&log.lost, fields[FIELD_LOST]);
        log.counters.partial |= fields[FIELD_UNFLUSHED] == 0; /* a buffer of unknown length */
    }
    log.counters.dropped = figure_max(log.counters.dropped, log.dropped_alone);
    return log;
}

static void balance(struct ledger *ledger, const struct snapshot *snapshot, int64_t logged_loss)
{
    const bool counted = figure_known(ledger->total) && figure_known(ledger->collected);
    const int64_t placed = figure_sum(ledger->collected, ledger->dropped);
    const int64_t missing = counted ? figure_max(ledger->total - placed, 0) : UNKNOWN;
    const int64_t damaged = ledger->damaged > 0 ? ledger->damaged : UNKNOWN;

    /* Records on their way when we stopped looking may well have arrived. */
    if (snapshot->ended && snapshot->run->end.ending == ENDING_SEEN) {
        ledger->pending = 0;
        ledger->lost = counted ? missing : figure_max(logged_loss, damaged);
    } else {
        ledger->lost = snapshot->latest ? figure_or(damaged, 0) : 0;
        ledger->pending = counted ? figure_max(missing - ledger->lost, 0) : UNKNOWN;
    }
}

/* The runtime did collect the records that fell into a known gap of the capture. */
static void count_unrecorded(struct ledger *ledger, const struct snapshot *snapshot,
                             const struct counters *seen)
{
    const int64_t recorded = ledger->collected;
    ledger->damaged = figure_or(seen->damaged, 0);
    if (snapshot->totals.gaps > 0)
        ledger->collected = figure_sum(recorded, snapshot->run->skipped);
    if (snapshot->ended)
        ledger->collected = figure_max(ledger->collected, seen->collected);
    ledger->unrecorded = ledger->collected - recorded;
}

struct ledger ledger_of(const struct snapshot *snapshot, enum collector collector)
{
    const struct reconciled log = read_logs(snapshot, collector);
    const bool has_records = collector == COLLECTOR_SCOPE_STATS && !snapshot->run->log_only;
    const struct counters seen = collector == COLLECTOR_SCOPE_STATS ? snapshot->observed.scope_stats
                                 : collector == COLLECTOR_DEP_GEN   ? snapshot->observed.dep_gen
                                                                    : counters_new(collector);
    struct ledger ledger = {
        .collector = collector,
        .total = figure_max(seen.total, log.counters.total),
        .dropped = figure_max(seen.dropped, log.counters.dropped),
        .stored = figure_or(log.counters.collected, seen.collected),
        .buffered = figure_or(log.counters.buffered, seen.buffered),
        .queued = seen.queued,
        .damaged = has_records ? figure_sum(seen.damaged, snapshot->run->skipped) : UNKNOWN,
        .partial = seen.partial || (log.counters.partial && !figure_known(log.counters.total)),
        .blocking = seen.blocking && !snapshot->ended,
    };
    ledger.collected = has_records ? snapshot->totals.records : ledger.stored;
    if (has_records && snapshot->run->info.spans_gap)
        count_unrecorded(&ledger, snapshot, &seen);
    /* Counters are recorded less often than records, so they can be behind. */
    if (has_records && figure_known(ledger.total) &&
        (!snapshot->ended || snapshot->run->end.ending != ENDING_SEEN))
        ledger.total = figure_max(ledger.total, figure_sum(ledger.collected, ledger.dropped));
    /*
     * A live feed can read records out of a buffer that the runtime then drops or never collects.
     */
    if (has_records && snapshot->ended && snapshot->run->end.ending == ENDING_SEEN &&
        figure_known(seen.collected) && (seen.queued > 0 || seen.dropped > 0))
        ledger.collected = figure_min(ledger.collected, seen.collected);
    ledger.present = has_records || ledger.partial || figure_known(ledger.total) ||
                     figure_known(ledger.stored) || figure_known(ledger.dropped) ||
                     figure_known(ledger.buffered);
    balance(&ledger, snapshot, figure_max(log.lost, log.counters.buffered));
    return ledger;
}

bool ledger_has_loss(const struct ledger *ledger)
{
    return ledger->dropped > 0 || ledger->lost > 0 || ledger->partial;
}

static int64_t add_place(struct buffer *places, int64_t count, const char *place)
{
    if (count <= 0)
        return 0;
    buffer_format(places, "%s%s %s", places->length ? ", " : "", format_exact(count).text, place);
    return count;
}

char *ledger_describe_loss(const struct ledger *ledger)
{
    const char *const name = collector_name(ledger->collector);
    const int64_t missing = figure_sum(ledger->dropped, ledger->lost);
    if (missing == 0)
        return memory_format("%s is missing an unknown number of records", name);

    struct buffer places = {0};
    int64_t lost = figure_or(ledger->lost, 0);
    add_place(&places, ledger->dropped, "dropped on the device");
    lost -= add_place(&places, figure_min(lost, ledger->damaged), "cut or damaged in the file");
    lost -= add_place(&places, figure_min(lost, ledger->buffered), "never flushed");
    add_place(&places, lost,
              figure_known(ledger->stored) ? "handed over and never collected"
              : ledger->partial            ? "missing from the file"
                                           : "counted on the device and not in the file");

    char *const text =
        figure_known(ledger->total)
            ? memory_format("%s lost %s of %s records: %s", name, format_exact(missing).text,
                            format_exact(ledger->total).text, buffer_text(&places))
            : memory_format("%s lost %s record%s: %s", name, format_exact(missing).text,
                            text_plural(missing), buffer_text(&places));
    buffer_free(&places);
    return text;
}
