/* scopetop doctor and --layout, and what the other commands make of a build that lacks a name. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/format.h"
#include "base/memory.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/standin.h"
#include "support/testing.h"

static struct standin job;
static struct label pid;

static int stop_job(void **state)
{
    if (*job.directory)
        standin_stop(&job);
    job = (struct standin){0};
    return scratch_leave(state);
}

static void start(const char *options, const char *library, const char *pause)
{
    char *whole = library ? realpath(library, NULL) : NULL;
    standin_start(&job, "%s %s %s", options, whole ? "--library" : "", whole ? whole : "");
    standin_await(&job, pause, 1);
    pid = label_of("%d", (int)job.pid);
    free(whole);
}

/* Writes "renamed.so", in which `from` has become `to`, a name of the same length. */
static void write_renamed(const char *from, const char *to)
{
    char path[PATH_MAX];
    size_t length = 0;
    standin_built_file(path, "simulator4.so");
    char *bytes = scratch_read(path, &length);
    const size_t size = strlen(from) + 1;
    for (char *at = bytes; (at = memmem(at, length - (size_t)(at - bytes), from, size));)
        memcpy(at, to, size);
    scratch_write("renamed.so", bytes, length);
    free(bytes);
}

static void expect(struct program program, int status, const char *const *parts)
{
    assert_status(&program, status);
    for (; *parts; parts++)
        assert_contains(*program.out ? program.out : program.err, *parts);
    program_free(&program);
}

TEST(a_build_that_has_everything_exits_with_0)
{
    start("--stall-at 700", NULL, "stalled");
    expect(SCOPETOP("doctor", "-p", pid.text), 0,
           WORDS("All that this platform allows can be read", "platform a2a3sim", "device 0",
                 "record store", "timeouts: not on this platform"));
    expect(SCOPETOP("doctor", "--json", "-p", pid.text), 0,
           WORDS("\"all\"", "\"direct_readings\""));
}

TEST(what_hardware_hides_is_no_fault)
{
    start("--generation 7 --platform a5 --no-scope-stats --stall-at 700", NULL, "stalled");
    expect(SCOPETOP("doctor", "-p", pid.text), 0,
           WORDS("note     current buffer, direct readings", "scope stats are off"));
}

TEST(an_old_build_says_what_it_lacks_and_what_is_lost)
{
    char path[PATH_MAX];
    standin_built_file(path, "hardware1.so");
    expect(SCOPETOP("doctor", path), 1,
           WORDS("MISSING  outcome: how a run ended", "context = NativeRunContext<*>", "--layout"));
}

TEST(settings_that_hide_evidence_have_their_fix)
{
    setenv("ASCEND_GLOBAL_LOG_LEVEL", "3", 1);
    start("--stall-at 700", NULL, "stalled");
    unsetenv("ASCEND_GLOBAL_LOG_LEVEL");
    expect(SCOPETOP("doctor", "-p", pid.text), 1,
           WORDS("ASCEND_GLOBAL_LOG_LEVEL=3 hides the stall dump", "Fix: set it to 2"));
}

TEST(nothing_to_read_exits_with_2)
{
    char path[PATH_MAX];
    standin_built_file(path, "stripped.so");
    expect(SCOPETOP("doctor", path), 2,
           WORDS("no debug information", "Fix: build the runtime with -g"));
    scratch_write_text("notes.txt", "no library\n");
    expect(SCOPETOP("doctor", "notes.txt"), 2, WORDS("it is not a library"));
    expect(SCOPETOP("doctor", "absent.so"), 2, WORDS("cannot open absent.so"));
    expect(SCOPETOP("doctor", "-p", "2147483647"), 2, WORDS("no such process"));
}

TEST(one_line_of_layout_undoes_a_rename)
{
    write_renamed("dep_pool_start", "dep_pool_first");
    start("--stall-at 700 --no-device-library", "renamed.so", "stalled");
    expect(SCOPETOP("doctor", "-p", pid.text), 1,
           WORDS("record.dep_pool_tail = ScopeStatsRecord.dep_pool_start"));
    struct program report = SCOPETOP("report", "--stall-after", "1ms", "-p", pid.text);
    assert_contains(report.out, "ScopeStatsRecord.dep_pool_start");
    assert_null(strstr(report.out, "deps"));
    program_free(&report);

    scratch_write_text("names", "record.dep_pool_tail = {record}.dep_pool_first\n");
    report = SCOPETOP("report", "--stall-after", "1ms", "--layout", "names", "-p", pid.text);
    assert_contains(report.out, "deps");
    assert_null(strstr(report.out, "dep_pool_start"));
    program_free(&report);

    scratch_write_text("names", "\nrecord.dep_pool_tail\n");
    expect(SCOPETOP("report", "--layout", "names", "-p", pid.text), 2, WORDS("names:2: "));
}

static void check_files_are_shown(const char *library, const char *missing)
{
    start("--step --linger-ms 0", library, "idle");
    expect(SCOPETOP("report", "-p", pid.text), 0,
           WORDS(pid.text, missing, "FINISHED", "2,000 records"));
    standin_stop(&job);
    job = (struct standin){0};
}

TEST(a_process_that_cannot_be_read_is_listed_with_its_files)
{
    char path[PATH_MAX];
    standin_built_file(path, "stripped.so");
    check_files_are_shown(path, "no debug information");
    write_renamed("device_id_", "device_no_");
    check_files_are_shown("renamed.so", "DeviceRunner.device_id_");
    write_renamed("active_native_run_", "active_native_job_");
    check_files_are_shown("renamed.so", "DeviceRunner.active_native_run_");
}

#define DOCTOR_TEST(name) cmocka_unit_test_setup_teardown(name, scratch_enter, stop_job)

int main(void)
{
    const struct CMUnitTest tests[] = {
        DOCTOR_TEST(a_build_that_has_everything_exits_with_0),
        DOCTOR_TEST(what_hardware_hides_is_no_fault),
        DOCTOR_TEST(an_old_build_says_what_it_lacks_and_what_is_lost),
        DOCTOR_TEST(settings_that_hide_evidence_have_their_fix),
        DOCTOR_TEST(nothing_to_read_exits_with_2),
        DOCTOR_TEST(one_line_of_layout_undoes_a_rename),
        DOCTOR_TEST(a_process_that_cannot_be_read_is_listed_with_its_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
