/* Verdicts that rest on the clock: a hang with nothing in sight, a stop, a kill, a watcher's pause.
 */
#include "model/intake/intake.h"
#include "support/play.h"
#include "support/program.h"
#include "support/testing.h"

static struct play *play_process(enum visibility visibility)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 128);
    play->source.pid = 77;
    play->source.visibility = visibility;
    play->time = 1800000000 * SECOND;
    return play;
}

static void wait_for(struct play *play, int64_t time)
{
    play->time += time;
    play_send(play, (struct feed_event){.kind = EVENT_TICK});
}

static void announce(struct play *play)
{
    play_send(play, (struct feed_event){EVENT_SOURCE_SEEN, .source_info = &play->source});
}

/* One with no records. */
static void begin(struct play *play, struct run_status status)
{
    const struct run_info info = {.epoch = (int64_t)++play->run_key, .started = play->time};
    announce(play);
    play_send(play, (struct feed_event){EVENT_RUN_BEGAN, .run_info = &info});
    play_send(play, (struct feed_event){EVENT_RUN_STATUS, .status = &status});
}

static void end(struct play *play, enum ending ending, int64_t code)
{
    play_send(play,
              (struct feed_event){EVENT_RUN_ENDED, .run_end = &(struct run_end){ending, code}});
}

static void run_well(struct play *play, int count, int64_t duration)
{
    for (int i = 0; i < count; i++) {
        begin(play, run_status_new());
        play->time += duration;
        end(play, ENDING_SEEN, 0);
    }
}

static void assert_verdict(struct play *play, enum verdict_kind kind, const char *words)
{
    const struct verdict *const verdict = play_judge(play, play_latest(play));
    assert_string_equal(verdict_kind_key(verdict->kind), verdict_kind_key(kind));
    assert_contains(verdict->summary, words);
}

TEST(far_past_its_usual_time_is_a_hang)
{
    struct play *const play = play_process(VISIBILITY_STATS_OFF);
    struct run_status status = run_status_new();
    status.stall_timeout = 10 * SECOND;
    run_well(play, 5, 30 * MILLISECOND);
    assert_verdict(play, VERDICT_FINISHED, "succeeded, in about 30 ms");
    begin(play, status);
    wait_for(play, SECOND);
    assert_verdict(play, VERDICT_RUNNING, "usually takes 30 ms");
    wait_for(play, 2 * SECOND);
    assert_verdict(play, VERDICT_NO_PROGRESS,
                   "no end after 3.0 s; it usually takes 30 ms; timeout in 7.0 s");
    end(play, ENDING_DIED, UNKNOWN);
    assert_verdict(play, VERDICT_NO_PROGRESS, "then it was killed");
    play_free(play);
}

TEST(a_long_program_is_not_a_hang)
{
    struct play *const play = play_process(VISIBILITY_STATS_OFF);
    run_well(play, 5, 20 * SECOND);
    begin(play, run_status_new());
    wait_for(play, 40 * SECOND);
    assert_verdict(play, VERDICT_RUNNING, "usually takes 20.0 s");
    play_free(play);
}

TEST(with_no_history_it_cannot_be_told)
{
    static const enum visibility HIDDEN[] = {VISIBILITY_STATS_OFF, VISIBILITY_STORE_ONLY};
    for (size_t i = 0; i < COUNT_OF(HIDDEN); i++) {
        struct play *const play = play_process(HIDDEN[i]);
        begin(play, run_status_new());
        wait_for(play, 60 * SECOND);
        assert_verdict(play, VERDICT_RUNNING, "can't tell");
        assert_int_equal(play->verdict.confidence, CONFIDENCE_UNKNOWN);
        play_free(play);
    }
}

TEST(the_count_of_earlier_runs_stands_in_for_history)
{
    struct play *const play = play_process(VISIBILITY_STATS_OFF);
    struct run_status status = run_status_new();
    status.earlier_runs = 800;
    status.earlier_span = 40 * SECOND;
    begin(play, status);
    wait_for(play, 5 * SECOND);
    assert_verdict(play, VERDICT_NO_PROGRESS, "earlier runs averaged under 50 ms");
    play_free(play);
}

TEST(a_stopped_process_blames_no_scope_and_goes_on)
{
    struct play *const play = play_process(VISIBILITY_FULL);
    play_run(play);
    play_scope(play, "a.cpp:1", 3);
    play->source.stopped = true;
    announce(play);
    wait_for(play, 0);
    wait_for(play, 5 * SECOND);
    assert_verdict(play, VERDICT_NO_PROGRESS, "the process is stopped");
    assert_int_equal(play->verdict.holder.record, UNKNOWN);
    play->source.stopped = false;
    announce(play);
    wait_for(play, MILLISECOND);
    assert_verdict(play, VERDICT_RUNNING, "");
    play_free(play);
}

