/* Attaching in the middle of a run: every generation, every platform, and the ledger. */
#include <signal.h>

#include "feed/live/fixture.h"
#include "model/diagnosis/verdict_rules.h"

static const char *const GENERATIONS[] = {"4", "1", "2", "5", "6", "7", "7 --receipts"};
static const struct pool RING_3_TASKS = {RESOURCE_TASK_WINDOW, 3};

static void attach_to_stall(const char *generation, const char *platform, const char *more)
{
    standin_start(&job, "--generation %s --platform %s --stall-at 1204 --hold-end --hold %s",
                  generation, platform, more);
    standin_await(&job, "stalled", 1);
    watch(2000);
}

static void finish_run(int64_t records)
{
    standin_resume(&job);
    standin_await(&job, "collected", 1);
    UNTIL(run_number(0)->records == records);
    standin_resume(&job);
    UNTIL(run_number(0)->ended);
}

static void check_full_view(const char *generation, const char *platform)
{
    attach_to_stall(generation, platform, "--no-file");
    UNTIL(run_number(0)->records == 1204);
    const struct counters *counters = &run_number(0)->counters[COLLECTOR_SCOPE_STATS];
    assert_int_equal(counters->total, 1204);
    assert_int_equal(counters->collected, 1024);
    assert_int_equal(counters->buffered, 180);
    assert_int_equal(counters->queued, 0);
    assert_int_equal(counters->dropped, 0);
    assert_int_equal(capacity_of(&run_number(0)->capacities, RING_3_TASKS), 128);
    assert_int_equal(run_number(0)->capacities.heap_wraps, strcmp(generation, "1") == 0);
    assert_int_equal(source_number(0)->visibility, VISIBILITY_FULL);
    assert_int_equal(source_number(0)->pid, job.pid);
    assert_string_equal(source_number(0)->platform, platform);

    const struct snapshot *snapshot = watcher_snapshot(&watcher, 0);
    assert_string_equal(run_site(snapshot->run, snapshot->totals.last.site), "standin.cpp:30");
    finish_run(2000);
    assert_int_equal(run_number(0)->end.ending, ENDING_SEEN);
    assert_int_equal(run_number(0)->end.code, *generation == '1' ? UNKNOWN : 0);
    assert_int_equal(latest_verdict(), VERDICT_FINISHED);
    clean_up(NULL);
}

TEST(a_stall_shows_the_unflushed_records_in_every_generation)
{
    for (size_t i = 0; i < COUNT_OF(GENERATIONS); i++) {
        check_full_view(GENERATIONS[i], "a2a3sim");
        check_full_view(GENERATIONS[i], "a5sim");
    }
}

static void check_store_only(const char *generation, const char *platform)
{
    attach_to_stall(generation, platform, "");
    UNTIL(run_number(0)->records > 0);
    assert_int_equal(run_number(0)->records, 1024);
    assert_int_equal(source_number(0)->visibility, VISIBILITY_STORE_ONLY);
    assert_contains(source_number(0)->problem, "512 recent records are out of sight");
    assert_int_equal(run_number(0)->counters[COLLECTOR_SCOPE_STATS].total, UNKNOWN);
    assert_int_equal(capacity_of(&run_number(0)->capacities, RING_3_TASKS), 128);
    finish_run(2000);
    assert_int_equal(run_number(0)->end.ending, ENDING_SEEN);
    clean_up(NULL);
}

TEST(a5_hardware_is_read_from_the_store_and_never_from_its_stale_copy)
{
    for (size_t i = 0; i < COUNT_OF(GENERATIONS); i++)
        check_store_only(GENERATIONS[i], "a5");
}

TEST(a_hidden_region_leaves_the_store)
{
    if (!standin_can_hide())
        skip();
    check_store_only("4", "a2a3");
    check_store_only("7", "a2a3");
}

TEST(a_simulator_gives_true_levels_with_scope_stats_off)
{
    attach_to_stall("4", "a2a3sim", "--no-scope-stats");
    UNTIL(run_number(0)->reading.rings[3].tasks.head == 600);
    assert_int_equal(source_number(0)->visibility, VISIBILITY_STATS_OFF);
    assert_contains(source_number(0)->problem, "--enable-scope-stats");
    assert_int_equal(run_number(0)->records, 0);
    assert_int_equal(run_number(0)->reading.tensormap, 1 + 1203 % 47);
    assert_int_equal(capacity_of(&run_number(0)->capacities, RING_3_TASKS), 128);
}

