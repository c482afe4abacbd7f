/* Finding processes and runners as they come and go, and surviving what they do. */
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#include "feed/live/fixture.h"
#include "runtime/process/search.h"

enum {
    EXIT_SKIPPED = 77
};

static int runs_with(int64_t records)
{
    int count = 0;
    ARRAY_EACH (run, &watcher.runs)
        count += run->records == records;
    return count;
}

TEST(sixteen_devices_at_once_and_no_inherited_copy)
{
    standin_start(&job, "--devices 16 --inherit --stall-at 1204 --hold-end --hold");
    watch(2000);
    UNTIL(runs_with(1204) == 16);
    standin_resume(&job);
    UNTIL(runs_with(2000) == 16);
    standin_resume(&job);
    UNTIL(watcher.runs_ended == 16);

    /* The parent's own runner, device 16, is a source; the children's copies of it are not. */
    unsigned devices = 0;
    UNTIL(watcher.session->sources.count == 17);
    ARRAY_EACH (source, &watcher.session->sources) {
        const struct source_info *info = &(*source)->info;
        devices |= 1U << info->device;
        assert_int_equal(info->pid == job.pid, info->device == 16);
        assert_int_equal(info->rank, info->device == 16 ? UNKNOWN : info->device);
    }
    assert_int_equal(devices, (1U << 17) - 1);
    standin_resume(&job);
    UNTIL(watcher.state == FEED_DONE);
}

TEST(runners_that_share_a_counter_miss_no_runs)
{
    standin_start(&job, "--runners 2 --runs 6 --wait --hold-end --hold");
    standin_await(&job, "ready", 1);
    watch(2000);
    UNTIL(watcher.session->sources.count == 2);
    for (size_t i = 0; i < 6; i++) {
        standin_resume(&job);
        UNTIL(run_number(i)->records == 2000);
    }
    ARRAY_EACH (source, &watcher.session->sources) {
        assert_int_equal(source_run_count(*source), 3);
        assert_int_equal((*source)->runs_missed, 0);
    }
}

TEST(a_runner_is_found_among_large_allocations)
{
    standin_start(&job, "--ballast-mib 256 --stall-at 700");
    standin_await(&job, "stalled", 1);
    watch(2000);
    UNTIL(run_number(0)->records == 700);
}

static bool note_address(void *context, uint64_t address)
{
    *(uint64_t *)context = address;
    return true;
}

TEST(the_search_needs_no_malloc_and_touches_no_fresh_page)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t size = 4096 * page;
    uint64_t *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(memory != MAP_FAILED);
    madvise(memory, size, MADV_NOHUGEPAGE);
    uint64_t *object = memory + (3000 * page + 192) / sizeof *memory;
    *object = 0x1122334455667788;

    struct process self;
    struct mapping mapping = {(uintptr_t)memory, (uintptr_t)memory + size, .private_data = true,
                              .path = ""};
    const struct mappings mappings = {.list = {&mapping, 1, 1}};
    uint64_t found = 0;
    assert_true(process_open(&self, getpid()));
    struct search *search =
        search_new(&self, &mappings, (struct search_goal){*object, 400000, note_address, &found});
    while (!search_step(search, 0))
        assert_in_range(search_percent(search), 0, 100);
    assert_int_equal(found, (uintptr_t)object);

    unsigned char resident[4096];
    int touched = 0;
    assert_int_equal(mincore(memory, size, resident), 0);
    for (size_t i = 0; i < sizeof resident; i++)
        touched += resident[i] & 1;
    assert_int_equal(touched, 1);
    search_free(search);
    process_close(&self);
    munmap(memory, size);
}

TEST(a_process_that_is_killed_mid_run_stays_with_its_records)
{
    standin_start(&job, "--stall-at 700");
    watch(2000);
    UNTIL(run_number(0)->records == 700);
    standin_kill(&job);
    UNTIL(watcher.state == FEED_DONE);
    assert_int_equal(run_number(0)->end.ending, ENDING_DIED);
    assert_true(watcher_source(&watcher, 0)->gone);
    assert_int_equal(latest_verdict(), VERDICT_KILLED);
}

TEST(kill_at_random_moments_does_no_harm)
{
    uint64_t seed = 9;
    for (int round = 0; round < 24; round++) {
        standin_start(&job, "--generation %d --runs 0 --records 20000 --linger-ms 3 --quiet",
                      round % 2 ? 7 : 4);
        watch(20000);
        UNTIL(watcher.runs.count > 0 && ARRAY_LAST(&watcher.runs).records > 0);
        /* Another process kills it, so that it can die in the middle of one of our reads. */
        const useconds_t delay = (useconds_t)random_below(&seed, 120000);
        const pid_t killer = fork();
        if (killer == 0)
            _exit(usleep(delay) | kill(job.pid, SIGKILL));
        while (watcher_step(&watcher))
            continue;
        waitpid(killer, NULL, 0);
        ARRAY_EACH (run, &watcher.runs)
            assert_true(run->ended && (run->end.ending != ENDING_SEEN || run->records == 20000));
        clean_up(NULL);
    }
}

