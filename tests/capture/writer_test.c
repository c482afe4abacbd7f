/* What the writer keeps, how it rotates, and a session saved after the fact. */
#include <unistd.h>

#include "app/save.h"
#include "base/clock.h"
#include "capture/tape.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/intake/intake.h"
#include "model/run/seek.h"

#define POLL (10 * MILLISECOND)
#define PAUSE_BEGINS (2 * SECOND + 3 * POLL)
#define PAUSE_ENDS (7 * SECOND + 7 * POLL)
#define RUN_ENDS (9 * SECOND)

enum {
    SPIKE = 999999
};

/* A run as a live feed tells it: a look every 10 ms, a pause, and a peak seen in one look only. */
static void send_paused_run(struct sink sink, struct capture_writer *writer)
{
    const int64_t total = 6 * (RUN_ENDS - (PAUSE_ENDS - PAUSE_BEGINS)) / POLL;
    struct counters counters = counters_new(COLLECTOR_SCOPE_STATS);
    struct reading reading = reading_new();
    counters.total = counters.dropped = 0;
    tape_begin_run(sink, 1, 1, 0);
    for (int64_t now = POLL; now <= RUN_ENDS; now += POLL) {
        if (now <= PAUSE_BEGINS || now > PAUSE_ENDS) {
            tape_send_records(
                sink, (struct stretch){1, 1, counters.total, counters.total + 6, total, now});
            counters.total += 6;
            reading.completed = counters.total;
            reading.rings[0].heap = now == SECOND + 2 * POLL ? SPIKE : 5000 - counters.total;
        }
        tape_send(sink, (struct feed_event){EVENT_COUNTERS, 1, 1, now, .counters = &counters});
        tape_send(sink, (struct feed_event){EVENT_READING, 1, 1, now, .reading = &reading});
        tape_send(sink, (struct feed_event){EVENT_TICK, 1, .time = now});
        if (writer && now % SECOND == 0)
            tape_flush(writer);
    }
    tape_end_run(sink, 1, 1, RUN_ENDS);
}

static void assert_same_moment(const struct run *live, const struct run *replayed, int64_t time)
{
    static struct snapshot a;
    static struct snapshot b;
    snapshot_at_time(&a, live, time);
    snapshot_at_time(&b, replayed, time);
    assert_int_equal(a.totals.records, b.totals.records);
    assert_int_equal(a.still_for, b.still_for);
    if (a.still_for >= 100 * MILLISECOND || a.ended) {
        assert_true(counters_equal(&a.observed.scope_stats, &b.observed.scope_stats));
        assert_int_equal(a.observed.reading.rings[0].heap, b.observed.reading.rings[0].heap);
    }
    struct verdict verdicts[2];
    verdict_of(&verdicts[0], &a);
    verdict_of(&verdicts[1], &b);
    assert_int_equal(verdicts[0].kind, verdicts[1].kind);
    verdict_free(&verdicts[0]);
    verdict_free(&verdicts[1]);
}

static void assert_replays_alike(const struct run *live, const char *path)
{
    const struct run *const replayed = tape_run(tape_replay(path), 0);
    assert_int_equal(replayed->timeline.stalls.count, 1);
    assert_int_equal(replayed->observed.reading_peaks[pool_index((struct pool){RESOURCE_HEAP, 0})],
                     SPIKE);
    for (int64_t time = 0; time <= RUN_ENDS; time += POLL)
        assert_same_moment(live, replayed, time);
}

TEST(thinning_changes_no_stall_peak_or_verdict)
{
    struct session *const live = session_new(SETTINGS_DEFAULT);
    send_paused_run(session_sink(live), NULL);
    struct capture_writer *const writer = tape_open("a.cap", 0);
    send_paused_run(capture_writer_sink(writer), writer);
    tape_close(writer);
    assert_replays_alike(tape_run(live, 0), "a.cap");
    assert_true(tape_replay("a.cap")->revision < live->revision / 5);
    session_free(live);
}

TEST(a_saved_session_replays_as_it_was_watched)
{
    struct session *const live = session_new(SETTINGS_DEFAULT);
    send_paused_run(session_sink(live), NULL);
    struct error error;
    assert_true(capture_save_session(live, "a.cap", &error));
    assert_replays_alike(tape_run(live, 0), "a.cap");
    assert_false(capture_save_session(live, "a.cap", &error));
    assert_replays_alike(tape_run(live, 0), "a.cap");
    session_free(live);
}

TEST(a_saved_session_gives_the_same_report)
{
    assert_int_equal(shell_run("$SCOPETOP record -o a.cap -- $STANDIN --devices 2 --run-ms 500 "
                               "--deadlock-at 604 >out 2>&1"),
                     1);
    struct error error;
    assert_true(capture_save_session(tape_replay("a.cap"), "b.cap", &error));
    assert_int_equal(shell_run("$SCOPETOP report --json a.cap >a.json"), 1);
    assert_int_equal(shell_run("$SCOPETOP report --json b.cap >b.json"), 1);
    assert_int_equal(shell_run("diff a.json b.json"), 0);
}

TEST(a_saved_session_keeps_the_runs_that_only_its_log_shows)
{
    assert_int_equal(
        shell_run("$STANDIN --no-scope-stats --timing --devices 2 --runs 5 >out 2>a.log &&"
                  "$SCOPETOP record -o a.cap a.log"),
        0);
    struct error error;
    assert_true(capture_save_session(tape_replay("a.cap"), "b.cap", &error));
    assert_int_equal(shell_run("$SCOPETOP report --json a.cap >a.json"), 0);
    assert_file_has("a.json", "\"count\": 5");
    assert_int_equal(shell_run("$SCOPETOP report --json b.cap | diff a.json -"), 0);
}

