/* What the page holds, and how large it gets. tests/services/ drives it in a browser. */
#include <string.h>

#include "model/run/seek.h"
#include "output/html/plot.h"
#include "output/html/report_html.h"
#include "output/rig.h"
#include "support/job_log.h"
#include "support/play.h"
#include "support/program.h"
#include "support/testing.h"

/* Frees the rig. */
static char *page_of(struct rig *rig)
{
    char *page = NULL;
    size_t length = 0;
    FILE *const out = open_memstream(&page, &length);
    report_html_write(out, rig->session, 90);
    fclose(out);
    rig_free(rig);
    assert_in_range(length, 1, REPORT_HTML_LIMIT - 1);
    return page;
}

TEST(each_step_has_its_lowest_and_highest_level)
{
    enum {
        SCOPES = 3000
    };
    uint64_t seed = 1;
    static int64_t levels[2 * SCOPES + 1];
    struct rig rig = rig_new(RETAIN_HISTORY);
    struct actor actor = {.pid = 1};
    rig_begin(&rig, &actor);
    for (uint64_t i = 0; i < SCOPES; i++) {
        levels[2 * i + 2] = 1 + (int64_t)random_below(&seed, 120);
        rig_scope(&rig, &actor, "a.cpp:1", (uint64_t)levels[2 * i + 2]);
    }

    struct snapshot snapshot;
    snapshot_latest(&snapshot, source_latest_run(rig.session->sources.items[0]));
    for (size_t limit = 1; limit < 20000; limit *= 3) {
        struct plot plot;
        plot_of(&plot, &snapshot, UNKNOWN, limit);
        const struct plot_row *const row =
            &plot.rows[pool_index((struct pool){RESOURCE_TASK_WINDOW, 1})];
        int64_t record = 1;
        assert_in_range(row->steps.count, 1, 8 * limit);
        ARRAY_EACH (step, &row->steps) {
            assert_int_equal(step->first, record);
            assert_in_range(step->top.record, step->first, step->last);
            assert_int_equal(step->top.value, levels[step->top.record]);
            assert_int_equal(step->exit, levels[step->last]);
            int64_t low = INT64_MAX;
            for (; record <= step->last; record++) {
                low = figure_min(low, levels[record]);
                assert_true(levels[record] < step->top.value ||
                            (levels[record] == step->top.value && record >= step->top.record));
            }
            assert_int_equal(step->low, low);
        }
        assert_int_equal(record, COUNT_OF(levels));
        plot_free(&plot);
    }
    rig_free(&rig);
}

static void assert_in_order(const char *page, const char *const *parts)
{
    for (; *parts; parts++) {
        assert_contains(page, *parts);
        page = strstr(page, *parts);
    }
}

/* Frees the log. */
static char *page_of_log(struct job_log *log)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, RIG_WINDOW);
    struct rig rig = {.session = play->session};
    play_log(play, "run.log", buffer_text(&log->text));
    play->session = NULL;
    play_free(play);
    buffer_free(&log->text);
    free(log);
    return page_of(&rig);
}

TEST(a_job_opens_with_its_verdict_and_its_suspect_comes_before_the_victims)
{
    struct job_log *const log = job_log_new(100, 3, 0);
    job_log_healthy(log, 5);
    job_log_dispatch(log, 't', 1, '.');
    char *const page = page_of_log(log);
    assert_in_order(page, WORDS("<title>rank 1 ", "<main>\n<section class=\"verdict job crit\">",
                                "rank-left", "<table class=ranks>", "Run times",
                                "SUSPECT</b><span class=source>rank 1,", "WAITED",
                                "Start with</span>rank 1 "));
    assert_int_equal(count_in(page, "FINISHED") + count_in(page, "How to read"), 0);
    free(page);
}

TEST(runs_known_only_by_their_times_all_count_and_a_slow_one_is_shown)
{
    struct job_log *const log = job_log_new(100, 1, 0);
    job_log_healthy(log, 30);
    job_log_dispatch(log, 'w', 0, 'w');
    job_log_healthy(log, 9);
    char *const page = page_of_log(log);
    assert_in_order(page, WORDS("<h2>All 40 runs finished; 1 was slow</h2>", "Slowest", "run 31",
                                "Run times", "class=warn style=--use:100% title=\"run 31: 3.0 s\"",
                                "no scope records"));
    assert_int_equal(count_in(page, "<details"), 1);
    free(page);
}

TEST(a_process_that_died_is_not_listed_as_finished)
{
    struct job_log *const log = job_log_new(100, 1, 0);
    job_log_healthy(log, 2);
    buffer_add_text(&log->text,
                    "child process pid=101 exited before mailbox completion (signal=11)\n");
    char *const page = page_of_log(log);
    assert_contains(page, "SIGSEGV");
    assert_int_equal(count_in(page, "FINISHED"), 0);
    free(page);
}

