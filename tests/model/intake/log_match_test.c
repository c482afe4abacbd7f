/* Which run a log's failure is given to, and which failures are kept apart. */
#include "base/buffer.h"
#include "base/clock.h"
#include "model/run/ledger.h"
#include "model/summary/source_ranking.h"
#include "support/play.h"
#include "support/program.h"
#include "support/testing.h"

#define WINDOW_FULL(prefix, size)                                                                  \
    prefix "FATAL: Task Allocator Deadlock - Task Ring Full! ring=1\n" prefix                      \
           "No reclaim progress for ~500 ms\n" prefix                                              \
           "Task ring 1: current=15, last_alive=4, active=15/" size "\n" prefix                    \
           "runtime failed: orch_error_code=3 sched_error_code=0 runtime_status=-3\n"

#define EXPLICIT_FATAL "FATAL(code=9): bad\nruntime failed: orch_error_code=9 sched_error_code=0\n"

static const struct run *play_failure(struct play *play)
{
    play_run(play);
    for (int scope = 0; scope < 5; scope++)
        play_scope(play, "layer.cpp:7", 3);
    play_begin(play, "layer.cpp:7");
    play_stop(play, ENDING_SEEN, UNKNOWN);
    return play_latest(play);
}

static const struct run *play_rank(struct play *play, int64_t rank)
{
    play->source.rank = rank;
    play->source_key = (uint64_t)rank + 1;
    return play_failure(play);
}

static const struct source *last_log(const struct play *play)
{
    return ARRAY_LAST(&play->session->sources);
}

static void assert_evidence(const struct verdict *verdict, const char *part)
{
    struct buffer all = {0};
    ARRAY_EACH (sentence, &verdict->evidence)
        buffer_add_text(&all, *sentence);
    assert_contains(buffer_text(&all), part);
    buffer_free(&all);
}

TEST(the_failure_that_fits_the_records_is_chosen)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    const struct run *const run = play_failure(play);
    play_log(play, "job.log", WINDOW_FULL("", "64") WINDOW_FULL("", "16"));
    assert_int_equal(play_judge(play, run)->confidence, CONFIDENCE_PROVEN);
    assert_int_equal(play->verdict.holder.record, 3);
    assert_int_equal(last_log(play)->runs.count, 1);
    assert_evidence(play_judge(play, last_log(play)->runs.items[0]), "fits none");
    play_free(play);
}

TEST(a_stale_file_of_a_good_run_takes_no_failure)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    play_run(play);
    play_end(play);
    play_stop(play, ENDING_SEEN, UNKNOWN);
    play_log(play, "job.log", WINDOW_FULL("", "16"));
    assert_int_equal(play_judge(play, play_latest(play))->kind, VERDICT_FINISHED);
    assert_int_equal(play_judge(play, last_log(play)->runs.items[0])->kind,
                     VERDICT_RECLAIM_STALLED);
    play_free(play);
}

TEST(a_failure_that_fits_two_ranks_is_given_to_neither)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    const struct run *const runs[] = {play_rank(play, 0), play_rank(play, 1)};
    play_log(play, "job.log", WINDOW_FULL("", "16"));
    assert_int_equal(runs[0]->log_groups.count + runs[1]->log_groups.count, 0);
    assert_evidence(play_judge(play, last_log(play)->runs.items[0]), "it fits 2 runs");

    play_log(play, "job.log", WINDOW_FULL("", "16"));
    assert_true(runs[0]->log_groups.count == 1 && runs[1]->log_groups.count == 1);
    assert_int_equal(last_log(play)->runs.count, 0);
    play_free(play);
}

TEST(a_rank_prefix_decides)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    const struct run *const runs[] = {play_rank(play, 0), play_rank(play, 1)};
    play_log(play, "job.log", WINDOW_FULL("[rank1]: ", "16"));
    assert_int_equal(play_judge(play, runs[0])->confidence, CONFIDENCE_LIKELY);
    assert_int_equal(play_judge(play, runs[1])->confidence, CONFIDENCE_PROVEN);
    play_free(play);
}

TEST(two_different_failures_that_fit_one_run_prove_nothing)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    const struct run *const run = play_failure(play);
    play_log(play, "job.log",
             "FATAL: Scope Deadlock Detected! (ring 1)\nFATAL: Fanin Spill Pool Overflow!\n");
    assert_int_equal(run->log_groups.count, 0);
    assert_int_equal(last_log(play)->runs.count, 2);
    assert_evidence(play_judge(play, last_log(play)->runs.items[1]), "another failure");
    play_free(play);
}

