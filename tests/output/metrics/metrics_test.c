/* The metrics, on a clock that moves only when told to. */

#include "output/metrics/exposition.h"
#include "output/rig.h"
#include "support/program.h"
#include "support/testing.h"

#define WINDOW (60 * SECOND)
#define RING_1_TASKS "{device=\"0\",resource=\"task_window\",ring=\"1\"} "
#define SCOPE_STATS "{device=\"0\",collector=\"scope_stats\"} "

static struct rig rig;
static struct metrics *metrics;
static struct buffer text;

static bool take_event(void *context, const struct feed_event *event, struct error *error)
{
    (void)error;
    metrics_take(context, event, rig.now);
    return true;
}

static int set_up(void **state)
{
    (void)state;
    rig = rig_new(RETAIN_RECENT);
    metrics = metrics_new(rig.session, WINDOW);
    rig.also = (struct sink){take_event, metrics};
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    metrics_free(metrics);
    rig_free(&rig);
    buffer_free(&text);
    return 0;
}

static const char *scrape(void)
{
    buffer_clear(&text);
    metrics_refresh(metrics, rig.now);
    exposition_write(&text, metrics);
    return buffer_text(&text);
}

static void pass_time(const struct actor *actor, int64_t time)
{
    rig.now += time;
    rig_send(&rig, actor, (struct feed_event){.kind = EVENT_TICK});
}

static void set_link(const char *host, enum visibility visibility)
{
    struct source_info info = source_info_new(SOURCE_HOST, host);
    info.host = host;
    info.visibility = visibility;
    rig_send(&rig, &(struct actor){.pid = 999},
             (struct feed_event){EVENT_SOURCE_SEEN, .source_info = &info});
}

static void drop_link_and_return(const struct actor *actor)
{
    set_link(actor->host, VISIBILITY_NONE);
    rig_send(&rig, actor, (struct feed_event){.kind = EVENT_SOURCE_GONE});
    rig.now += 60 * SECOND;
    assert_contains(scrape(), "verdict=\"end-not-seen\"} 0\n");
    set_link(actor->host, VISIBILITY_FULL);
    assert_contains(scrape(), "verdict=\"end-not-seen\"} 0\n");
    rig_announce(&rig, actor, VISIBILITY_FULL);
}

TEST(a_run_counts_once_when_its_link_drops_and_returns)
{
    struct actor actor = {.pid = 1, .host = "b"};
    rig_begin(&rig, &actor);
    drop_link_and_return(&actor);
    rig_scope(&rig, &actor, "a.cpp:1", 5);
    rig_finish(&rig, &actor, 0, 0);
    pass_time(&actor, 60 * SECOND);
    assert_contains(scrape(), "verdict=\"finished\"} 1\n");

    rig_begin(&rig, &actor);
    drop_link_and_return(&actor);
    pass_time(&actor, 60 * SECOND);
    assert_contains(scrape(), "verdict=\"end-not-seen\"} 1\n");
    assert_contains(scrape(), "verdict=\"end-not-seen\"} 1\n");
}

TEST(an_absent_rank_is_a_suspect_until_it_begins_its_run)
{
    struct actor actors[] = {
        {.pid = 1, .device = 4}, {.pid = 2, .device = 5}, {.pid = 3, .device = 6}};
    for (int round = 0; round < 4; round++) {
        for (struct actor *actor = actors; actor < actors + COUNT_OF(actors); actor++) {
            rig_begin(&rig, actor);
            rig.now += MILLISECOND;
            rig_finish(&rig, actor, 0, 0);
        }
    }
    rig_begin(&rig, &actors[0]);
    rig_begin(&rig, &actors[2]);
    for (struct actor *actor = actors; actor < actors + COUNT_OF(actors); actor++) {
        struct source_info info = source_info_new(SOURCE_PROCESS, "python");
        info.pid = actor->pid;
        info.device = actor->device;
        info.job_id = "npu1:29500";
        rig_send(&rig, actor, (struct feed_event){EVENT_SOURCE_SEEN, .source_info = &info});
        pass_time(actor, 3 * SECOND);
    }
    assert_contains(scrape(), "scopetop_rank_suspect{device=\"5\",kind=\"rank-absent\"} 1\n");
    assert_int_equal(count_in(scrape(), "scopetop_rank_suspect{"), 1);
    assert_contains(
        scrape(), "scopetop_rank_usual_run_seconds{device=\"4\",job_id=\"npu1:29500\"} 0.001000\n");
    rig_begin(&rig, &actors[1]);
    assert_int_equal(count_in(scrape(), "scopetop_rank_suspect{"), 0);
}