static void check_garbage(const char *build)
{
    standin_start(&job, "%s --stall-at 1204 --garbage --lose-dep-gen --runs 2 --hold-end", build);
    watch(0);
    UNTIL(run_number(0)->records == 1204);
    int lies = 0;
    for (standin_resume(&job); standin_await_either(&job, "spoiled", "restored"); lies++) {
        /* Some fields are read only on attaching, or as a run begins. */
        struct watcher newcomer;
        watcher_open(&newcomer, (struct live_options){.pid = job.pid}, (struct workload){0});
        assert_true(watcher_catch_up(&newcomer));
        watcher_close(&newcomer);
        assert_true(watcher_catch_up(&watcher));
        standin_resume(&job);
    }
    assert_true(lies > 100);

    /* Whatever it made of that run, the next is read as ever. */
    standin_resume(&job);
    standin_resume(&job);
    standin_await(&job, "stalled", 1);
    watcher.workload.records = 2000;
    UNTIL(ARRAY_LAST(&watcher.runs).epoch == 2 && ARRAY_LAST(&watcher.runs).records == 1204);
    clean_up(NULL);
}

TEST(garbage_in_every_pointer_and_count_does_no_harm)
{
    check_garbage("--generation 4");
    check_garbage("--generation 7");
}

/* Runs a check as the first process of a namespace, where every process is one of ours. */
static void in_own_namespace(void (*check)(void))
{
    int status = 0;
    const pid_t outer = fork();
    if (outer == 0) {
        if (unshare(CLONE_NEWPID | CLONE_NEWNS) != 0)
            _exit(EXIT_SKIPPED);
        if (fork() != 0)
            _exit(wait(&status) > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 1);
        if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
            mount("proc", "/proc", "proc", 0, NULL) != 0)
            _exit(EXIT_SKIPPED);
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        check();
        _exit(clean_up(NULL));
    }
    assert_int_equal(waitpid(outer, &status, 0), outer);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED)
        skip();
    assert_int_equal(status, 0);
}

static void check_waiting_for_any_process(void)
{
    struct feed_progress progress = {0};
    watcher_open(&watcher, (struct live_options){0}, (struct workload){.records = 2000});
    assert_true(watcher_step(&watcher));
    watcher.feed.ops->describe(watcher.feed.self, &progress);
    assert_string_equal(progress.activity, "waiting for a runtime process");

    for (size_t i = 0; i < 2; i++) {
        standin_start(&job, "--stall-at 700");
        UNTIL(run_number(i)->records == 700);
        standin_stop(&job);
        UNTIL(watcher_source(&watcher, i)->gone);
    }
    job = (struct standin){0};
    assert_true(watcher_step(&watcher));
}

TEST(without_an_id_it_waits_for_processes_to_come_and_go)
{
    in_own_namespace(check_waiting_for_any_process);
}

static void check_reused_id(void)
{
    standin_start(&job, "--stall-at 700");
    watcher_open(&watcher, (struct live_options){0}, (struct workload){.records = 2000});
    UNTIL(run_number(0)->records == 700);
    watcher_step(&watcher);
    const pid_t id = job.pid;
    standin_stop(&job);

    const int last_id = open("/proc/sys/kernel/ns_last_pid", O_WRONLY | O_CLOEXEC);
    if (last_id < 0 || dprintf(last_id, "%d", id - 1) < 0)
        _exit(EXIT_SKIPPED);
    standin_start(&job, "--stall-at 1204");
    assert_int_equal(job.pid, id);
    standin_await(&job, "stalled", 1);
    UNTIL(run_number(1)->records == 1204);
    assert_int_equal(run_number(0)->records, 700);
    assert_int_equal(run_number(0)->end.ending, ENDING_DIED);
    assert_int_not_equal(run_number(0)->source, run_number(1)->source);
}

TEST(a_reused_id_is_another_source)
{
    in_own_namespace(check_reused_id);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(sixteen_devices_at_once_and_no_inherited_copy),
        LIVE_TEST(runners_that_share_a_counter_miss_no_runs),
        LIVE_TEST(a_runner_is_found_among_large_allocations),
        LIVE_TEST(the_search_needs_no_malloc_and_touches_no_fresh_page),
        LIVE_TEST(a_process_that_is_killed_mid_run_stays_with_its_records),
        LIVE_TEST(kill_at_random_moments_does_no_harm),
        LIVE_TEST(garbage_in_every_pointer_and_count_does_no_harm),
        LIVE_TEST(without_an_id_it_waits_for_processes_to_come_and_go),
        LIVE_TEST(a_reused_id_is_another_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
