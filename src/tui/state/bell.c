#include "tui/state/bell.h"

#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "tui/state/runs.h"

static struct bell_source *state_of(struct bell *bell, uint64_t source)
{
    ARRAY_EACH (state, &bell->sources) {
        if (state->source == source)
            return state;
    }
    if (bell->sources.count > (size_t)2 * SOURCE_LIMIT)
        ARRAY_REMOVE(&bell->sources, 0, 1);
    ARRAY_PUSH(&bell->sources, (struct bell_source){.source = source});
    return &ARRAY_LAST(&bell->sources);
}

static enum alert_level worst_alert(const struct snapshot *snapshot, struct pool pool)
{
    const struct pool_totals *const state = totals_pool(&snapshot->totals, pool);
    enum alert_level worst = snapshot_gauge(snapshot, pool).alert;
    for (enum alert_level level = worst; level <= ALERT_CRITICAL; level++) {
        if (state->past_alerts[level].count > 0 || state->alert_worst == level)
            worst = level;
    }
    return worst;
}

bool bell_check(struct bell *bell, const struct snapshot *snapshot, enum verdict_kind kind)
{
    struct bell_source *const state = state_of(bell, snapshot->run->source->key);
    const enum severity severity = verdict_kind_severity(kind);
    const enum severity before =
        state->run == snapshot->run->number ? state->severity : SEVERITY_FINE;
    bool ring = verdict_kind_is_bad(kind) && severity > before;
    state->run = snapshot->run->number;
    state->severity = before == SEVERITY_FAILURE ? before : severity; /* a stall can come again */

    const int pools = pool_count(snapshot_ring_count(snapshot));
    for (int index = 0; index < pools; index++) {
        const enum alert_level level = worst_alert(snapshot, pool_at(index));
        ring |= level > state->levels[index];
        if (level > state->levels[index] || kind == VERDICT_FINISHED)
            state->levels[index] = (uint8_t)level;
    }
    return ring;
}

bool bell_check_session(struct bell *bell, const struct session *session)
{
    struct snapshot snapshot;
    bool ring = false;
    ARRAY_EACH (source, &session->sources) {
        const struct run *run =
            (*source)->runs.count ? runs_find(*source, state_of(bell, (*source)->key)->run) : NULL;
        for (; run; run = runs_beside(run, 1)) {
            snapshot_latest(&snapshot, run);
            ring |= bell_check(bell, &snapshot, verdict_kind_of(run));
        }
    }
    return ring;
}

void bell_free(struct bell *bell)
{
    ARRAY_FREE(&bell->sources);
}