TEST(a_saved_session_says_what_history_gave_up)
{
    struct settings settings = SETTINGS_DEFAULT;
    settings.history_bytes = 256 << 10;
    struct session *const live = session_new(settings);
    tape_begin_run(session_sink(live), 1, 1, 0);
    for (int64_t first = 0; first < 200000; first += 1000)
        tape_send_records(session_sink(live),
                          (struct stretch){1, 1, first, first + 1000, 200000, 0});
    const int64_t folded = history_first_record(tape_run(live, 0));
    assert_true(folded > 0);

    struct error error;
    assert_true(capture_save_session(live, "a.cap", &error));
    const struct session *const saved = tape_replay("a.cap");
    assert_int_equal(tape_run(saved, 0)->skipped, folded);
    assert_int_equal(tape_count_records(saved), 200000 - folded);
    assert_true(tape_has_warning(saved, "past --history"));
    session_free(live);
}

/* Opens each part by itself. Gives the records of all, and in `skipped` those that parts lack. */
static int64_t replay_parts(int64_t max_size, int64_t *skipped)
{
    int64_t records = 0;
    int parts = 0;
    char *path = memory_copy_text("a.cap");
    for (*skipped = 0; access(path, F_OK) == 0; parts++) {
        assert_in_range(shell_read(path)->length, 1, max_size);
        const struct session *const session = tape_replay(path);
        assert_false(session->lost_input);
        records += tape_count_records(session);
        ARRAY_EACH (run, &session->sources.items[0]->runs) {
            assert_int_equal((*run)->capacities.of[1], 16);
            *skipped += (*run)->skipped;
        }
        char *const next = part_path(path, part_number(path) + 1);
        free(path);
        path = next;
    }
    free(path);
    assert_true(parts > 2);
    return records;
}

TEST(each_part_opens_alone_and_all_open_together)
{
    struct capture_writer *const writer = tape_open("a.cap", 8192);
    tape_begin_run(capture_writer_sink(writer), 1, 1, 0);
    tape_send_records(capture_writer_sink(writer), (struct stretch){1, 1, 0, 20000, 20000, 0});
    tape_end_run(capture_writer_sink(writer), 1, 1, 0);
    tape_close(writer);

    int64_t skipped = 0;
    assert_int_equal(replay_parts(8192, &skipped), 20000);
    assert_int_equal(shell_run("$SCOPETOP report --json a.cap* >out"), 0);
    assert_file_has("out", "\"finished\"");
    assert_file_has("out", "20000");
}

TEST(parts_end_between_short_runs)
{
    struct capture_writer *const writer = tape_open("a.cap", 8192);
    for (uint64_t run = 1; run <= 100; run++) {
        tape_begin_run(capture_writer_sink(writer), 1, run, 0);
        tape_send_records(capture_writer_sink(writer), (struct stretch){1, run, 0, 200, 200, 0});
        tape_end_run(capture_writer_sink(writer), 1, run, 0);
    }
    tape_close(writer);
    int64_t skipped = 0;
    assert_int_equal(replay_parts(8192, &skipped), 100 * 200);
    assert_int_equal(skipped, 0);
}

TEST(a_part_that_begins_during_a_stall_names_the_run)
{
    struct capture_writer *const writer = tape_open("a.cap", 4096);
    tape_begin_run(capture_writer_sink(writer), 1, 7, 0);
    for (int64_t now = 0; capture_writer_output(writer)->parts.count == 1; now += SECOND) {
        tape_send(capture_writer_sink(writer), (struct feed_event){EVENT_TICK, 1, .time = now});
        tape_flush(writer);
    }
    tape_close(writer);
    const struct run *const run = tape_run(tape_replay("a.cap.part0002"), 0);
    assert_int_equal(run->info.epoch, 7);
    assert_true(run->last_seen > 10 * SECOND);
}

TEST(only_force_replaces_a_recording)
{
    struct error error;
    struct capture_options options = {.path = "a.cap"};
    tape_close(tape_open("a.cap.part0007", 0));
    assert_null(capture_writer_open(&options, &error));
    assert_int_equal(access("a.cap.part0007", F_OK), 0);

    tape_close(tape_open("a.cap", 0));
    assert_int_not_equal(access("a.cap.part0007", F_OK), 0);
    assert_null(capture_writer_open(&options, &error));
    assert_string_equal(error.text,
                        "a.cap exists; --append carries it on, and --force replaces it");

    scratch_write("a.cap.part0002", "notes", 5);
    options.force = true;
    assert_null(capture_writer_open(&options, &error));
    assert_file_has("a.cap.part0002", "notes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(thinning_changes_no_stall_peak_or_verdict),
        SHELL_TEST(a_saved_session_replays_as_it_was_watched),
        SHELL_TEST(a_saved_session_gives_the_same_report),
        SHELL_TEST(a_saved_session_keeps_the_runs_that_only_its_log_shows),
        SHELL_TEST(a_saved_session_says_what_history_gave_up),
        SHELL_TEST(each_part_opens_alone_and_all_open_together),
        SHELL_TEST(parts_end_between_short_runs),
        SHELL_TEST(a_part_that_begins_during_a_stall_names_the_run),
        SHELL_TEST(only_force_replaces_a_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