TEST(interleaved_ranks_stay_apart_and_the_earliest_comes_first)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    play_log(play, "job.log",
             "[mono_ns=900][rank=2] FATAL: Task Allocator Deadlock - Heap Exhausted! ring=0\n"
             "[mono_ns=500][rank=5] FATAL: Task Allocator Deadlock - Heap Exhausted! ring=0\n"
             "[mono_ns=901][rank=2] Heap ring 0: top=0, tail=0, size=1024, used=0, available=1024\n"
             "[mono_ns=501][rank=5] Provable head-of-line deadlock.\n"
             "[mono_ns=902][rank=2] Requested:  4096 bytes\n");
    struct report_order order = report_order_of(play->session);
    assert_int_equal(order.runs.count, 2);
    assert_int_equal(run_rank(order.runs.items[0]), 5);
    assert_int_equal(play_judge(play, order.runs.items[0])->kind, VERDICT_PINNED_BY_OPEN_SCOPE);
    assert_int_equal(play_judge(play, order.runs.items[1])->kind, VERDICT_REQUEST_TOO_LARGE);
    report_order_free(&order);
    play_free(play);
}

TEST(the_host_log_and_the_device_log_tell_of_one_failure)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    play_log(play, "host.log",
             "runtime failed: orch_error_code=1 sched_error_code=0\nrun failed with code 507018\n");
    play_log(play, "device-3/device-77_1.log", "FATAL: Scope Deadlock Detected! (ring 2)\n");
    struct report_order order = report_order_of(play->session);
    assert_int_equal(order.runs.count, 1);
    assert_int_equal(play_judge(play, order.runs.items[0])->pool.ring, 2);
    report_order_free(&order);
    play_free(play);
}

TEST(an_old_failure_is_not_pinned_on_a_run_that_is_going)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    play_log(play, "job.log", EXPLICIT_FATAL);
    play->time = 100 * SECOND;
    play_run(play);
    assert_int_equal(play_judge(play, play_latest(play))->kind, VERDICT_RUNNING);
    play_log(play, "job.log", EXPLICIT_FATAL);
    assert_int_equal(play_judge(play, play_latest(play))->kind, VERDICT_RUNTIME_ERROR);
    play_free(play);
}

TEST(every_collector_reconciles)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    play_run(play);
    play_end(play);
    play_stop(play, ENDING_SEEN, UNKNOWN);
    play_log(
        play, "job.log",
        "scope_stats reconcile: recovered un-flushed buffer (current_buf_ptr=0x10, count=2)\n"
        "scope_stats reconcile: counts match (collected=2, dropped=0, device_total=2)\n"
        "dep_gen reconcile: record count mismatch (collected=1 + dropped=0 != device_total=5 + "
        "overflow=2)\n"
        "PMU reconcile: core 3 has un-flushed buffer (current_buf_ptr=0x10, count=7)\n"
        "ChipSwimlane reconcile: PERF counts match (collected=5, dropped=0, device_total=5)\n"
        "ChipSwimlane reconcile: PHASE count mismatch (collected=1 + dropped=2 != device_total=4)\n"
        "Dump reconcile: 9 records dropped on device side.\n");
    static const char *const LOSSES[COLLECTOR_COUNT] = {
        NULL, "dep_gen lost 6 of 7 records: 6 handed over and never collected",
        "PMU lost 7 records: 7 never flushed",
        ("ChipSwimlane lost 3 of 9 records: 2 dropped on the device, 1 handed over and never "
         "collected"),
        "Dump lost 9 records: 9 dropped on the device"};
    assert_int_equal(play_judge(play, play_latest(play))->kind, VERDICT_RECORDS_LOST);
    for (enum collector collector = 0; collector < COLLECTOR_COUNT; collector++) {
        const struct ledger ledger = ledger_of(&play->snapshot, collector);
        assert_int_equal(ledger_has_loss(&ledger), LOSSES[collector] != NULL);
        char *const loss = ledger_describe_loss(&ledger);
        if (LOSSES[collector])
            assert_string_equal(loss, LOSSES[collector]);
        free(loss);
    }
    play_free(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_failure_that_fits_the_records_is_chosen),
        cmocka_unit_test(a_stale_file_of_a_good_run_takes_no_failure),
        cmocka_unit_test(a_failure_that_fits_two_ranks_is_given_to_neither),
        cmocka_unit_test(a_rank_prefix_decides),
        cmocka_unit_test(two_different_failures_that_fit_one_run_prove_nothing),
        cmocka_unit_test(interleaved_ranks_stay_apart_and_the_earliest_comes_first),
        cmocka_unit_test(the_host_log_and_the_device_log_tell_of_one_failure),
        cmocka_unit_test(an_old_failure_is_not_pinned_on_a_run_that_is_going),
        cmocka_unit_test(every_collector_reconciles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
