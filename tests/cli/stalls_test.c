/* A stalled run's kernel and tasks, from a log and the files beside it. */
#include "base/buffer.h"
#include "support/report.h"
#include "support/scratch.h"
#include "support/testing.h"

#define LINE(text) "[INFO] dump: [cold.cpp:1] [STALL thread=0 idle_iterations=900] " text "\n"
#define TIMEOUT(detail) LINE("TIMEOUT_EXIT after_idle_iterations=900" detail)
#define S1(id)                                                                                     \
    TIMEOUT(" sub_class=S1:running-stalled completed=20/23 running=1 ready=0 waiting=2 "           \
            "orch_done=1 stuck_task_id=" id " stuck_core=9")
#define RUNNING(id, fanin)                                                                         \
    LINE("TASK ring=2 task_id=" id " state=RUNNING " fanin "=2/2 kernels=[aic:-1 aiv0:1 aiv1:-1] " \
         "running_on=[owner_thread=0 cores=[core=9(aiv0)]]")
#define WAITING(id, kernel)                                                                        \
    LINE("TASK ring=2 task_id=" id " state=WAIT    fanin_refcount=1/2 kernels=[aic:" kernel        \
         " aiv0:-1 aiv1:-1] missing_deps=1")
#define SUMMARY(total, counts)                                                                     \
    LINE("SUMMARY completed=20/" total " last_progress_iteration=20 " counts)
#define CLUSTER(id, state)                                                                         \
    LINE("CLUSTER cluster_id=0 aic=core0(idle) aiv0=core9(busy kernel=1 task=" id                  \
         " cond_reg_state=" state ") aiv1=core10(idle)")
#define FAILED                                                                                     \
    "[ERROR] v: PTO2 runtime failed: orch_error_code=0 sched_error_code=100 runtime_status=-100\n"

/* Tasks 17, 18 and 19 of ring 2. */
#define T17 "8589934609"
#define T18 "8589934610"
#define T19 "8589934611"
#define DUMP(state)                                                                                \
    RUNNING(T17, "fanin_refcount")                                                                 \
    WAITING(T18, "2")                                                                              \
    WAITING(T19, "0")                                                                              \
    SUMMARY("23", "scan_ready=0 scan_waiting=2 scan_running=1") CLUSTER(T17, state)

static const char HANG[] = S1(T17) DUMP("ack") FAILED;

static const char CONFIG[] =
    "KERNELS = [{'func_id': 0, 'name': 'load', 'source': 'load.cpp', 'core_type': 'aic'},\n"
    "  {'func_id': 1, 'name': 'norm', 'source': 'norm.cpp', 'core_type': 'aiv'},\n"
    "  {'func_id': 2, 'name': 'gemm', 'source': 'gemm.cpp', 'core_type': 'aic'}]\n";

#define NAME_MAP(name) "{\"level\": 2, \"callable_id_to_name\": {\"1\": \"" name "\"}}"

static const char DEPS[] =
    "{\"tasks\": [{\"task_id\": \"" T17 "\", \"kernel_ids\": [-1, 1, -1]},"
    " {\"task_id\": \"" T18 "\", \"kernel_ids\": [2, -1, -1]},"
    " {\"task_id\": \"" T19 "\", \"kernel_ids\": [0, -1, -1]}],"
    " \"edges\": [{\"pred\": \"" T17 "\", \"succ\": \"" T18 "\"},"
    " {\"pred\": \"" T18 "\", \"succ\": \"" T19 "\"}, {\"pred\": \"5\", \"succ\": \"" T19 "\"}]}";

#define assert_verdict(report, key, text) assert_field(report, "/runs/0/verdict/" key, text)
#define assert_says(report, key, text)                                                             \
    assert_contains(report_at(report, "/runs/0/verdict/" key), text)

static struct report report_on(const char *log)
{
    scratch_write_text("run.log", log);
    return REPORT("--log", "run.log");
}

static void assert_named(struct report report, const char *name)
{
    assert_verdict(&report, "kernel/id", "1");
    assert_verdict(&report, "kernel/name", name);
    report_free(&report);
}

