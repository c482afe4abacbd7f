/* From a log's text to its failures: which there are, their codes, and the lines that are quoted.
 */
#include <string.h>

#include "base/buffer.h"
#include "model/summary/source_ranking.h"
#include "support/log_lines.h"
#include "support/play.h"
#include "support/program.h"
#include "support/testing.h"

struct log_case {
    const char *log;
    const char *failures; /* "kind code driver_code confidence resize", joined by "; " */
    const char *words;    /* that the first failure's text must hold, or NULL */
};

struct finding {
    struct buffer failures;
    struct buffer text; /* of the first: its summary, evidence and next steps, a line each */
};

static struct finding find_failures(struct play *play)
{
    struct finding found = {{0}, {0}};
    struct report_order order = report_order_of(play->session);
    ARRAY_EACH (run, &order.runs) {
        const struct verdict *const verdict = play_judge(play, *run);
        if (!verdict_kind_is_bad(verdict->kind))
            continue;
        const bool is_first = found.failures.length == 0;
        buffer_format(&found.failures, "%s%s %lld %lld %s %s", is_first ? "" : "; ",
                      verdict_kind_key(verdict->kind), (long long)verdict->code,
                      (long long)verdict->driver_code, confidence_key(verdict->confidence),
                      verdict->resize ? resize_key(verdict->resize) : "-");
        if (!is_first)
            continue;
        buffer_format(&found.text, "%s\n", verdict->summary);
        ARRAY_EACH (sentence, &verdict->evidence)
            buffer_format(&found.text, "%s\n", *sentence);
        ARRAY_EACH (sentence, &verdict->next)
            buffer_format(&found.text, "%s\n", *sentence);
    }
    report_order_free(&order);
    return found;
}

/* `second` may be NULL. */
static void check_logs(const char *first, const char *second, const char *failures,
                       const char *words)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    play_log(play, "a.log", first);
    if (second)
        play_log(play, "b.log", second);
    struct finding found = find_failures(play);
    if (strcmp(buffer_text(&found.failures), failures) != 0)
        fail_msg("\"%s\", not \"%s\", from:\n%s%s", buffer_text(&found.failures), failures, first,
                 second ? second : "");
    if (words)
        assert_contains(buffer_text(&found.text), words);
    buffer_free(&found.failures);
    buffer_free(&found.text);
    play_free(play);
}

/* Each also as a CI, a launcher and a terminal would leave it. */
static void check_cases(const struct log_case *cases, size_t count)
{
    static const char *const DRESSES[][2] = {{"", "\n"},
                                             {"2026-08-22T02:11:12.1234567Z ", "\r\n"},
                                             {"[1,2]<stderr>:\033[31m", "\033[0m\n"},
                                             {"\r 40%|##  |\r", "\n"}};
    for (const struct log_case *each = cases; each < cases + count; each++) {
        for (size_t dress = 0; dress < COUNT_OF(DRESSES); dress++) {
            struct buffer log = {0};
            for (const char *line = each->log; *line; line += strcspn(line, "\n") + 1)
                buffer_format(&log, "%s%.*s%s", DRESSES[dress][0], (int)strcspn(line, "\n"), line,
                              DRESSES[dress][1]);
            check_logs(buffer_text(&log), NULL, each->failures, each->words);
            buffer_free(&log);
        }
    }
}

#define CHECK_CASES(...)                                                                           \
    static const struct log_case CASES[] = {__VA_ARGS__};                                          \
    check_cases(CASES, COUNT_OF(CASES))

#define CORE_REPORT(reason)                                                                        \
    "EZ9999[PID: 900] 2026-07-01-10:00:00.1 (EZ9999): The error from device(chipId:1), there is "  \
    "an exception of aivec error, core id is 9, error code = 0, dump info: pc start: 0x12\n"       \
    "   TraceBack (most recent call last):\n"                                                      \
    "   The extend info: errcode:(0) errorStr: " reason ". fixp_error0 info: 0x3[FUNC:Print]\n"

#define WINDOW_DEADLOCK(time)                                                                      \
    DEVICE_AT(time, "FATAL: Task Allocator Deadlock - Task Ring Full! ring=2")                     \
    DEVICE_AT(time, "No reclaim progress for ~500 ms")