TEST(a_spike_stays_for_the_window_whoever_scrapes)
{
    struct actor actor = {.pid = 1};
    rig_begin(&rig, &actor);
    rig_scope(&rig, &actor, "a.cpp:1", RIG_WINDOW - 1);
    rig_scope(&rig, &actor, "a.cpp:1", 5);
    for (int64_t waited = 0; waited <= WINDOW; waited += SECOND, pass_time(&actor, SECOND)) {
        assert_contains(scrape(), "scopetop_ring_level" RING_1_TASKS "5\n");
        assert_contains(scrape(), "scopetop_ring_capacity" RING_1_TASKS "128\n");
        assert_contains(scrape(), "scopetop_ring_peak" RING_1_TASKS "127\n");
        assert_contains(scrape(), "scopetop_ring_peak_ratio" RING_1_TASKS "1.000\n");
    }
    pass_time(&actor, WINDOW / PEAK_SLOTS);
    assert_contains(scrape(), "scopetop_ring_peak" RING_1_TASKS "5\n");
}

TEST(a_level_counts_for_as_long_as_it_held)
{
    struct actor actor = {.pid = 1};
    rig_begin(&rig, &actor);
    rig_scope(&rig, &actor, "a.cpp:1", 100);
    pass_time(&actor, 10 * WINDOW);
    rig_scope(&rig, &actor, "a.cpp:1", 5);
    assert_contains(scrape(), "scopetop_ring_peak" RING_1_TASKS "100\n");

    rig_finish(&rig, &actor, 0, 0);
    assert_contains(scrape(), "scopetop_ring_level" RING_1_TASKS "0\n");
    pass_time(&actor, 2 * WINDOW);
    assert_int_equal(count_in(scrape(), "resource="), 0);
}

TEST(a_stall_is_timed_only_where_progress_shows)
{
    struct actor actor = {.pid = 1};
    rig_begin(&rig, &actor);
    pass_time(&actor, 7250 * MILLISECOND);
    assert_contains(scrape(), "scopetop_no_progress_seconds{device=\"0\"} 7.250\n");
    rig_scope(&rig, &actor, "a.cpp:1", 5);
    assert_contains(scrape(), "scopetop_no_progress_seconds{device=\"0\"} 0.000\n");

    rig_announce(&rig, &actor, VISIBILITY_STATS_OFF);
    pass_time(&actor, WINDOW);
    assert_int_equal(count_in(scrape(), "scopetop_no_progress_seconds{"), 0);
    assert_contains(scrape(), "scopetop_runners{sight=\"stats_off\"} 1\n");
}

TEST(a_device_out_of_sight_does_not_look_idle)
{
    struct actor actor = {.pid = 1};
    rig_begin(&rig, &actor);
    rig_scope(&rig, &actor, "a.cpp:1", 100);
    rig_send(&rig, &actor, (struct feed_event){.kind = EVENT_SOURCE_GONE});
    assert_int_equal(count_in(scrape(), "scopetop_ring_level{"), 0);
    assert_int_equal(count_in(scrape(), "scopetop_no_progress_seconds{"), 0);
    assert_contains(scrape(), "scopetop_ring_peak" RING_1_TASKS "100\n");
    assert_contains(scrape(), "verdict=\"end-not-seen\"} 1\n");
}

TEST(counters_outlive_runs_and_processes)
{
    enum {
        PROCESSES = SOURCE_LIMIT + 76
    };
    for (int pid = 1; pid <= PROCESSES; pid++) {
        struct actor actor = {.pid = pid};
        for (int run = 0; run < (pid == 1 ? 101 : 1); run++) {
            rig_begin(&rig, &actor);
            rig_scope(&rig, &actor, "a.cpp:1", 5);
            rig_finish(&rig, &actor, pid == 2 ? 512 : 0, pid == 3 ? 7 : 0);
        }
        for (int64_t missed = 1; pid % 100 == 0 && missed <= 2; missed++)
            rig_send(&rig, &actor, (struct feed_event){EVENT_RUNS_MISSED, .runs_missed = missed});
        rig_send(&rig, &actor, (struct feed_event){.kind = EVENT_SOURCE_GONE});
    }
    assert_int_equal(rig.session->sources.count, SOURCE_LIMIT);
    assert_contains(scrape(), "scopetop_runs_total{device=\"0\",verdict=\"finished\"} 1198\n");
    assert_contains(scrape(), "scopetop_runs_total{device=\"0\",verdict=\"records-lost\"} 2\n");
    assert_contains(scrape(), "scopetop_runs_missed_total{device=\"0\"} 22\n");
    assert_contains(scrape(), "scopetop_records_collected_total" SCOPE_STATS "4800\n");
    assert_contains(scrape(), "scopetop_records_dropped_total" SCOPE_STATS "512\n");
    assert_contains(scrape(), "scopetop_records_lost_total" SCOPE_STATS "7\n");
    assert_int_equal(metrics->tracker.runs.count, 0);
}