TEST(a_build_without_the_device_loses_only_the_readings)
{
    attach_to_stall("4", "a2a3sim", "--no-device-library");
    UNTIL(run_number(0)->records == 1204);
    assert_int_equal(run_number(0)->reading.tensormap, UNKNOWN);
    assert_null(source_number(0)->problem);
}

TEST(a_failed_run_keeps_its_records_and_its_code)
{
    standin_start(&job, "--deadlock-at 604 --stall-at 604 --hold-end");
    standin_await(&job, "stalled", 1);
    watcher_open(&watcher, (struct live_options){.pid = job.pid},
                 (struct workload){.records = 2000, .deadlock_at = 604});
    UNTIL(run_number(0)->records == 604);
    assert_int_equal(reading_level(&run_number(0)->reading, RING_3_TASKS), 126);
    assert_int_equal(run_number(0)->reading.rings[3].heap, 126 * WORKLOAD_TASK_BYTES);
    standin_resume(&job);
    UNTIL(run_number(0)->reading.code == 3);
    standin_resume(&job);
    UNTIL(watcher.state == FEED_DONE);

    assert_true(watcher_source(&watcher, 0)->gone);
    assert_int_equal(run_number(0)->end.ending, ENDING_SEEN);
    assert_int_equal(run_number(0)->end.code, 3);
    assert_int_equal(latest_verdict(), VERDICT_RECLAIM_STALLED);
}

TEST(a_dropped_buffer_is_counted_and_later_records_still_arrive)
{
    standin_start(&job, "--drop-buffer 2 --stall-at 1204 --hold-end --hold");
    standin_await(&job, "stalled", 1);
    watch(0);
    UNTIL(run_number(0)->records == 1204 - 512);
    finish_run(2000 - 512);
    const struct ledger ledger = ledger_of(watcher_snapshot(&watcher, 0), COLLECTOR_SCOPE_STATS);
    assert_int_equal(ledger.total, 2000);
    assert_int_equal(ledger.dropped, 512);
    assert_int_equal(ledger.lost, 0);
    assert_int_equal(latest_verdict(), VERDICT_RECORDS_LOST);
}

TEST(a_buffer_that_is_dropped_after_we_read_from_it_hides_no_later_record)
{
    standin_start(&job, "--drop-buffer 2 --stall-at 700 --hold-end --hold");
    standin_await(&job, "stalled", 1);
    watch(0);
    UNTIL(run_number(0)->records == 700);
    finish_run(700 + 2000 - 1024);
    const struct ledger ledger = ledger_of(watcher_snapshot(&watcher, 0), COLLECTOR_SCOPE_STATS);
    assert_int_equal(ledger.collected + ledger.dropped + ledger.lost, 2000);
}

static void watch_for_a_while(void)
{
    for (int i = 0; i < 8; i++)
        watcher_step(&watcher);
}

TEST(records_stranded_in_the_ready_queue_are_read_and_count_as_lost)
{
    standin_start(&job, "--strand-buffer 3 --lose-dep-gen --hold-end --hold");
    standin_await(&job, "collected", 1);
    watch(2000);
    UNTIL(run_number(0)->records == 2000);
    assert_int_equal(run_number(0)->counters[COLLECTOR_SCOPE_STATS].queued, 2000 - 1024);
    assert_int_equal(run_number(0)->counters[COLLECTOR_DEP_GEN].queued, 7);
    assert_int_equal(ledger_of(watcher_snapshot(&watcher, 0), COLLECTOR_DEP_GEN).lost, 0);
    watch_for_a_while();
    standin_resume(&job);
    UNTIL(run_number(0)->ended);

    const struct snapshot *snapshot = watcher_snapshot(&watcher, 0);
    assert_int_equal(ledger_of(snapshot, COLLECTOR_SCOPE_STATS).lost, 2000 - 1024);
    assert_int_equal(ledger_of(snapshot, COLLECTOR_DEP_GEN).total, 7);
    assert_int_equal(ledger_of(snapshot, COLLECTOR_DEP_GEN).lost, 7);
    assert_int_equal(latest_verdict(), VERDICT_RECORDS_LOST);
}