// clang-format off
TEST(minus_one_is_a_scope_overflow_only_in_the_runtimes_words)
{
    CHECK_CASES(
        {RAISED("finalize_native_run", "-1"), "runtime-error -1 0 unknown -", "doesn't show why"},
        {HOST("window must be a power of 2") RAISED("prepare_native_run", "-1"),
         "runtime-error -1 0 likely no", "a.log:1: window must be a power of 2\n"},
        {"[ERROR] shutdown: Core 3 is slow\n[ERROR] run: AICPU execution failed with rc=-1\n",
         "runtime-error -1 0 likely no", "Core 3 is slow"},
        {HOST(STATUS("1", "0")) RAISED("run", "-1"), "scope-too-large 1 0 proven yes", NULL},
        {HOST("DeviceRunner marked unusable by a prior AICore failure; refusing to run")
         RAISED("run_prepared", "-1"), "runtime-error -1 0 likely no", "an earlier failure"});
}

TEST(each_code_is_explained_and_its_detail_line_quoted)
{
    CHECK_CASES(
        {HOST(SYNC_FAILED("507018")) HOST(STATUS("0", "104"))
         HOST("error detail: sched_error_code=104 READY_QUEUE_OVERFLOW - no slot"),
         "runtime-error 104 507018 proven no", "a.log:3: error detail: sched_error_code=104 READY"},
        {RAISED("simpler_run", "-107"), "runtime-error 107 0 proven no", "NaN"},
        {HOST(STATUS("42", "0")) HOST("error detail: orch_error_code=42 NEW_CODE - new"),
         "runtime-error 42 0 proven no", "with code 42: error detail: orch_error_code=42 NEW_CODE"},
        {HOST("no such symbol") RAISED("register_callable", "-1000"), "runtime-error -1000 0 proven no",
         "no such symbol (code -1000)"},
        {RAISED("async-DMA workspace provisioning (mask=1)", "-1001"), "runtime-error -1001 0 proven no",
         "lacks what was asked for"},
        {"RuntimeError: RuntimeEnv: ring_heap is too small\n", "runtime-error 0 0 likely no",
         "RuntimeEnv: ring_heap is too small\na.log:1:"},
        {HOST("queue is busy") RAISED("launch_native_run", "-1007"), "runtime-error -1007 0 proven no",
         "queue is busy"},
        {SIMULATOR("[STALL thread=0 idle_iterations=9] TIMEOUT_EXIT after_idle_iterations=9"),
         "scheduler-stalled 100 0 unknown no", NULL});
}

TEST(a_graph_that_is_too_large_is_no_ring_deadlock)
{
    CHECK_CASES(
        {HOST("FATAL: Graph Too Large!") HOST("  Tasks:      used=64/64") HOST("  Graph heap: used=1/4096")
         HOST("  Requested: 9000 bytes + 1 task slot") HOST(STATUS("3", "0")),
         "graph-too-large 3 0 proven yes", "more task slots than the 64"},
        {HOST("FATAL(code=12): [GraphExecution] heap preflight failed: heap=4000/4096"),
         "graph-too-large 12 0 proven yes", "more heap than the 4 KiB"},
        {HOST("FATAL: Fanin Capacity Exhausted!") HOST("  Fanin:  used=128/128"),
         "graph-too-large 4 0 proven no", "limit of 128"},
        {HOST("FATAL: TensorMap Entry Pool Exhausted!"), "graph-too-large 11 0 proven no", "tensormap"},
        {RAISED("prepare_native_run", "-2"), "graph-too-large 2 0 proven yes", "ring_heap"});
}

TEST(a_failed_call_of_the_driver_is_named)
{
    CHECK_CASES(
        {HOST("rtSetDevice(6) failed: 507033") RAISED("simpler_init", "507033"),
         "driver-error 0 507033 proven no", "could not be opened: rtSetDevice(6)"},
        {HOST("BootstrapDispatcher: aclrtSynchronizeStream failed: 507018") RAISED("simpler_init", "507018"),
         "driver-error 0 507018 proven no", "during start-up"},
        {HOST("rtSetDevice(6) failed: 507033") HOST("ACL recent error message: EL0004: no memory"),
         "driver-error 0 507033 likely no", "a.log:2: ACL recent error message: EL0004: no memory"},
        {RAISED("simpler_init", "507018"), "driver-error 0 507018 likely no", "look at the device"},
        {HOST("halMemCtl failed with rc=13") RAISED("prepare_native_run", "13"),
         "driver-error 0 13 proven no", "denied access"},
        {HOST("[comm rank 3] HcclBarrier failed: 4") RAISED("comm_barrier", "-1"),
         "driver-error -1 0 proven no", "HcclBarrier"},
        {HOST("[comm rank 1] file_barrier('b') timed out after 9s waiting for rank 2"),
         "driver-error 0 0 likely no", "Look at rank 2"},
        {"RuntimeError: comm_init failed\n", "driver-error 0 0 likely no", "comm_init failed"},
        {HOST("rtMalloc failed: 207001 (size=4096)") HOST("Failed to allocate device memory for tensor 3"),
         "driver-error 0 207001 proven no", "4 KiB, for argument tensor 3"},
        {HOST("rtMalloc failed: 207001 (size=4096)") HOST("Failed to setup pooled static arena"),
         "runtime-error 0 207001 proven no", "the rings are too large"},
        {HOST(SYNC_FAILED("507057")), "driver-error 0 507057 proven no", "another device's memory"});
}

