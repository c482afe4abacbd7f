/* History against brute force, on seeded random runs, and what a tight budget leaves of it. */

#include "base/clock.h"
#include "model/diagnosis/blame.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "support/play.h"
#include "support/testing.h"

enum {
    RECORDS = 40000,
    QUERIES = 300,
    SERIES = (1 + RUNTIME_RINGS * RING_RESOURCES) * METRIC_COUNT
};

/* Every series' value at every record, worked out from the player's own counters. */
struct truth {
    int64_t values[RECORDS + DEPTH_LIMIT][SERIES];
    int depths[RECORDS + DEPTH_LIMIT];
    struct span begins[DEPTH_LIMIT][RING_RESOURCES];
};

static struct series series_at(int index)
{
    return (struct series){pool_at(index / METRIC_COUNT), (enum metric)(index % METRIC_COUNT)};
}

static void note_truth(struct truth *truth, const struct play *play, int depth, bool ends)
{
    const int64_t record = play->made - 1;
    const int ring = depth < RUNTIME_RINGS ? depth : RUNTIME_RINGS - 1;
    int64_t *const now = truth->values[record];
    for (int i = 0; i < SERIES; i++)
        now[i] =
            record > 0 && i % METRIC_COUNT == METRIC_LEVEL ? truth->values[record - 1][i] : UNKNOWN;
    now[METRIC_LEVEL] = play->tensormap;
    now[METRIC_LIVE_AT_EXIT] = ends ? play->tensormap : UNKNOWN;
    truth->depths[record] = play->depth;

    for (enum resource resource = 0; resource < RING_RESOURCES; resource++) {
        int64_t *const values =
            now + (ptrdiff_t)pool_index((struct pool){resource, ring}) * METRIC_COUNT;
        const struct span span = play->spans[ring][resource];
        values[METRIC_LEVEL] = (int64_t)(span.head - span.tail);
        if (ends) {
            values[METRIC_LIVE_AT_EXIT] = values[METRIC_LEVEL];
            values[METRIC_HIGH_WATER] = (int64_t)(span.head - truth->begins[depth][resource].tail);
            values[METRIC_SCOPE_ALLOC] = (int64_t)(span.head - truth->begins[depth][resource].head);
        } else {
            truth->begins[depth][resource] = span;
        }
    }
}

static void move_at_random(struct play *play, uint64_t *seed)
{
    const int ring = play->depth < RUNTIME_RINGS ? play->depth - 1 : RUNTIME_RINGS - 1;
    for (enum resource resource = 0; resource < RING_RESOURCES; resource++) {
        const struct span span = play->spans[ring][resource];
        play_reclaim(play, resource, random_below(seed, (span.head - span.tail) / 8 + 1));
        play_allocate(play, resource, random_below(seed, resource == RESOURCE_HEAP ? 9000 : 40));
    }
    play->tensormap = (uint32_t)random_below(seed, 5000);
}

static struct play *play_at_random(struct truth *truth, uint64_t seed, struct settings settings)
{
    static const char *const SITES[] = {"a.cpp:1", "b.cpp:2", "c.cpp:3"};
    struct play *const play = play_new(settings, 4096);
    play_run(play);
    note_truth(truth, play, 0, false);
    while (play->made < RECORDS) {
        move_at_random(play, &seed);
        const bool ends = play->depth > 1 && random_below(&seed, 9) < (uint64_t)play->depth;
        if (ends)
            play_end(play);
        else
            play_begin(play, SITES[random_below(&seed, COUNT_OF(SITES))]);
        note_truth(truth, play, ends ? play->depth : play->depth - 1, ends);
    }
    return play;
}

static struct extent brute_extent(const struct truth *truth, int series, int64_t first, int64_t end)
{
    struct extent extent = {UNKNOWN, UNKNOWN};
    for (int64_t record = first; record < end && record < RECORDS; record++) {
        const int64_t value = truth->values[record][series];
        if (figure_known(value))
            extent = (struct extent){figure_min(figure_or(extent.min, value), value),
                                     figure_max(extent.max, value)};
    }
    return extent;
}