TEST(time_in_which_nobody_looked_is_no_stall)
{
    struct play *const play = play_process(VISIBILITY_FULL);
    play_run(play);
    const int64_t since = play->time;
    play->time += 30 * SECOND;
    play_send(play, (struct feed_event){EVENT_UNWATCHED, .unwatched_since = since});
    wait_for(play, SECOND);
    assert_verdict(play, VERDICT_RUNNING, "");
    end(play, ENDING_NOT_SEEN, UNKNOWN);
    assert_verdict(play, VERDICT_END_NOT_SEEN, "not looking");
    play_free(play);
}

TEST(a_pause_that_the_run_before_came_out_of_is_no_stall)
{
    struct play *const play = play_process(VISIBILITY_FULL);
    play_run(play);
    wait_for(play, 3 * SECOND);
    assert_verdict(play, VERDICT_NO_PROGRESS, "no progress for 3.0 s");
    play_end(play);
    play_stop(play, ENDING_SEEN, 0);
    play_run(play);
    wait_for(play, 3 * SECOND);
    assert_verdict(play, VERDICT_RUNNING, "");
    wait_for(play, 3 * SECOND);
    assert_verdict(play, VERDICT_NO_PROGRESS, "no progress for 6.0 s");
    play_free(play);
}

TEST(a_file_that_grows_is_progress)
{
    struct play *const play = play_process(VISIBILITY_FULL);
    struct run_status status = run_status_new();
    status.stage = STAGE_WRITING;
    play_run(play);
    for (status.written = 1 << 20; status.written <= 5 << 20; status.written += 1 << 20) {
        wait_for(play, SECOND);
        play_send(play, (struct feed_event){EVENT_RUN_STATUS, .status = &status});
    }
    assert_verdict(play, VERDICT_RUNNING, "its file is being written");
    wait_for(play, 3 * SECOND);
    assert_verdict(play, VERDICT_NO_PROGRESS, "its file has stood at");
    play_free(play);
}

static void log_the_start_of_run_4(struct play *play)
{
    play_log(
        play, "job.log",
        "[STRACE] v=1 pid=77 tid=77 inv=4 hid=0 depth=1 name=chip.run.bind ts=1000 dur=36074\n");
}

TEST(a_crash_in_a_run_that_began_after_the_last_look_is_a_kill)
{
    for (int log_ends_first = 0; log_ends_first < 2; log_ends_first++) {
        struct play *const play = play_process(VISIBILITY_STATS_OFF);
        run_well(play, 3, 50 * MILLISECOND);
        if (log_ends_first) {
            log_the_start_of_run_4(play);
            assert_verdict(play, VERDICT_RUNNING, "");
        }
        play_send(play, (struct feed_event){.kind = EVENT_SOURCE_GONE});
        if (!log_ends_first)
            log_the_start_of_run_4(play);
        assert_int_equal(play_latest(play)->number, 4);
        assert_verdict(play, VERDICT_KILLED, "");

        /* Then the log has only lost its last lines. */
        play_send(play,
                  (struct feed_event){EVENT_COMMAND_ENDED, .command_end = &(struct command_end){
                                                               .status = 0, .signal = UNKNOWN}});
        assert_verdict(play, VERDICT_END_NOT_SEEN, "the command exited with status 0");
        play_free(play);
    }
}

TEST(a_run_that_was_logged_as_a_recording_broke_off_is_no_kill)
{
    struct play *const play = play_process(VISIBILITY_STATS_OFF);
    run_well(play, 3, 50 * MILLISECOND);
    play->time = UNKNOWN;
    play_send(play, (struct feed_event){.kind = EVENT_SOURCE_GONE});
    log_the_start_of_run_4(play);
    assert_verdict(play, VERDICT_END_NOT_SEEN, "the log ends during this run");
    play_free(play);
}

TEST(a_process_that_vanishes_was_killed_unless_the_command_succeeded)
{
    struct play *const play = play_process(VISIBILITY_FULL);
    play_run(play);
    end(play, ENDING_DIED, UNKNOWN);
    assert_verdict(play, VERDICT_KILLED, "ended during the run");
    play_send(play, (struct feed_event){EVENT_COMMAND_ENDED,
                                        .command_end = &(struct command_end){0, UNKNOWN}});
    assert_verdict(play, VERDICT_END_NOT_SEEN, "exited with status 0");
    assert_false(play_latest(play)->failed);
    play_free(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(far_past_its_usual_time_is_a_hang),
        cmocka_unit_test(a_long_program_is_not_a_hang),
        cmocka_unit_test(with_no_history_it_cannot_be_told),
        cmocka_unit_test(the_count_of_earlier_runs_stands_in_for_history),
        cmocka_unit_test(a_stopped_process_blames_no_scope_and_goes_on),
        cmocka_unit_test(time_in_which_nobody_looked_is_no_stall),
        cmocka_unit_test(a_pause_that_the_run_before_came_out_of_is_no_stall),
        cmocka_unit_test(a_file_that_grows_is_progress),
        cmocka_unit_test(a_crash_in_a_run_that_began_after_the_last_look_is_a_kill),
        cmocka_unit_test(a_run_that_was_logged_as_a_recording_broke_off_is_no_kill),
        cmocka_unit_test(a_process_that_vanishes_was_killed_unless_the_command_succeeded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
