/* A kernel that hangs in the stand-in, as the live feed, a report and a capture show it. */
#include "feed/live/fixture.h"
#include "model/diagnosis/unfinished.h"
#include "support/report.h"
#include "support/scratch.h"

#define HANG "--stall-at 700 --hung-tasks 1000 "

static const struct task_state *tasks_now(void)
{
    const struct run *const run = run_number(0)->epoch ? watcher_snapshot(&watcher, 0)->run : NULL;
    return run ? task_history_at(&run->tasks, INT64_MAX) : NULL;
}

static struct report report_on_job(void)
{
    return REPORT("--stall-after", "20ms", "-p", label_of("%d", job.pid).text);
}

static void assert_hung(struct report report, const char *name)
{
    assert_status(&report.program, 1);
    assert_field(&report, "/runs/0/verdict/kind", "no-progress");
    assert_field(&report, "/runs/0/verdict/kernel/id", "1");
    assert_field(&report, "/runs/0/verdict/kernel/name", name);
    assert_field(&report, "/runs/0/verdict/kernel/core", "4");
    assert_field(&report, "/runs/0/verdict/kernel/waiters", "999");
    assert_field(&report, "/runs/0/unfinished/1/waits_for", "[ { \"ring\": 2, \"task\": 1 } ]");
    assert_contains(report_at(&report, "/runs/0/verdict/evidence"), "is cut");
    report_free(&report);
}

TEST(every_generation_names_the_kernel_from_its_image_with_stats_off)
{
    static const int GENERATIONS[] = {1, 2, 4, 5, 7};
    for (size_t i = 0; i < COUNT_OF(GENERATIONS); i++) {
        standin_start(&job, HANG "--no-scope-stats --generation %d", GENERATIONS[i]);
        standin_await(&job, "stalled", 1);
        assert_hung(report_on_job(), "device");
        standin_stop(&job);
    }
}

TEST(a_name_map_above_the_prefix_outranks_the_image_and_goes_into_a_capture)
{
    standin_start(&job, HANG);
    standin_await(&job, "stalled", 1);
    char *const map = memory_format("%s/name_map_case.json", job.directory);
    char *const capture = memory_format("%s/hang.cap", job.directory);
    scratch_write_text(map, "{\"level\": 2, \"callable_id_to_name\": {\"1\": \"norm\"}}");
    assert_hung(report_on_job(), "norm");

    struct program record = SCOPETOP("record", "--once", "--stall-after", "20ms", "-o", capture,
                                     "-p", label_of("%d", job.pid).text);
    assert_status(&record, 0);
    standin_kill(&job);
    assert_int_equal(remove(map), 0);
    assert_hung(REPORT("--stall-after", "20ms", capture), "norm");
    program_free(&record);
    free(map);
    free(capture);
}

TEST(the_tasks_are_withdrawn_when_the_run_goes_on)
{
    standin_start(&job, HANG "--hold-end");
    standin_await(&job, "stalled", 1);
    watch(2000);
    UNTIL(tasks_now() != NULL);
    assert_int_equal(tasks_now()->counts[TASK_WAITING], 999);
    standin_resume(&job);
    standin_await(&job, "collected", 1);
    UNTIL(tasks_now() == NULL);
    assert_false(run_number(0)->ended);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(every_generation_names_the_kernel_from_its_image_with_stats_off),
        LIVE_TEST(a_name_map_above_the_prefix_outranks_the_image_and_goes_into_a_capture),
        LIVE_TEST(the_tasks_are_withdrawn_when_the_run_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