static int64_t random_length(uint64_t *seed)
{
    return 1 + (int64_t)random_below(seed, UINT64_C(2) << random_below(seed, 16));
}

TEST(extents_and_peaks_equal_brute_force)
{
    struct truth *const truth = memory_new(1, sizeof *truth);
    struct play *const play = play_at_random(truth, 1, SETTINGS_DEFAULT);
    uint64_t seed = 2;
    for (int query = 0; query < QUERIES; query++) {
        const int series = (int)random_below(&seed, SERIES);
        const int64_t first = query % 10 ? (int64_t)random_below(&seed, RECORDS) : 0;
        const int64_t end = first + random_length(&seed);
        const struct extent expected = brute_extent(truth, series, first, end);
        const struct extent extent =
            history_extent(play_latest(play), series_at(series), first, end);
        assert_int_equal(extent.min, expected.min);
        assert_int_equal(extent.max, expected.max);

        struct mark peak = {0};
        assert_int_equal(history_find_peak(play_latest(play), series_at(series), first, end, &peak),
                         figure_known(expected.max));
        if (figure_known(expected.max)) {
            assert_int_equal(truth->values[peak.record][series], expected.max);
            assert_true(brute_extent(truth, series, first, peak.record).max < expected.max);
        }
    }
    play_free(play);
    free(truth);
}

TEST(columns_equal_brute_force)
{
    enum {
        COLUMNS = 30
    };
    struct truth *const truth = memory_new(1, sizeof *truth);
    struct play *const play = play_at_random(truth, 3, SETTINGS_DEFAULT);
    uint64_t seed = 4;
    for (int query = 0; query < 40; query++) {
        const int picks[] = {(int)random_below(&seed, SERIES), (int)random_below(&seed, SERIES)};
        const struct series series[] = {series_at(picks[0]), series_at(picks[1])};
        const struct window window = {(int64_t)random_below(&seed, RECORDS),
                                      random_length(&seed) / 16 + 1, RECORDS, COLUMNS};
        struct extent extents[2][COLUMNS];
        history_columns(play_latest(play), window, series, 2, extents[0]);
        for (int cell = 0; cell < 2 * COLUMNS; cell++) {
            const int64_t first = window.first + cell % COLUMNS * window.width;
            const struct extent expected =
                brute_extent(truth, picks[cell / COLUMNS], first, first + window.width);
            assert_memory_equal(&extents[cell / COLUMNS][cell % COLUMNS], &expected,
                                sizeof expected);
        }
    }
    play_free(play);
    free(truth);
}

TEST(a_seek_shows_that_moment)
{
    struct truth *const truth = memory_new(1, sizeof *truth);
    struct play *const play = play_at_random(truth, 5, SETTINGS_DEFAULT);
    uint64_t seed = 6;
    for (int query = 0; query < QUERIES; query++) {
        const int64_t record = (int64_t)random_below(&seed, RECORDS);
        const int series = (int)random_below(&seed, SERIES / METRIC_COUNT) * METRIC_COUNT;
        snapshot_at_record(&play->snapshot, play_latest(play), record + 1);
        const struct gauge gauge = snapshot_gauge(&play->snapshot, series_at(series).pool);
        assert_int_equal(play->snapshot.totals.open_count, truth->depths[record]);
        assert_int_equal(gauge.level, truth->values[record][series]);
        assert_int_equal(gauge.peak, brute_extent(truth, series, 0, record + 1).max);
    }
    play_free(play);
    free(truth);
}