TEST(a_healthy_dep_gen_adds_up)
{
    attach_to_stall("4", "a5sim", "--dep-gen");
    finish_run(2000);
    const struct ledger ledger = ledger_of(watcher_snapshot(&watcher, 0), COLLECTOR_DEP_GEN);
    assert_int_equal(ledger.total, 7);
    assert_int_equal(ledger.collected, 7);
    assert_int_equal(ledger.lost, 0);
}

TEST(a_collector_that_holds_the_device_back_is_named)
{
    for (size_t i = 0; i < 2; i++) {
        standin_start(&job, "--generation %s --strand-buffer 2 --records 4000", GENERATIONS[i]);
        standin_await(&job, "began", 1);
        watch(4000);
        UNTIL(run_number(0)->records == 2560 &&
              run_number(0)->counters[COLLECTOR_SCOPE_STATS].blocking);
        assert_int_equal(run_number(0)->counters[COLLECTOR_SCOPE_STATS].queued, 2048);
        clean_up(NULL);
    }
}

TEST(a_stopped_process_is_read_and_left_stopped)
{
    attach_to_stall("4", "a2a3sim", "");
    kill(job.pid, SIGSTOP);
    UNTIL(run_number(0)->records == 1204 && source_number(0)->problem);
    watch_for_a_while();
    assert_contains(source_number(0)->problem, "stopped");
    kill(job.pid, SIGCONT);
    UNTIL(!source_number(0)->problem);
    finish_run(2000);
}

TEST(ring_variables_are_reported)
{
    setenv("PTO2_RING_HEAP", "4194304", 1);
    attach_to_stall("4", "a2a3sim", "");
    unsetenv("PTO2_RING_HEAP");
    UNTIL(run_number(0)->records > 0);
    assert_contains(source_number(0)->settings, "PTO2_RING_HEAP=4194304");
}

TEST(once_gives_the_state_now)
{
    standin_start(&job, "--devices 2 --records 60000 --stall-at 50002");
    standin_await(&job, "stalled", 2);
    watcher_open(&watcher, (struct live_options){.pid = job.pid, .once = true},
                 (struct workload){.records = 60000});
    UNTIL(watcher.state == FEED_DONE);
    assert_int_equal(run_number(0)->records, 50002);
    assert_int_equal(run_number(1)->records, 50002);
    assert_false(run_number(0)->ended);
}

TEST(once_waits_to_tell_a_stall_from_a_pause)
{
    const int64_t timeout = 200 * MILLISECOND;
    standin_start(&job, "--stall-at 700");
    standin_await(&job, "stalled", 1);
    watcher_open(&watcher, (struct live_options){.pid = job.pid, .once = true, .timeout = timeout},
                 (struct workload){.records = 2000});
    watcher.session->settings.stall_after = timeout;
    UNTIL(watcher.state == FEED_DONE);

    /* The ring's tail is at 336, but the task on a core is the one to blame. */
    struct verdict verdict;
    verdict_of(&verdict, watcher_snapshot(&watcher, 0));
    assert_int_equal(verdict.kind, VERDICT_NO_PROGRESS);
    assert_int_equal(verdict.task, 347);
    assert_int_equal(verdict.holder.record, 693);
    verdict_free(&verdict);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_stall_shows_the_unflushed_records_in_every_generation),
        LIVE_TEST(a5_hardware_is_read_from_the_store_and_never_from_its_stale_copy),
        LIVE_TEST(a_hidden_region_leaves_the_store),
        LIVE_TEST(a_simulator_gives_true_levels_with_scope_stats_off),
        LIVE_TEST(a_build_without_the_device_loses_only_the_readings),
        LIVE_TEST(a_failed_run_keeps_its_records_and_its_code),
        LIVE_TEST(a_dropped_buffer_is_counted_and_later_records_still_arrive),
        LIVE_TEST(a_buffer_that_is_dropped_after_we_read_from_it_hides_no_later_record),
        LIVE_TEST(records_stranded_in_the_ready_queue_are_read_and_count_as_lost),
        LIVE_TEST(a_healthy_dep_gen_adds_up),
        LIVE_TEST(a_collector_that_holds_the_device_back_is_named),
        LIVE_TEST(a_stopped_process_is_read_and_left_stopped),
        LIVE_TEST(ring_variables_are_reported),
        LIVE_TEST(once_gives_the_state_now),
        LIVE_TEST(once_waits_to_tell_a_stall_from_a_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