TEST(a_code_that_hides_its_cause_rules_nothing_out)
{
    CHECK_CASES(
        {HOST(SYNC_FAILED("507018")) HOST("AICore error 507018: bounded device drain failed: 507015"),
         "driver-error 0 507018 unknown maybe", "ASCEND_GLOBAL_LOG_LEVEL unset, or set it to 2"},
        {HOST("Stream sync timeout: stream=AICPU timeout_ms=9 device_id=5 block_dim=1"),
         "driver-error 0 507046 unknown maybe", "log/debug/device-5/"},
        {"[ERROR] run: rtStreamSynchronize (AICPU) failed: 507018\n[ERROR] TEST FAILED: launch_runtime failed: 507018\n",
         "driver-error 0 507018 unknown maybe", NULL},
        {"[ERROR] aclrtSynchronizeStream(stream) failed: 507034 (main.cpp:9)\n" CORE_REPORT("timeout or trap error"),
         "driver-error 0 507034 unknown maybe", "consequence, a.log:4: errorStr: timeout or trap error.\n"},
        {"RuntimeError: NPU function error: acl::AclrtSynchronizeStream(s), error code is 507048\n",
         "driver-error 0 507048 unknown maybe", NULL},
        {HOST(SYNC_FAILED("507011")), "driver-error 0 507011 unknown maybe", NULL},
        {HOST(SYNC_FAILED("507015")) CORE_REPORT("Illegal instruction"),
         "kernel-stalled 0 507015 likely no", "on core 9"});
}

TEST(a_dead_process_is_killed_unless_it_failed_first)
{
#define DIED(how) "RuntimeError: child process pid=77 exited before mailbox completion (" how ")\n"
    CHECK_CASES(
        {DIED("signal=9"), "killed 0 0 proven no", "process 77 died of SIGKILL"},
        {DIED("exit_status=3"), "killed 0 0 proven no", "with status 3"},
        {"Fatal Python error: Segmentation fault\n", "killed 0 0 proven no", "SIGSEGV"},
        {HOST(STATUS("0", "100")) HOST(STALL("7")) DIED("signal=6"), "kernel-stalled 100 0 proven no",
         "consequence, a.log:3: child process"});
}

TEST(what_a_job_gets_over_stays_quiet)
{
    CHECK_CASES(
        {"retry: last run failed with code 1\nRequested: 10 bytes\n[ERROR] loader: no cache\n", "", NULL},
        {RAISED("upload", "3") "upload failed: 507 Insufficient Storage\nrequests failed: 507123\n", "", NULL},
        {"[ERROR] train: [train.py:9] loss is NaN\nValueError: stop\n", "", NULL},
        {"    assert \"FATAL: Scope Deadlock Detected! (ring 1)\" not in output\n", "", NULL},
        {HOST_WARNS("[comm rank 0] fabric: import peer=1 -> 507899, using ipc"), "", NULL},
        {HOST_WARNS("aclrtMalloc failed: 207001, retrying"), "", NULL},
        {HOST("rtSetDevice(0) failed: 507033") GOOD_RUN("9", "1"), "", NULL},
        {HOST("cannot pin thread") "test_a PASSED\n", "", NULL},
        {DRIVER_AT("10:00:00", "feature is not supported"), "", NULL},
        {"[WARN] alloc: [ring.h:2] [TaskAllocator ring=1] BLOCKED: tasks=3/4, on=task, spins=1\n"
         "[INFO] exit: [cold.cpp:8] Thread 0: PTO2 completed tasks 9/9\n", "", NULL});
}

