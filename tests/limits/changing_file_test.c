/*
 * The runtime truncates and rewrites its file in place, perhaps while we read it.
 *
 * To change the file at a known moment, its third line is stray text and standard error is a full
 * pipe: the program stops at its warning, just into the file, until the test empties the pipe.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <json.h>

#include "base/memory.h"
#include "limits/sample.h"
#include "support/scratch.h"
#include "support/testing.h"

enum {
    SCOPES = 10000,
    RECORDS = 2 * SCOPES + 2,
    TIMEOUT_MS = 120000,
};

static const char PATH[] = "scope_stats.jsonl";

static void write_run(const char *path, int scopes)
{
    struct buffer run = {0};
    sample_add_run(&run, scopes, 100);
    const char *const rest = strchr(strchr(run.bytes, '\n') + 1, '\n') + 1;
    struct buffer file = {0};
    buffer_format(&file, "%.*sstray text\n%s", (int)(rest - run.bytes), run.bytes, rest);
    sample_write(path, &file);
    buffer_free(&run);
}

/* Gives the number of bytes that filled it. */
static size_t open_full_pipe(int ends[2])
{
    assert_return_code(pipe2(ends, O_CLOEXEC), errno);
    const size_t size = (size_t)fcntl(ends[1], F_GETPIPE_SZ);
    char *const filler = memory_new(size, 1);
    assert_int_equal(write(ends[1], filler, size), size);
    free(filler);
    return size;
}

static struct program report_during(void (*change)(void))
{
    write_run(PATH, SCOPES);
    struct pollfd first_read = {.fd = inotify_init1(IN_CLOEXEC), .events = POLLIN};
    assert_return_code(inotify_add_watch(first_read.fd, PATH, IN_ACCESS), errno);
    int ends[2];
    const size_t filler = open_full_pipe(ends);
    struct program_plan plan = CAPPED_REPORT(PATH);
    plan.errors = ends[1];
    struct program report = program_start(plan);
    close(ends[1]);

    assert_int_equal(poll(&first_read, 1, TIMEOUT_MS), 1);
    close(first_read.fd);
    change();

    struct buffer errors = {0};
    char chunk[BUFSIZ];
    for (ssize_t count; (count = read(ends[0], chunk, sizeof chunk)) > 0;)
        buffer_add(&errors, chunk, (size_t)count);
    close(ends[0]);
    program_wait(&report);
    buffer_drop_front(&errors, filler);
    free(report.err);
    report.err = buffer_release(&errors);
    return report;
}

static int64_t count_records(const struct program *report)
{
    json_object *const json = json_tokener_parse(report->out);
    json_object *records = NULL;
    assert_int_equal(json_pointer_get(json, "/runs/0/records", &records), 0);
    const int64_t count = json_object_get_int64(records);
    json_object_put(json);
    return count;
}

/* What was read is kept, the user is told, and the run does not pass for a whole one. */
static void assert_change_is_reported(void (*change)(void))
{
    struct program report = report_during(change);
    assert_status(&report, 1);
    assert_contains(report.err, "changed while it was read");
    assert_in_range(count_records(&report), 1, RECORDS - 1);
    assert_null(strstr(report.out, "\"finished\""));
    program_free(&report);
}

static void empty_it(void)
{
    assert_return_code(truncate(PATH, 0), errno);
}

static void cut_it(void)
{
    assert_return_code(truncate(PATH, 1000000), errno);
}

TEST(a_file_shrinks)
{
    assert_change_is_reported(empty_it);
    assert_change_is_reported(cut_it);
}

static void write_a_shorter_run_over_it(void)
{
    write_run(PATH, SCOPES / 2);
}

TEST(a_file_is_rewritten)
{
    assert_change_is_reported(write_a_shorter_run_over_it);
}

static void rename_another_over_it(void)
{
    write_run("next", 1);
    assert_return_code(rename("next", PATH), errno);
}

TEST(a_file_that_is_replaced_is_read_to_its_end)
{
    struct program report = report_during(rename_another_over_it);
    assert_status(&report, 0);
    assert_int_equal(count_records(&report), RECORDS);
    program_free(&report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_file_shrinks),
        SCRATCH_TEST(a_file_is_rewritten),
        SCRATCH_TEST(a_file_that_is_replaced_is_read_to_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
