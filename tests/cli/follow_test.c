/* -f: a growing capture, and a folder in which runs appear. */
#include <string.h>

#include "capture/tape.h"
#include "feed/follow/follow.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/intake/intake.h"

#define RUN_FILE "rank0/scope_stats/scope_stats.jsonl"

struct follower {
    struct session *session;
    struct feed feed;
};

static struct follower follow(const char *path)
{
    struct follower follower = {.session = session_new(SETTINGS_DEFAULT)};
    struct error error;
    assert_true(follow_feed_open(path, 0, session_sink(follower.session), &follower.feed, &error));
    return follower;
}

static const struct session *catch_up(struct follower follower)
{
    struct error error = {""};
    struct feed_wait wait;
    enum feed_state state = FEED_BUSY;
    while (state == FEED_BUSY)
        state = follower.feed.ops->step(follower.feed.self, &wait, &error);
    if (state != FEED_WAITING)
        fail_msg("the feed stopped: %s", error.text);
    session_match_logs(follower.session);
    return follower.session;
}

static void stop(struct follower follower)
{
    follower.feed.ops->close(follower.feed.self);
    session_free(follower.session);
}

static void follow_rotation(const char *path)
{
    struct capture_writer *const writer = tape_open("a.cap", 4096);
    const struct follower follower = follow(path);
    assert_int_equal(catch_up(follower)->sources.count, 0);
    tape_begin_run(capture_writer_sink(writer), 1, 1, 0);
    /* Ever longer stretches, until several parts go by between two looks. */
    for (int64_t first = 0, end = 8; end <= 8192; first = end, end *= 2) {
        tape_send_records(capture_writer_sink(writer), (struct stretch){1, 1, first, end, 8192, 0});
        tape_flush(writer);
        assert_int_equal(tape_count_records(catch_up(follower)), end);
    }
    assert_true(capture_writer_output(writer)->parts.count > 4);
    tape_end_run(capture_writer_sink(writer), 1, 1, 0);
    tape_close(writer);
    assert_int_equal(verdict_kind_of(tape_run(catch_up(follower), 0)), VERDICT_FINISHED);
    assert_int_equal(follower.session->warning_count, 0);
    stop(follower);
}

TEST(a_capture_is_followed_across_its_parts)
{
    follow_rotation("a.cap");
}

TEST(so_is_one_in_a_folder)
{
    follow_rotation(".");
}

TEST(a_recording_that_starts_over_is_followed_too)
{
    tape_close(tape_open("a.cap", 0));
    const struct follower follower = follow("a.cap");
    for (uint64_t source = 1; source <= 2; source++) {
        struct capture_writer *const writer = tape_open("a.cap", 4096);
        tape_begin_run(capture_writer_sink(writer), source, 1, 0);
        tape_send_records(capture_writer_sink(writer),
                          (struct stretch){source, 1, 0, 3000, 3000, 0});
        tape_end_run(capture_writer_sink(writer), source, 1, 0);
        tape_close(writer);
        AWAIT(tape_count_records(catch_up(follower)) == (int64_t)source * 3000);
    }
    stop(follower);
}

TEST(runs_appear_in_a_folder)
{
    assert_int_equal(shell_run("$STANDIN --records 600 >job 2>&1 && mkdir out"), 0);
    const struct follower follower = follow("out");
    assert_int_equal(catch_up(follower)->sources.count, 0);

    /* The runtime writes in place, so a reader can meet half a file. */
    assert_int_equal(
        shell_run("mkdir -p out/rank0/scope_stats; head -c 30000 " RUN_FILE " >out/" RUN_FILE), 0);
    assert_in_range(tape_count_records(catch_up(follower)), 1, 599);
    assert_int_equal(shell_run("tail -c +30001 " RUN_FILE " >>out/" RUN_FILE), 0);
    assert_int_equal(tape_count_records(catch_up(follower)), 600);
    assert_int_equal(verdict_kind_of(tape_run(follower.session, 0)), VERDICT_FINISHED);

    /* The next run overwrites it, with the very same bytes. */
    assert_int_equal(
        shell_run("cat " RUN_FILE " >out/" RUN_FILE "; touch -d 2020-01-01 out/" RUN_FILE), 0);
    assert_int_equal(tape_count_records(catch_up(follower)), 1200);
    assert_int_equal(shell_run("gzip <" RUN_FILE " >out/old.gz; echo notes >out/notes"), 0);
    AWAIT(tape_count_records(catch_up(follower)) == 1800);
    assert_int_equal(catch_up(follower)->runs_begun, 3);
    assert_int_equal(follower.session->warning_count, 0);
    stop(follower);
}

TEST(a_log_beside_a_run_is_heard_as_it_grows)
{
    assert_int_equal(shell_run("mkdir -p out/scope_stats; echo starting >out/run.log"), 0);
    const struct follower follower = follow("out");
    assert_null(tape_run(catch_up(follower), 0));
    assert_int_equal(shell_run("$STANDIN --deadlock-at 604 >job 2>>out/run.log"), 1);
    assert_int_equal(verdict_kind_of(tape_run(catch_up(follower), 0)), VERDICT_RECLAIM_STALLED);
    stop(follower);
}

TEST(a_bad_file_does_not_end_the_watch)
{
    const char *const old = "{\"version\": 1, \"fatal\": false, \"dropped\": 0, \"total\": 0}\n";
    scratch_write("a.jsonl", old, strlen(old));
    const struct follower follower = follow(".");
    assert_true(tape_has_warning(catch_up(follower), "a.jsonl"));
    assert_int_equal(shell_run("$STANDIN --records 600 >/dev/null 2>&1"), 0);
    assert_int_equal(tape_count_records(catch_up(follower)), 600);
    assert_int_equal(follower.session->warning_count, 1);
    stop(follower);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(a_capture_is_followed_across_its_parts),
        SHELL_TEST(so_is_one_in_a_folder),
        SHELL_TEST(a_recording_that_starts_over_is_followed_too),
        SHELL_TEST(runs_appear_in_a_folder),
        SHELL_TEST(a_log_beside_a_run_is_heard_as_it_grows),
        SHELL_TEST(a_bad_file_does_not_end_the_watch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