TEST(the_headline_names_the_kernel_its_core_and_what_waits)
{
    scratch_write_text("kernel_config.py", CONFIG);
    struct report report = report_on(HANG);
    assert_status(&report.program, 1);
    assert_verdict(&report, "kind", "kernel-stalled");
    assert_verdict(
        &report, "summary",
        "norm (kernel 1) never returned on core 9, as task 17 of ring 2; 2 tasks wait for it");
    assert_says(&report, "next", "--func-id 1 ");
    assert_field(&report, "/runs/0/unfinished/0/state", "running");
    assert_field(&report, "/runs/0/unfinished/1/kernel", "gemm");
    assert_field(&report, "/runs/0/unfinished/1/waits_for", "null");
    report_free(&report);

    struct program text = SCOPETOP("report", "--log", "run.log");
    assert_contains(text.out, "running on core 9");
    program_free(&text);
    struct program page = SCOPETOP("report", "--html", "--log", "run.log");
    assert_contains(page.out, "gemm");
    program_free(&page);
}

TEST(every_generation_and_both_runtimes_give_the_same_task)
{
    static const char *const LOGS[] = {
        DUMP("ack") TIMEOUT(""),
        TIMEOUT("") RUNNING(T17, "fanin_met")
            SUMMARY("21", "scan_ready=0 scan_waiting=0 scan_running=1"),
        "[STALL thread=0] SLOT core=9 slot=running token=4 bank=0 task_id=0x200000011 block=0/1 "
        "function_bin_addr=0x10 src_payload=0x20\n" S1("0x200000011")
            RUNNING("0x200000011", "fanin_refcount") CLUSTER("0x200000011", "ack"),
    };
    for (size_t i = 0; i < sizeof LOGS / sizeof *LOGS; i++) {
        struct report report = report_on(LOGS[i]);
        assert_int_equal(report_run_count(&report), 1);
        assert_verdict(&report, "kind", "kernel-stalled");
        assert_verdict(&report, "task", "17");
        assert_verdict(&report, "kernel/core", "9");
        assert_named(report, "null");
    }
}

static void assert_scheduler_stall(const char *log, const char *stall, const char *words)
{
    struct report report = report_on(log);
    assert_verdict(&report, "kind", "scheduler-stalled");
    assert_verdict(&report, "stall", stall);
    assert_verdict(&report, "task", "17");
    assert_says(&report, "summary", words);
    report_free(&report);
}

TEST(stalls_that_are_not_in_a_kernel_are_told_apart)
{
    assert_scheduler_stall(
        S1(T17) DUMP("fin ANOMALY cond_tok=4 running_tok=4 pending_tok=-1") FAILED,
        "completion-missed", "the scheduler missed the end of kernel 1 on core 9");
    assert_scheduler_stall(TIMEOUT("") LINE("TASK ring=2 task_id=" T17
                                            " state=READY   fanin_refcount=2/2 "
                                            "kernels=[aic:4 aiv0:-1 aiv1:-1]")
                               SUMMARY("21", "scan_ready=1 scan_waiting=0 scan_running=0") FAILED,
                           "not-dispatched", "kernel 4 is ready, and no core takes it");
    assert_scheduler_stall(
        TIMEOUT("") LINE("TASK ring=2 task_id=0x200000011 state=ASYNC_WAIT fanin_refcount=2/2 "
                         "subtasks_done=1/1")
            SUMMARY("21", "scan_ready=0 scan_waiting=0 scan_running=0 "
                          "scan_async_wait=1") "[ASYNC_WAIT reason=timeout entry=0 "
                                               "cond=0] task_token=" T17 " normal_done=1 waiting=1 "
                                               "conditions=1 engine=SDMA type=0 "
                                               "addr=0x10 cookie=0x0 expected=4 "
                                               "observed=3 retired=0\n" FAILED,
        "async-wait", "waits for a transfer or a peer");
    struct report report = REPORT("--log", "run.log");
    assert_says(&report, "evidence", "a counter to reach 4, which stands at 3");
    report_free(&report);
}

