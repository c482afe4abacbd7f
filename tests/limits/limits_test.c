/*
 * Input at each limit is read, and input just past it is refused by name. The real binary runs
 * under caps on memory and CPU time, so that a slow or greedy refusal fails.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/format.h"
#include "limits/sample.h"
#include "support/scratch.h"
#include "support/testing.h"

enum {
    MEBIBYTE = 1 << 20
};

static const char PATH[] = "input.jsonl";

static void assert_finished(const char *path)
{
    struct program report = program_run(CAPPED_REPORT(path));
    assert_status(&report, 0);
    assert_contains(report.out, "\"finished\"");
    assert_string_equal(report.err, "");
    program_free(&report);
}

static void assert_ended_in_refusal(struct program *report, const char *cause)
{
    assert_status(report, 2);
    assert_contains(report->err, cause);
    assert_string_equal(report->out, "");
    program_free(report);
}

static void assert_refused(const char *path, const char *cause)
{
    struct program report = program_run(CAPPED_REPORT(path));
    assert_contains(report.err, path);
    assert_ended_in_refusal(&report, cause);
}

/* `write_input(size)` makes PATH. */
static void assert_limit(void (*write_input)(int size), int limit, const char *cause)
{
    write_input(limit);
    assert_finished(PATH);
    write_input(limit + 1);
    assert_refused(PATH, cause);
}

static void add_repeated(struct buffer *file, const char *text, size_t count)
{
    while (count-- > 0)
        buffer_add_text(file, text);
}

/* Starts a run, and leaves its first record open for one more member. Gives that line's offset. */
static size_t open_first_record(struct buffer *file)
{
    sample_add_header(file, 2, 4);
    const size_t start = file->length;
    sample_add_record(file, "begin", 0, 0, 0);
    file->length -= strlen("}\n");
    buffer_add_text(file, ", \"extra\": ");
    return start;
}

static void close_first_record(struct buffer *file)
{
    buffer_add_text(file, "}\n");
    sample_add_record(file, "end", 0, 0, 0);
    sample_write(PATH, file);
}

static void write_long_line(int length)
{
    struct buffer file = {0};
    const size_t start = open_first_record(&file);
    buffer_add_text(&file, "\"");
    add_repeated(&file, "x", (size_t)length - (file.length - start) - strlen("\"}"));
    buffer_add_text(&file, "\"");
    close_first_record(&file);
}

TEST(a_line_has_at_most_a_mebibyte)
{
    assert_limit(write_long_line, MEBIBYTE, "line 2 is longer than the limit of 1 MiB");
}

/* The record itself is the first level. */
static void write_nesting(int levels)
{
    struct buffer file = {0};
    open_first_record(&file);
    add_repeated(&file, "[", (size_t)levels - 1);
    buffer_add_text(&file, "0");
    add_repeated(&file, "]", (size_t)levels - 1);
    close_first_record(&file);
}

TEST(json_nests_at_most_64_deep)
{
    assert_limit(write_nesting, 64, "nesting is past the limit of 64");
    write_nesting(500000);
    assert_refused(PATH, "nesting is past the limit of 64");
}

static void write_rings_in_header(int rings)
{
    struct buffer file = {0};
    sample_add_header(&file, 2, rings);
    sample_add_record(&file, "begin", 0, 0, 0);
    sample_add_record(&file, "end", 0, 0, 0);
    sample_write(PATH, &file);
}

/* Scopes nested down to `deepest`, each on the next of `rings` rings until those run out. */
static void write_nested_scopes(int deepest, int rings)
{
    struct buffer file = {0};
    sample_add_header(&file, 2 * (deepest + 1), 4);
    for (int depth = 0; depth <= deepest; depth++)
        sample_add_record(&file, "begin", depth, depth, depth < rings ? depth : rings - 1);
    for (int depth = deepest; depth >= 0; depth--)
        sample_add_record(&file, "end", depth, depth, depth < rings ? depth : rings - 1);
    sample_write(PATH, &file);
}

static void write_rings_in_records(int rings)
{
    write_nested_scopes(rings - 1, rings);
}

TEST(a_run_has_at_most_16_rings)
{
    assert_limit(write_rings_in_header, 16, "limit of 16 rings");
    assert_limit(write_rings_in_records, 16, "limit of 16 rings");
}

static void write_depth(int deepest)
{
    write_nested_scopes(deepest, 4);
}

TEST(scopes_nest_at_most_64_deep)
{
    assert_limit(write_depth, 64, "depth is past the limit of 64");
}

/* 256 and 2^32 are what a narrowing cast would turn into 0. */
TEST(a_huge_ring_or_depth_does_not_wrap)
{
    static const char *const MEMBERS[] = {"ring\": 256", "ring\": 4294967296", "depth\": 256",
                                          "depth\": 4294967296"};
    for (size_t i = 0; i < sizeof MEMBERS / sizeof *MEMBERS; i++) {
        struct buffer file = {0};
        open_first_record(&file);
        buffer_format(&file, "0, \"%s", MEMBERS[i]);
        close_first_record(&file);
        assert_refused(PATH, "past the limit");
    }
}

/* The root's site is one of them. */
static void write_sites(int sites)
{
    struct buffer file = {0};
    sample_add_run(&file, sites - 1, sites - 1);
    sample_write(PATH, &file);
}

TEST(a_run_has_at_most_65536_sites)
{
    assert_limit(write_sites, 65536, "limit of 65,536 sites");
}