TEST(an_unknown_error_counts_if_the_run_then_failed)
{
    CHECK_CASES(
        {HOST("a new kind of trouble") HOST("giving up") "OSError: no\n", "runtime-error 0 0 likely no",
         "a.log:1: a new kind of trouble\nconsequence, a.log:2: giving up\n"},
        {DRIVER_AT("10:00:00", "link is down") "FAILED t.py::test_a\n", "runtime-error 0 0 likely no",
         "link is down"},
        {HOST("a new kind of trouble") FAILED_RUN_ENDS("9", "1") GOOD_RUN("9", "2"),
         "runtime-error 0 0 unknown -", "a new kind of trouble"},
        {HOST("harmless") GOOD_RUN("9", "1") HOST("fatal") RAISED("simpler_run", "-1"),
         "runtime-error -1 0 likely no", "fatal (code -1)"},
        {SIMULATOR("a new kind of trouble"), "runtime-error 0 0 unknown -", "without showing how"});
}

TEST(what_follows_a_failure_is_no_new_one)
{
#define POISONED HOST(SYNC_FAILED("507018")) RAISED("run_prepared", "507018")
    CHECK_CASES(
        {"E   " RAISED("finalize_native_run", "-100") HOST(SYNC_FAILED("507018")) HANG
         HOST("rtFree failed: 507899") "FAILED t.py::a - " RAISED("finalize_native_run", "-100")
         "FAILED t.py::a - RuntimeError: finalize_native_run failed with code -1...\n",
         "kernel-stalled 100 507018 proven no", "consequence, a.log:6: rtFree failed: 507899\n"},
        {POISONED HOST("DeviceRunner marked unusable by a prior AICore failure; refusing to run")
         RAISED("run_prepared", "-1") HOST("rtStreamCreate (AICPU) failed: 507899")
         RAISED("simpler_init", "507899"), "driver-error 0 507018 unknown maybe",
         "consequence, a.log:5: rtStreamCreate"},
        {HANG HOST("could not unload the library"), "kernel-stalled 100 0 proven no", NULL},
        {POISONED POISONED, "driver-error 0 507018 unknown maybe; driver-error 0 507018 unknown maybe", NULL},
        {HANG HOST("no such symbol") RAISED("register_callable", "-1000"),
         "kernel-stalled 100 0 proven no; runtime-error -1000 0 proven no", NULL});
}
// clang-format on

TEST(host_device_and_driver_logs_give_one_failure_in_any_order)
{
    static const char *const LOGS[] = {
        HOST_AT("10:00:02", SYNC_FAILED("507018")) RAISED("run", "507018"),
        WINDOW_DEADLOCK("10:00:00"),
        DRIVER_AT("10:00:01", "Aicpu kernel execute failed, device_id=3, errorCode=0x2a.")};
    for (size_t first = 0; first < 3; first++) {
        for (size_t step = 1; step < 3; step++) {
            char *const two = memory_format("%s%s", LOGS[first], LOGS[(first + step) % 3]);
            const char *const third = LOGS[(first + 2 * step) % 3];
            char *const all = memory_format("%s%s", two, third);
            check_logs(all, NULL, "reclaim-stalled 3 507018 proven maybe",
                       "Task Ring Full! ring=2\n");
            check_logs(two, third, "reclaim-stalled 3 507018 proven maybe", NULL);
            free(all);
            free(two);
        }
    }
}

TEST(a_device_failure_goes_with_the_host_error_of_its_own_time)
{
    static const char HOST_LOG[] = HOST_AT("10:00:02", SYNC_FAILED("507018"));
    check_logs(HOST_LOG, WINDOW_DEADLOCK("08:20:00"),
               "reclaim-stalled 3 0 proven maybe; driver-error 0 507018 unknown maybe", NULL);
    check_logs(HOST_LOG, WINDOW_DEADLOCK("18:00:00"), "reclaim-stalled 3 507018 proven maybe",
               NULL);
    check_logs(HOST_AT("10:00:02", "rtSetDevice(0) failed: 507033")
                   RAISED("simpler_init", "507033"),
               WINDOW_DEADLOCK("10:00:00"),
               "reclaim-stalled 3 0 proven maybe; driver-error 0 507033 proven no", NULL);
}

TEST(an_exception_finds_its_error_in_the_hosts_own_file)
{
    check_logs(RAISED("prepare_native_run", "-1000"), HOST("no such symbol"),
               "runtime-error -1000 0 proven no", "b.log:1: no such symbol");
}

TEST(a_copy_of_a_log_adds_no_failure)
{
    check_logs(HANG, "started\n" HANG, "kernel-stalled 100 0 proven no", NULL);
}