TEST(a_dump_alone_is_no_failure_but_gives_a_lead)
{
    struct report report = report_on(DUMP("ack"));
    assert_status(&report.program, 0);
    assert_verdict(&report, "kernel", "null");
    assert_says(&report, "summary", "a stall dump, but no timeout");
    assert_says(&report, "next/0", "Start with kernel 1: the last stall dump has it on core 9");
    report_free(&report);
}

TEST(a_cut_list_is_said_to_be_cut)
{
    struct report report = report_on(TIMEOUT("") RUNNING(T17, "fanin_refcount") WAITING(
        T18, "2") SUMMARY("51", "scan_ready=0 scan_waiting=30 scan_running=1") FAILED);
    assert_says(&report, "evidence", "it has 1 of the 30 tasks that are waiting");
    assert_verdict(&report, "kernel/waiters", "30");
    report_free(&report);
}

TEST(counts_of_reused_slots_are_not_believed)
{
    struct report report =
        report_on(RUNNING(T17, "fanin_refcount") RUNNING(T17, "fanin_refcount")
                      SUMMARY("21", "scan_ready=0 scan_waiting=0 scan_running=2") TIMEOUT(""));
    assert_verdict(&report, "task", "17");
    assert_field(&report, "/runs/0/tasks/running", "null");
    report_free(&report);
}

TEST(ranks_that_interleave_keep_their_own_dumps)
{
    struct report report = report_on("[rank0]: " S1(T17) "[rank1]: " S1(T18) "[rank1]: " RUNNING(
        T18, "fanin_refcount") "[rank0]: " RUNNING(T17, "fanin_refcount") "[rank1]: " WAITING(T19,
                                                                                              "2"));
    assert_int_equal(report_run_count(&report), 2);
    const struct report *const both = &report;
    const bool in_order = *report_at(both, "/runs/0/rank") == '0';
    assert_field(both, in_order ? "/runs/0/unfinished/0/task" : "/runs/1/unfinished/0/task", "17");
    assert_field(both, in_order ? "/runs/1/unfinished/1/task" : "/runs/0/unfinished/1/task", "19");
    report_free(&report);
}

TEST(an_exception_is_the_kernels_fault)
{
    struct report report = report_on("The extend info: errcode:(0x40, 0, 0) errorStr: MTE accesses "
                                     "an invalid address. fixp_error0 info: 0\n" S1(T17) FAILED);
    assert_verdict(&report, "kernel/fault", "MTE accesses an invalid address");
    assert_says(&report, "summary", "crashed on core 9");
    report_free(&report);
}

TEST(what_is_unknown_comes_with_the_way_to_learn_it)
{
    struct report report = report_on(S1(T17) FAILED);
    assert_verdict(&report, "kernel/id", "null");
    assert_says(&report, "next", "--log-level info");
    assert_says(&report, "next", "deps.json");
    report_free(&report);
    report = report_on(HANG);
    assert_says(&report, "next", "--names");
    report_free(&report);
}

TEST(deps_json_gives_the_kernel_and_the_producers)
{
    scratch_write_text("deps.json", DEPS);
    scratch_write_text("name_map_a.json", NAME_MAP("norm"));
    assert_named(report_on(S1(T17) FAILED), "norm");
    struct report report = report_on(HANG);
    assert_field(&report, "/runs/0/unfinished/2/waits_for", "[ { \"ring\": 2, \"task\": 18 } ]");
    report_free(&report);
}

TEST(a_name_that_could_be_another_programs_is_not_shown)
{
    scratch_write_text("name_map_a.json", NAME_MAP("norm"));
    scratch_write_text("name_map_b.json", NAME_MAP("rope"));
    struct report report = report_on(HANG);
    assert_says(&report, "evidence", "disagree");
    assert_named(report, "null");
    assert_named(REPORT("--log", "run.log", "--names", "name_map_b.json"), "rope");

    scratch_write_text("other/run.log", HANG);
    scratch_write_text("other/kernel_config.py", "KERNELS = [{'func_id': 1, 'source': 'a.cpp'}]");
    report = REPORT("--log", "other/run.log");
    assert_says(&report, "evidence", "is another program's: it has no kernel 2");
    assert_named(report, "null");
}