TEST(folding_keeps_every_peak)
{
    struct settings settings = SETTINGS_DEFAULT;
    settings.history_bytes = 400 << 10;
    struct truth *const truth = memory_new(1, sizeof *truth);
    struct play *const play = play_at_random(truth, 7, settings);
    const struct run *const run = play_latest(play);
    assert_true(history_first_record(run) > 0);

    uint64_t seed = 8;
    for (int query = 0; query < QUERIES; query++) {
        const int series = (int)random_below(&seed, SERIES);
        const int64_t first = (int64_t)random_below(&seed, RECORDS);
        const int64_t end = first + random_length(&seed);
        assert_true(history_extent(run, series_at(series), first, end).max >=
                    brute_extent(truth, series, first, end).max);
        assert_int_equal(history_extent(run, series_at(series), 0, RECORDS).max,
                         brute_extent(truth, series, 0, RECORDS).max);
    }
    snapshot_at_record(&play->snapshot, run, 1);
    assert_int_equal(play->snapshot.totals.records, history_first_record(run));
    play_free(play);
    free(truth);
}

TEST(a_long_run_stays_within_its_budget_and_keeps_its_spike)
{
    struct settings settings = SETTINGS_DEFAULT;
    settings.history_bytes = 2 << 20;
    struct play *const play = play_new(settings, 4096);
    play_run(play);
    for (int scope = 0; scope < 300000; scope++) {
        play->tensormap = scope == 1000 ? 60000 : 5;
        play_scope(play, "a.cpp:1", 0);
    }
    assert_true(play->session->bytes <= (size_t)settings.history_bytes);
    assert_int_equal(play->session->bytes, run_bytes(play_latest(play)));
    assert_int_equal(
        history_extent(play_latest(play), (struct series){TENSORMAP_POOL, METRIC_LEVEL}, 2001, 2002)
            .max,
        60000);
    play_free(play);
}

static void check_that_good_runs_go_first(struct settings settings)
{
    struct play *const play = play_new(settings, 16);
    for (int run = 0; run < 200; run++) {
        play_run(play);
        if (run != 3)
            play_end(play);
        play_stop(play, ENDING_SEEN, run == 3 ? 9 : 0);
    }
    const struct source *const source = play_latest(play)->source;
    assert_in_range(source->runs.count, 2, 100);
    assert_int_equal(source->runs.items[0]->number, 4);
    assert_int_equal(source->evicted.by_kind[VERDICT_FINISHED] + (int64_t)source->runs.count, 200);
    play_free(play);
}

TEST(good_runs_go_before_a_failed_one)
{
    struct settings settings = SETTINGS_DEFAULT;
    settings.history_bytes = 256 << 10;
    check_that_good_runs_go_first(settings);
    settings.retention = RETAIN_RECENT;
    check_that_good_runs_go_first(settings);
}

TEST(a_past_stall_is_seen_as_it_was)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    play->time = SECOND;
    play_run(play);
    for (int scope = 0; scope < 5; scope++)
        play_scope(play, "slow.cpp:1", 3);
    play_begin(play, "slow.cpp:1");
    play->time = 10 * SECOND;
    for (int scope = 0; scope < 100; scope++) {
        play_reclaim(play, RESOURCE_TASK_WINDOW, 3);
        play_allocate(play, RESOURCE_TASK_WINDOW, 3);
        play_end(play);
        play_begin(play, "quick.cpp:2");
    }
    assert_int_equal(play_judge(play, play_latest(play))->kind, VERDICT_RUNNING);

    verdict_free(&play->verdict);
    snapshot_at_time(&play->snapshot, play_latest(play), 5 * SECOND);
    verdict_of(&play->verdict, &play->snapshot);
    assert_int_equal(play->snapshot.still_for, 4 * SECOND);
    assert_int_equal(play->verdict.kind, VERDICT_NO_PROGRESS);
    assert_int_equal(play->verdict.holder.record, 1);
    assert_int_equal(blame_task(&play->snapshot, 1, 7).record, 5);
    play_free(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extents_and_peaks_equal_brute_force),
        cmocka_unit_test(columns_equal_brute_force),
        cmocka_unit_test(a_seek_shows_that_moment),
        cmocka_unit_test(folding_keeps_every_peak),
        cmocka_unit_test(a_long_run_stays_within_its_budget_and_keeps_its_spike),
        cmocka_unit_test(good_runs_go_before_a_failed_one),
        cmocka_unit_test(a_past_stall_is_seen_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
