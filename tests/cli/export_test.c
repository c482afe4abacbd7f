/* `scopetop export` on the runtime's real files. */
#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/rig.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/testing.h"

#define RUN_FILE "/scope_stats/scope_stats.jsonl"

static void copy_in(const char *data, const char *path)
{
    char *const folder = source_tree_path("tests/data");
    char *const source = memory_format("%s/%s.gz", folder, data);
    char *const text = scratch_unpack(source);
    scratch_write_text(path, text);
    free(text);
    free(source);
    free(folder);
}

/* For a command that must print nothing but, if it fails, this cause. */
static void expect(struct program program, const char *cause)
{
    assert_status(&program, cause ? 2 : 0);
    assert_string_equal(program.out, "");
    if (cause)
        assert_contains(program.err, cause);
    else
        assert_string_equal(program.err, "");
    program_free(&program);
}

static void check_round_trip(const char *path)
{
    char *const original = scratch_unpack(path);
    strrchr(original, '\n')[1] = '\0'; /* a last line that is cut short is no record */

    /* Two of the host's own counts are all that line 1 loses. */
    char *const extra = strstr(original, ", \"host_received_records\"");
    if (extra)
        memmove(extra, strchr(extra, '}'), strlen(strchr(extra, '}')) + 1);

    struct program export = SCOPETOP("export", "--to", "jsonl", "--history", "1", path);
    assert_status(&export, 0);
    if (strcmp(export.out, original) != 0)
        fail_msg("%s came out as:\n%.600s", path, export.out);
    program_free(&export);
    free(original);
}

TEST(every_capture_and_generation_comes_out_as_it_went_in)
{
    char *const data = source_tree_path("tests/data");
    assert_int_equal(symlink(data, "data"), 0);
    glob_t files;
    assert_int_equal(glob("data/captures/*" RUN_FILE ".gz", 0, NULL, &files), 0);
    assert_int_equal(glob("data/derived/*.jsonl*", GLOB_APPEND, NULL, &files), 0);
    assert_true(files.gl_pathc >= 24);
    for (size_t i = 0; i < files.gl_pathc; i++)
        check_round_trip(files.gl_pathv[i]);
    globfree(&files);
    free(data);
}

static void assert_same(const char *path, const char *other)
{
    char *const texts[] = {scratch_read(path, NULL), scratch_read(other, NULL)};
    assert_string_equal(texts[0], texts[1]);
    free(texts[0]);
    free(texts[1]);
}

static void make_job(void)
{
    copy_in("captures/fanin-spill" RUN_FILE, "job/node0/rank0/d0" RUN_FILE);
    copy_in("captures/paged-attention" RUN_FILE, "job/node0/rank0/d1" RUN_FILE);
    copy_in("captures/dep-pool-wedge" RUN_FILE, "job/node1/rank0/d0" RUN_FILE);
}

TEST(several_runs_go_into_the_runtimes_tree)
{
    make_job();
    expect(SCOPETOP("export", "--to", "jsonl", "job"), "3 runs");
    expect(SCOPETOP("export", "--to", "jsonl", "-o", "copy", "job"), NULL);
    assert_same("copy/node0/rank0/d0" RUN_FILE, "job/node0/rank0/d0" RUN_FILE);
    assert_same("copy/node0/rank0/d1" RUN_FILE, "job/node0/rank0/d1" RUN_FILE);
    assert_same("copy/node1/rank0/d0" RUN_FILE, "job/node1/rank0/d0" RUN_FILE);

    expect(SCOPETOP("export", "--to", "jsonl", "-o", "one/", "job/node1"), NULL);
    assert_same("one" RUN_FILE, "job/node1/rank0/d0" RUN_FILE);
}

