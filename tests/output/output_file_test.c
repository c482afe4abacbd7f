/* Files appear whole or not at all; everything else is written in place. */
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/output_file.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/testing.h"

static void assert_only_file_holds(const char *path, const char *wanted)
{
    char *const text = scratch_read(path, NULL);
    assert_string_equal(text, wanted);
    free(text);
    glob_t leftovers;
    assert_int_equal(glob(".scopetop*", 0, NULL, &leftovers), GLOB_NOMATCH);
    globfree(&leftovers);
}

static void start(struct output_file *output, const char *path, const char *text)
{
    struct error error;
    assert_true(output_file_open(output, path, &error));
    fputs(text, output->stream);
    fflush(output->stream);
}

TEST(a_file_changes_only_at_the_commit)
{
    struct output_file output;
    struct error error;
    start(&output, "result", "first");
    assert_int_not_equal(access("result", F_OK), 0);
    assert_true(output_file_commit(&output, &error));

    start(&output, "result", "second");
    output_file_discard(&output);
    assert_only_file_holds("result", "first");
}

TEST(a_link_and_the_permissions_stay)
{
    struct output_file output;
    struct error error;
    struct stat status;
    scratch_write_text("private", "old");
    assert_int_equal(chmod("private", 0600), 0);
    assert_int_equal(symlink("private", "link"), 0);
    start(&output, "link", "new");
    assert_true(output_file_commit(&output, &error));
    assert_only_file_holds("private", "new");
    assert_int_equal(stat("private", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

TEST(a_failed_write_names_its_cause_and_keeps_the_old_file)
{
    struct output_file output;
    struct error error;
    struct rlimit usual;
    scratch_write_text("result", "old");
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    start(&output, "result", "more than four bytes");
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_true(output_file_has_stopped(&output));
    assert_false(output_file_commit(&output, &error));
    assert_string_equal(error.text, "cannot write result: File too large");
    assert_only_file_holds("result", "old");
}

TEST(a_fifo_is_written_in_place_and_may_close)
{
    struct output_file output;
    struct error error;
    char text[8] = "";
    assert_int_equal(mkfifo("fifo", 0600), 0);
    const int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    start(&output, "fifo", "hello");
    assert_int_equal(read(reader, text, sizeof text - 1), 5);
    close(reader);

    fputs("unheard", output.stream);
    fflush(output.stream);
    assert_true(output_file_has_stopped(&output));
    assert_true(output_file_commit(&output, &error));
}

TEST(a_place_that_cannot_hold_a_file_is_refused_at_once)
{
    struct output_file output;
    struct error error;
    assert_false(output_file_open(&output, "missing/result", &error));
    assert_contains(error.text, "missing/result: No such file or directory");
    assert_false(output_file_open(&output, ".", &error));
    assert_contains(error.text, "Is a directory");
}

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_file_changes_only_at_the_commit),
        SCRATCH_TEST(a_link_and_the_permissions_stay),
        SCRATCH_TEST(a_failed_write_names_its_cause_and_keeps_the_old_file),
        SCRATCH_TEST(a_fifo_is_written_in_place_and_may_close),
        SCRATCH_TEST(a_place_that_cannot_hold_a_file_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