TEST(good_runs_never_head_a_report_that_fails)
{
    const struct feed_event faults[] = {
        {EVENT_COMMAND_ENDED, .command_end = &(struct command_end){3, UNKNOWN}},
        {EVENT_WARNING, .warning = "a frame is damaged", .is_loss = true}};
    const char *const headlines[] = {"The command exited with status 3", "a frame is damaged"};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        struct rig rig = rig_new(RETAIN_HISTORY);
        struct actor actor = {.pid = 1};
        rig_begin(&rig, &actor);
        rig_scope(&rig, &actor, "a.cpp:1", 5);
        rig_finish(&rig, &actor, 0, 0);
        rig_send(&rig, &actor, faults[i]);
        char *const page = page_of(&rig);
        assert_in_order(page, WORDS("<main>", headlines[i], "FINISHED"));
        free(page);
    }
}

TEST(the_parts_come_in_order_and_names_stay_text)
{
    struct rig rig = rig_new(RETAIN_HISTORY);
    struct actor actor = {.pid = 1, .host = "<b id=host>"};
    rig_begin(&rig, &actor);
    rig_scope(&rig, &actor, "</script><img src=x>\"\n", 126);
    rig_finish(&rig, &actor, 0, 0);
    char *const page = page_of(&rig);

    assert_in_order(page,
                    WORDS("<section class=\"verdict crit\">", "OVER LIMIT", "over the limit of 90%",
                          "<svg", "Status", "Top peaks", "Dominant site", "end.head"));
    assert_contains(page, "&#60;/script&#62;&#60;img src=x&#62;&#34;\\n");
    assert_int_equal(count_in(page, "</script>"), 1);
    assert_int_equal(count_in(page, "<img") + count_in(page, "<b id"), 0);
    free(page);
}

TEST(thousands_of_long_names_cost_detail_and_not_the_peak)
{
    struct rig rig = rig_new(RETAIN_HISTORY);
    struct actor actor = {.pid = 1};
    uint64_t seed = 2;
    char site[SITE_NAME_LIMIT];
    memset(site, '<', sizeof site);
    rig_begin(&rig, &actor);
    for (unsigned i = 0; i < 8000; i++) {
        snprintf(site + 240, sizeof site - 240, ":%u", i);
        rig_scope(&rig, &actor, i == 4321 ? "spike.cpp:9" : site,
                  i == 4321 ? 120 : random_below(&seed, 50));
    }
    char *const page = page_of(&rig);
    assert_contains(page, "<li value=4322>spike.cpp:9");
    free(page);
}

TEST(many_ranks_keep_the_odd_run_and_the_highest_peak)
{
    struct rig rig = rig_new(RETAIN_HISTORY);
    for (int rank = 0; rank < 16; rank++) {
        struct actor actor = {.pid = 100 + rank, .device = rank};
        for (int run = 1; run <= 200; run++) {
            rig_begin(&rig, &actor);
            rig_scope(&rig, &actor, "a.cpp:1", rank == 7 && run == 33 ? 120 : 5);
            if (rank == 9 && run == 150)
                rig_finish(&rig, &actor, 512, 0);
            else if (run % 2)
                rig_finish(&rig, &actor, 0, 0);
            else
                rig_send(&rig, &actor,
                         (struct feed_event){EVENT_RUN_ENDED,
                                             .run_end = &(struct run_end){ENDING_SEEN, 9}});
        }
    }
    char *const page = page_of(&rig);
    assert_contains(page, "<h2>1,600 of 3,200 runs failed, stalled or lost records</h2>");
    assert_contains(page, "<span class=source>pid 109 dev 9, run 150</span><code>records-lost");
    assert_contains(page, "<span class=source>pid 107 dev 7, run 33</span><code>finished");
    assert_contains(page, "title=\"run 33: finished, 94%\"");
    assert_contains(page, "<b>1</b> over the <code>--fail-over</code> limit of 90%");
    assert_contains(page, " more. <code>scopetop report --json</code>");
    free(page);
}

TEST(a_page_with_no_run_says_why)
{
    struct rig rig = rig_new(RETAIN_HISTORY);
    struct source_info info = source_info_new(SOURCE_PROCESS, "job");
    info.visibility = VISIBILITY_NONE;
    info.problem = "refused <here>";
    rig_send(&rig, &(struct actor){0},
             (struct feed_event){EVENT_SOURCE_SEEN, .source_info = &info});
    char *const page = page_of(&rig);
    assert_contains(page, "No run was seen");
    assert_contains(page, "refused &#60;here&#62;");
    free(page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_has_its_lowest_and_highest_level),
        cmocka_unit_test(the_parts_come_in_order_and_names_stay_text),
        cmocka_unit_test(a_job_opens_with_its_verdict_and_its_suspect_comes_before_the_victims),
        cmocka_unit_test(runs_known_only_by_their_times_all_count_and_a_slow_one_is_shown),
        cmocka_unit_test(a_process_that_died_is_not_listed_as_finished),
        cmocka_unit_test(good_runs_never_head_a_report_that_fails),
        cmocka_unit_test(thousands_of_long_names_cost_detail_and_not_the_peak),
        cmocka_unit_test(many_ranks_keep_the_odd_run_and_the_highest_peak),
        cmocka_unit_test(a_page_with_no_run_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
