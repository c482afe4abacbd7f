#include "model/run/seek.h"

#include "model/run/ledger.h"

static void judge_gaps(struct snapshot *snapshot)
{
    const struct run *const run = snapshot->run;
    const struct ledger ledger = ledger_of(snapshot, COLLECTOR_SCOPE_STATS);
    const int64_t unplaced = figure_max(ledger.lost - figure_or(ledger.damaged, 0), 0);
    const bool whole_buffers =
        unplaced % BUFFER_RECORDS == 0 && snapshot->totals.records % BUFFER_RECORDS != 0;
    const bool all_seen = snapshot->ended && run->end.ending == ENDING_SEEN;

    snapshot->gaps_unplaced = ledger.partial || ledger.dropped > 0 || unplaced > 0;
    snapshot->end_unsure =
        ledger.partial || (snapshot->ended && run_ends_in_gap(run)) ||
        (snapshot->gaps_unplaced && !whole_buffers) ||
        (snapshot->ended && (run->end.ending == ENDING_NOT_SEEN || ledger.pending > 0)) ||
        (run->visibility != VISIBILITY_FULL && !all_seen);
}

void snapshot_latest(struct snapshot *snapshot, const struct run *run)
{
    snapshot->run = run;
    history_totals(run, run->records, &snapshot->totals);
    snapshot->observed = run->observed;
    snapshot->time = run->last_seen;
    snapshot->still_for = timeline_still_for(&run->timeline, run->last_seen);
    snapshot->latest = true;
    snapshot->ended = run->ended;
    judge_gaps(snapshot);
}

static void look_back(struct snapshot *snapshot, const struct run *run, int64_t count, int64_t time)
{
    const struct observation *const observed = timeline_observation_at(&run->timeline, time);
    snapshot->run = run;
    history_totals(run, figure_max(count, history_first_record(run)), &snapshot->totals);
    snapshot->observed = observed             ? *observed
                         : figure_known(time) ? observation_new()
                                              : run->observed;
    snapshot->time = time;
    snapshot->still_for = timeline_still_for(&run->timeline, time);
    snapshot->latest = snapshot->ended = false;
    if (snapshot->observed.reading_records > snapshot->totals.records)
        snapshot->observed.reading_records = UNKNOWN;
    judge_gaps(snapshot);
}

void snapshot_at_record(struct snapshot *snapshot, const struct run *run, int64_t count)
{
    count = figure_max(count, history_first_record(run));
    if (count >= run->records)
        snapshot_latest(snapshot, run);
    else
        look_back(snapshot, run, count,
                  count ? timeline_time_of(&run->timeline, count - 1) : run->first_seen);
}

void snapshot_at_time(struct snapshot *snapshot, const struct run *run, int64_t time)
{
    if (time >= run->last_seen)
        snapshot_latest(snapshot, run);
    else
        look_back(snapshot, run, timeline_records_at(&run->timeline, time), time);
}