TEST(nothing_is_replaced_by_accident)
{
    make_job();
    scratch_write_text("copy/node1/rank0/d0" RUN_FILE, "precious");
    expect(SCOPETOP("export", "--to", "jsonl", "-o", "copy", "job"), "--force replaces it");
    assert_int_not_equal(access("copy/node0", F_OK), 0);
    expect(SCOPETOP("export", "--to", "jsonl", "-o", "copy", "--force", "job"), NULL);
    assert_same("copy/node1/rank0/d0" RUN_FILE, "job/node1/rank0/d0" RUN_FILE);

    copy_in("captures/fanin-spill" RUN_FILE, "run");
    expect(SCOPETOP("export", "--to", "csv", "-o", "./run", "run"), "both an input and the output");
}

TEST(a_failure_leaves_nothing_behind)
{
    make_job();
    scratch_write_text("copy/node1", "a file where a folder must go");
    expect(SCOPETOP("export", "--to", "jsonl", "-o", "copy", "job"), "Not a directory");
    assert_int_not_equal(access("copy/node0", F_OK), 0);

    scratch_write_text("notes.txt", "neither JSONL nor a capture\n");
    for (const char *const *format = WORDS("jsonl", "csv", "trace"); *format; format++) {
        expect(SCOPETOP("export", "--to", *format, "-o", "out", "job", "notes.txt"), "notes.txt");
        assert_int_not_equal(access("out", F_OK), 0);
    }
    expect(SCOPETOP("export", "job"), "needs --to");
    expect(SCOPETOP("export", "--to", "xml", "job"), "not 'xml'");
}

TEST(a_closed_pipe_ends_it_quietly)
{
    copy_in("captures/decoder-healthy" RUN_FILE, "run"); /* each export is more than a pipe holds */
    assert_int_equal(mkfifo("pipe", 0600), 0);
    for (const char *const *format = WORDS("jsonl", "csv", "trace"); *format; format++) {
        struct pollfd reader = {open("pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC), POLLIN, 0};
        fcntl(reader.fd, F_SETPIPE_SZ, 4096);
        struct program export = program_start(
            (struct program_plan){.words = WORDS("export", "--to", *format, "-o", "pipe", "run")});
        assert_int_equal(poll(&reader, 1, 120000), 1);
        close(reader.fd);
        program_wait(&export);
        expect(export, NULL);
    }
}

TEST(csv_levels_follow_the_generation)
{
    copy_in("derived/v4.jsonl", "run");
    struct program csv = SCOPETOP("export", "--to", "csv", "run");
    assert_int_equal(count_in(csv.out, "\n"), 963);
    /* The heap has wrapped, and there is no dep pool. */
    assert_contains(csv.out, "\n\"run\",1,,18,\"decoder_orch.cpp:39\",end,3,3,17,241664,,2,"
                             "16384,262144,,65536,4,21,61440,40960,,\n");
    program_free(&csv);
}

TEST(a_trace_stays_balanced_across_a_gap)
{
    copy_in("derived/dropped-buffer.jsonl", "run");
    struct program trace = SCOPETOP("export", "--to", "trace", "run");
    assert_int_equal(count_in(trace.out, "\"ph\":\"B\""), count_in(trace.out, "\"ph\":\"E\""));
    assert_contains(trace.out, "\"ts\":512,\"args\":{\"end_record\":512,\"spans_gap\":true}");
    assert_contains(trace.out, "\"ts\":929,\"args\":{\"end_record\":929,");
    assert_contains(trace.out, "\"time_axis\":\"record-order\"");
    program_free(&trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_capture_and_generation_comes_out_as_it_went_in),
        SCRATCH_TEST(several_runs_go_into_the_runtimes_tree),
        SCRATCH_TEST(nothing_is_replaced_by_accident),
        SCRATCH_TEST(a_failure_leaves_nothing_behind),
        SCRATCH_TEST(a_closed_pipe_ends_it_quietly),
        SCRATCH_TEST(csv_levels_follow_the_generation),
        SCRATCH_TEST(a_trace_stays_balanced_across_a_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