TEST(records_count_once_however_often_they_are_scraped_or_sent)
{
    struct actor actor = {.pid = 1};
    for (int attempt = 0; attempt < 2; attempt++) {
        actor.epoch = 0;
        rig_begin(&rig, &actor);
        rig_scope(&rig, &actor, "a.cpp:1", 5);
        assert_contains(scrape(), "scopetop_records_collected_total" SCOPE_STATS "3\n");
    }
    rig_finish(&rig, &actor, 0, 0);
    assert_contains(scrape(), "scopetop_records_collected_total" SCOPE_STATS "4\n");
}

TEST(processes_on_one_device_share_its_series)
{
    struct actor actors[] = {{.pid = 1}, {.pid = 2}, {.pid = 3}, {.pid = 1, .host = "a\"b\\\n"}};
    static const uint64_t LEVELS[] = {10, 30, 20, 40};
    for (size_t i = 0; i < COUNT_OF(actors); i++) {
        rig_begin(&rig, &actors[i]);
        rig_scope(&rig, &actors[i], "a.cpp:1", LEVELS[i]);
    }
    assert_int_equal(count_in(scrape(), "scopetop_ring_level" RING_1_TASKS), 1);
    assert_contains(scrape(), "scopetop_ring_level" RING_1_TASKS "30\n");
    assert_contains(scrape(), "scopetop_runs_active{device=\"0\"} 3\n");
    assert_contains(scrape(), "scopetop_runs_active{host=\"a\\\"b\\\\\\\\n\",device=\"0\"} 1\n");
}

#define METRICS_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

TEST(durations_count_once_and_a_run_far_past_them_is_overdue)
{
    struct actor actor = {.pid = 1};
    rig_announce(&rig, &actor, VISIBILITY_FULL);
    for (int i = 0; i < 6; i++) {
        rig_begin(&rig, &actor);
        rig.now += i == 5 ? SECOND : 30 * MILLISECOND;
        rig_finish(&rig, &actor, 0, 0);
    }
    rig_begin(&rig, &actor);
    assert_contains(scrape(), "scopetop_run_overdue{device=\"0\"} 0\n");
    pass_time(&actor, 7 * SECOND);
    scrape();
    const char *const scraped = scrape();
    assert_contains(scraped, "scopetop_run_duration_seconds_bucket{device=\"0\",le=\"0.025\"} 0\n");
    assert_contains(scraped, "scopetop_run_duration_seconds_bucket{device=\"0\",le=\"0.05\"} 5\n");
    assert_contains(scraped, "scopetop_run_duration_seconds_bucket{device=\"0\",le=\"+Inf\"} 6\n");
    assert_contains(scraped, "scopetop_run_duration_seconds_sum{device=\"0\"} 1.150000\n");
    assert_contains(scraped, "scopetop_runs_slow_total{device=\"0\"} 1\n");
    assert_contains(scraped, "scopetop_run_age_seconds{device=\"0\"} 7.000000\n");
    assert_contains(scraped, "scopetop_run_usual_seconds{device=\"0\"} 0.030000\n");
    assert_contains(scraped, "scopetop_run_overdue{device=\"0\"} 1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        METRICS_TEST(a_run_counts_once_when_its_link_drops_and_returns),
        METRICS_TEST(an_absent_rank_is_a_suspect_until_it_begins_its_run),
        METRICS_TEST(durations_count_once_and_a_run_far_past_them_is_overdue),
        METRICS_TEST(a_spike_stays_for_the_window_whoever_scrapes),
        METRICS_TEST(a_level_counts_for_as_long_as_it_held),
        METRICS_TEST(a_stall_is_timed_only_where_progress_shows),
        METRICS_TEST(a_device_out_of_sight_does_not_look_idle),
        METRICS_TEST(counters_outlive_runs_and_processes),
        METRICS_TEST(records_count_once_however_often_they_are_scraped_or_sent),
        METRICS_TEST(processes_on_one_device_share_its_series),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