#define SPAN(inv, hid)                                                                             \
    "[STRACE] v=1 pid=7 tid=7 inv=" inv " hid=" hid " depth=0 name=chip.run ts=" inv "000 dur=5 "  \
    "\n"

TEST(one_file_does_not_name_the_kernels_of_several_programs)
{
    scratch_write_text("name_map.json", NAME_MAP("norm"));
    assert_named(report_on(S1(T17) DUMP("ack") FAILED SPAN("1", "a1") SPAN("2", "a1")), "norm");
    struct report report = report_on(S1(T17) DUMP("ack") FAILED SPAN("1", "a1") SPAN("2", "b2"));
    assert_says(&report, "evidence", "the process has 2 programs");
    assert_named(report, "null");
}

TEST(names_are_found_in_a_folder_and_above_a_prefix)
{
    char *const records = report_read_capture("kernel-hang-after-orch");
    scratch_write_text("work/kernel_config.py", CONFIG);
    scratch_write_text("work/dfx_outputs/rank0/d0/scope_stats/scope_stats.jsonl", records);
    scratch_write_text("logs/run.log", HANG);
    assert_named(REPORT("--log", "logs/run.log"), "null");
    assert_named(REPORT("--log", "logs/run.log", "work"), "norm");
    assert_named(REPORT("--log", "logs/run.log", "--names", "work"), "norm");
    free(records);
}

TEST(a_capture_keeps_its_names_and_takes_none_from_here)
{
    scratch_write_text("run.log", HANG);
    struct program unnamed = SCOPETOP("record", "--once", "--log", "run.log", "-o", "unnamed.cap");
    scratch_write_text("name_map.json", NAME_MAP("norm"));
    struct program named = SCOPETOP("record", "--once", "--log", "run.log", "-o", "named.cap");
    scratch_write_text("name_map.json", NAME_MAP("rope"));
    assert_named(REPORT("named.cap"), "norm");
    assert_named(REPORT("unnamed.cap"), "null");
    assert_named(REPORT("unnamed.cap", "--names", "name_map.json"), "rope");
    program_free(&unnamed);
    program_free(&named);
}

TEST(a_file_of_names_that_cant_be_used_says_why)
{
    scratch_write_text("name_map.json", "{\"level\": 2, \"callable");
    struct report report = report_on(HANG);
    assert_says(&report, "evidence", "name_map.json is not used: its JSON is cut short");
    report_free(&report);
    struct program given = SCOPETOP("report", "--log", "run.log", "--names", "name_map.json");
    assert_status(&given, 2);
    assert_contains(given.err, "--names: name_map.json: its JSON is cut short");
    program_free(&given);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_headline_names_the_kernel_its_core_and_what_waits),
        SCRATCH_TEST(every_generation_and_both_runtimes_give_the_same_task),
        SCRATCH_TEST(stalls_that_are_not_in_a_kernel_are_told_apart),
        SCRATCH_TEST(a_dump_alone_is_no_failure_but_gives_a_lead),
        SCRATCH_TEST(a_cut_list_is_said_to_be_cut),
        SCRATCH_TEST(counts_of_reused_slots_are_not_believed),
        SCRATCH_TEST(ranks_that_interleave_keep_their_own_dumps),
        SCRATCH_TEST(an_exception_is_the_kernels_fault),
        SCRATCH_TEST(what_is_unknown_comes_with_the_way_to_learn_it),
        SCRATCH_TEST(deps_json_gives_the_kernel_and_the_producers),
        SCRATCH_TEST(a_name_that_could_be_another_programs_is_not_shown),
        SCRATCH_TEST(one_file_does_not_name_the_kernels_of_several_programs),
        SCRATCH_TEST(names_are_found_in_a_folder_and_above_a_prefix),
        SCRATCH_TEST(a_capture_keeps_its_names_and_takes_none_from_here),
        SCRATCH_TEST(a_file_of_names_that_cant_be_used_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