static void write_rank(int rank)
{
    struct buffer file = {0};
    sample_add_run(&file, 1, 1);
    sample_write(label_of("job/rank%d/scope_stats.jsonl", rank).text, &file);
}

TEST(a_session_has_at_most_1024_sources)
{
    for (int rank = 0; rank < 1024; rank++)
        write_rank(rank);
    assert_finished("job");
    write_rank(1024);
    assert_refused("job", "limit of 1,024 sources");
}

TEST(a_folder_with_loops_and_special_files_is_read_once)
{
    write_rank(0);
    assert_return_code(symlink("..", "job/rank0/up"), errno);
    assert_return_code(symlink("self", "job/self"), errno);
    assert_return_code(symlink("/dev/zero", "job/rank0/run.log"), errno);
    assert_return_code(mkfifo("job/scope_stats.jsonl", 0666), errno);

    struct program report = program_run(CAPPED_REPORT("job"));
    assert_status(&report, 0);
    assert_contains(report.out, "\"verdict\"");
    assert_null(strstr(strstr(report.out, "\"verdict\"") + 1, "\"verdict\""));
    program_free(&report);
}

TEST(an_endless_device_is_refused)
{
    assert_refused("/dev/zero", "binary data");
}

/* Pipes `start` to the program, and then `unit` again and again until it stops reading. */
static void assert_endless_input_refused(struct program_plan plan, struct buffer *start,
                                         struct buffer *unit, const char *cause)
{
    int ends[2];
    assert_return_code(pipe2(ends, O_CLOEXEC), errno);
    plan.input = ends[0];
    struct program report = program_start(plan);
    close(ends[0]);

    signal(SIGPIPE, SIG_IGN);
    for (const struct buffer *next = start; write(ends[1], next->bytes, next->length) > 0;)
        next = unit;
    signal(SIGPIPE, SIG_DFL);
    close(ends[1]);
    program_wait(&report);
    assert_ended_in_refusal(&report, cause);
    buffer_free(start);
    buffer_free(unit);
}

TEST(an_endless_line_is_refused)
{
    struct buffer start = {0};
    struct buffer unit = {0};
    open_first_record(&start);
    add_repeated(&unit, "1", 4096);
    assert_endless_input_refused(CAPPED_REPORT("-"), &start, &unit,
                                 "longer than the limit of 1 MiB");
}

/* Replaces the text with its deflated form, which can follow itself any number of times. */
static void deflate_in_place(z_stream *stream, struct buffer *text)
{
    static Bytef packed[1 << 16];
    stream->next_in = (Bytef *)text->bytes;
    stream->avail_in = (uInt)text->length;
    stream->next_out = packed;
    stream->avail_out = sizeof packed;
    assert_int_equal(deflate(stream, Z_FULL_FLUSH), Z_OK);
    assert_true(stream->avail_out > 0);
    buffer_clear(text);
    buffer_add(text, packed, sizeof packed - stream->avail_out);
}

static void assert_endless_gzip_refused(struct program_plan plan, const char *repeated,
                                        const char *cause)
{
    struct buffer start = {0};
    struct buffer unit = {0};
    sample_add_run(&start, 1, 1);
    add_repeated(&unit, repeated, MEBIBYTE / strlen(repeated));

    z_stream stream = {0};
    assert_int_equal(deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, 16 + MAX_WBITS,
                                  MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY),
                     Z_OK);
    deflate_in_place(&stream, &start);
    deflate_in_place(&stream, &unit);
    deflateEnd(&stream);
    assert_endless_input_refused(plan, &start, &unit, cause);
}

TEST(gzip_that_expands_without_end_is_refused)
{
    const struct program_plan plan = CAPPED_REPORT("-");
    assert_endless_gzip_refused(plan, "x", "longer than the limit of 1 MiB");
    assert_endless_gzip_refused(plan, "\n", "expands past the limit");
    assert_endless_gzip_refused(plan, "not JSON\n", "expands past the limit");

    struct buffer lines = {0};
    sample_add_record(&lines, "begin", 1, 1, 1);
    sample_add_record(&lines, "end", 1, 1, 1);
    assert_endless_gzip_refused(plan, buffer_text(&lines), "expands past the limit");
    buffer_free(&lines);
}

/* Each header starts a run, and a run costs far more memory than its line. */
TEST(gzip_of_endless_runs_is_refused)
{
    struct buffer header = {0};
    sample_add_header(&header, 0, 4);
    struct program_plan plan = CAPPED_REPORT("-");
    plan.words = WORDS("report", "--json", "--history", "64M", "-");
    plan.memory_cap += (size_t)64 * MEBIBYTE;
    assert_endless_gzip_refused(plan, buffer_text(&header), "runs pass the limit of 64M");
    buffer_free(&header);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_line_has_at_most_a_mebibyte),
        SCRATCH_TEST(json_nests_at_most_64_deep),
        SCRATCH_TEST(a_run_has_at_most_16_rings),
        SCRATCH_TEST(scopes_nest_at_most_64_deep),
        SCRATCH_TEST(a_huge_ring_or_depth_does_not_wrap),
        SCRATCH_TEST(a_run_has_at_most_65536_sites),
        SCRATCH_TEST(a_session_has_at_most_1024_sources),
        SCRATCH_TEST(a_folder_with_loops_and_special_files_is_read_once),
        SCRATCH_TEST(an_endless_device_is_refused),
        SCRATCH_TEST(an_endless_line_is_refused),
        SCRATCH_TEST(gzip_that_expands_without_end_is_refused),
        SCRATCH_TEST(gzip_of_endless_runs_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