TEST(a_quote_ends_with_its_line_and_cites_it)
{
    check_logs(RAISED("simpler_run", "-5") "closing (this takes a while)\n", NULL,
               "runtime-error 5 0 proven no", "a.log:1: simpler_run failed with code -5\n");
    /* The first line is 100 long, as if a terminal had cut it. */
    check_logs(HOST("the orchestration library lacks an entry fn") "step 12\n" RAISED("run", "-1"),
               NULL, "runtime-error -1 0 likely no",
               "a.log:1: the orchestration library lacks an entry fn\n");
    check_logs("[INFO] start: [a.cpp:1] begun\nFATAL: Task Allocator Deadlock - Task Ring "
               "Full!\nstep 12\n",
               NULL, "reclaim-stalled 3 0 unknown maybe",
               "a.log:2: FATAL: Task Allocator Deadlock - Task Ring Full!\n");
    check_logs(
        "[ERROR] AICPU(41,aicpu_scheduler):2026-07-01-10:00:00.000.050 [device_log.cpp:84]47 run\n"
        "\"[a.cpp:4] FATAL(code=9): no weights\"\n",
        NULL, "runtime-error 9 0 proven no", "a.log:2: FATAL(code=9): no weights\n");
}

TEST(ranks_that_share_a_log_each_get_their_own_stall)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    // clang-format off
    play_log(play, "job.log",
             "[chip_process pid=11 dev=0] ready\n[chip_process pid=12 dev=1] ready\n"
             SIMULATOR(STALL("5")) SIMULATOR(STALL("6"))
             HOST(STATUS("0", "100")) HOST(STALL("5")) FAILED_RUN_ENDS("11", "1")
             HOST(STATUS("0", "100")) HOST(STALL("6")) FAILED_RUN_ENDS("12", "1")
             "RuntimeError: chip_process dev=0: " RAISED("finalize_native_run", "-100"));
    // clang-format on
    struct report_order order = report_order_of(play->session);
    assert_int_equal(order.runs.count, 2);
    ARRAY_EACH (run, &order.runs)
        assert_int_equal(play_judge(play, *run)->task, 5 + (*run)->source->info.device);
    report_order_free(&order);
    play_free(play);
}

TEST(a_rare_failure_outlives_repeats_and_the_rest_are_counted)
{
    enum {
        REPEATS = 2500
    };
    struct buffer log = {0};
    for (int i = 0; i < 2 * REPEATS; i++)
        buffer_add_text(&log, i == REPEATS ? HOST("FATAL: Fanin Spill Pool Overflow!")
                                                 RAISED("run", "-4") HANG
                                           : HANG);
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    play_log(play, "job.log", buffer_text(&log));
    struct finding found = find_failures(play);
    assert_contains(buffer_text(&found.failures), "fanin-spill");
    assert_true(play->session->failures_dropped > 0);
    assert_int_equal((int64_t)play->session->sources.items[0]->runs.count +
                         play->session->failures_dropped,
                     2 * REPEATS + 1);
    buffer_free(&found.failures);
    buffer_free(&found.text);
    buffer_free(&log);
    play_free(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(minus_one_is_a_scope_overflow_only_in_the_runtimes_words),
        cmocka_unit_test(each_code_is_explained_and_its_detail_line_quoted),
        cmocka_unit_test(a_graph_that_is_too_large_is_no_ring_deadlock),
        cmocka_unit_test(a_failed_call_of_the_driver_is_named),
        cmocka_unit_test(a_code_that_hides_its_cause_rules_nothing_out),
        cmocka_unit_test(a_dead_process_is_killed_unless_it_failed_first),
        cmocka_unit_test(what_a_job_gets_over_stays_quiet),
        cmocka_unit_test(an_unknown_error_counts_if_the_run_then_failed),
        cmocka_unit_test(what_follows_a_failure_is_no_new_one),
        cmocka_unit_test(host_device_and_driver_logs_give_one_failure_in_any_order),
        cmocka_unit_test(a_device_failure_goes_with_the_host_error_of_its_own_time),
        cmocka_unit_test(an_exception_finds_its_error_in_the_hosts_own_file),
        cmocka_unit_test(a_copy_of_a_log_adds_no_failure),
        cmocka_unit_test(a_quote_ends_with_its_line_and_cites_it),
        cmocka_unit_test(ranks_that_share_a_log_each_get_their_own_stall),
        cmocka_unit_test(a_rare_failure_outlives_repeats_and_the_rest_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
