/* The verdict across ranks, on series of runs that are written out here. Times are in ms. */
#include <string.h>

#include "base/array.h"
#include "base/clock.h"
#include "model/summary/job_judgement.h"
#include "support/testing.h"

enum {
    RANK_LIMIT = 16,
    RUN_LIMIT = 200
};

static struct rank_run runs[RANK_LIMIT][RUN_LIMIT];
static struct rank_series ranks[RANK_LIMIT];
static size_t rank_count;
static int64_t now;

static void start_job(size_t count)
{
    rank_count = count;
    now = 0;
    for (size_t i = 0; i < count; i++)
        ranks[i] = (struct rank_series){runs[i], .seen_until = UNKNOWN, .counted = true};
}

static struct rank_run *add_run(size_t rank, int64_t delay, int64_t duration,
                                enum rank_outcome outcome)
{
    struct rank_run *const run = &runs[rank][ranks[rank].count++];
    *run = (struct rank_run){(int64_t)ranks[rank].count, (now + delay) * MILLISECOND,
                             duration * MILLISECOND,     .number = (int64_t)ranks[rank].count,
                             .outcome = outcome,         .symptom = 1};
    return run;
}

/* One dispatch that finishes everywhere. Rank `odd` begins after `delay` and takes `odd_time`. */
static void add_dispatch(int64_t time, size_t odd, int64_t delay, int64_t odd_time)
{
    for (size_t i = 0; i < rank_count; i++)
        add_run(i, i == odd ? delay : 0, i == odd ? odd_time : time, RANK_RUN_FINISHED);
    now += figure_max(time, delay + odd_time) + 5;
}

static void add_healthy(int count, int64_t time)
{
    for (int i = 0; i < count; i++)
        add_dispatch(time, 0, 0, time);
}

/* One dispatch, with a letter for what each rank does in it; '-' is no run. */
static void add_trouble(const char *letters)
{
    static const struct {
        char letter;
        enum rank_outcome outcome;
        int64_t duration;
    } KINDS[] = {{'.', RANK_RUN_FINISHED, 30},     {'?', RANK_RUN_UNSEEN, 30},
                 {'r', RANK_RUN_RUNNING, 20},      {'p', RANK_RUN_PAUSED, 4990},
                 {'o', RANK_RUN_OVERDUE, 5000},    {'s', RANK_RUN_STALLED, 5000},
                 {'t', RANK_RUN_TIMED_OUT, 10000}, {'k', RANK_RUN_CUT_SHORT, 20},
                 {'K', RANK_RUN_CUT_SHORT, 10000}, {'f', RANK_RUN_FAILED, 20},
                 {'F', RANK_RUN_FAILED, 20000}};
    for (size_t i = 0; i < rank_count; i++) {
        ranks[i].live |= strpbrk(letters, "rpos") != NULL;
        for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++)
            if (KINDS[kind].letter == letters[i])
                add_run(i, 0, KINDS[kind].duration, KINDS[kind].outcome);
    }
    now += 20000;
}

static void move_to_other_host(size_t rank, int64_t skew)
{
    ranks[rank].clock = 1;
    for (size_t i = 0; i < ranks[rank].count; i++)
        runs[rank][i].started += skew * MILLISECOND;
}

/* `roles` has a letter for each rank: Suspect, victim, ? for unknown, or a dot. */
#define assert_verdict(expected_kind, expected_roles)                                              \
    do {                                                                                           \
        char roles[RANK_LIMIT + 1] = "";                                                           \
        const struct job_judgement judged = job_judge(ranks, rank_count);                          \
        for (size_t rank = 0; rank < rank_count; rank++)                                           \
            roles[rank] = ".?vS"[judged.ranks[rank].role];                                         \
        free(judged.ranks);                                                                        \
        assert_string_equal(roles, expected_roles);                                                \
        assert_int_equal(judged.kind, expected_kind);                                              \
    } while (0)

TEST(one_troubled_dispatch_is_judged_alike_on_one_host_and_on_two)
{
    static const struct {
        const char *dispatch;
        enum job_kind kind;
        const char *roles;
    } CASES[] = {
        {"....", JOB_FINE, "...."},
        {"r-r.", JOB_FINE, "...."},
        {"oooo", JOB_FINE, "...."},
        {"o...", JOB_FINE, "...."},
        {"tftt", JOB_RANK_FAILED_FIRST, "vSvv"},
        {"sfsr", JOB_RANK_FAILED_FIRST, "vSv."},
        {".f..", JOB_RANK_FAILED_FIRST, ".S.."},
        {"kfkK", JOB_RANK_FAILED_FIRST, "vSvv"},
        {"ttkt", JOB_RANK_FAILED_FIRST, "vvSv"},
        {"KKkK", JOB_RANK_FAILED_FIRST, "vvSv"},
        {"..t.", JOB_RANK_FAILED_FIRST, "..S."},
        {"--t-", JOB_RANK_FAILED_FIRST, "..S."},
        {"tt-t", JOB_RANK_ABSENT, "vvSv"},
        {"tt--", JOB_RANK_ABSENT, "vvSS"},
        {"ss-s", JOB_RANK_ABSENT, "vvSv"},
        {"oo-o", JOB_RANK_ABSENT, "vvSv"},
        {"KK-K", JOB_RANK_ABSENT, "vvSv"},
        {"t.-t", JOB_RANK_ABSENT, "v.Sv"},
        {"-t", JOB_RANK_ABSENT, "Sv"},
        {"ttt.", JOB_RANK_LEFT, "vvvS"},
        {"sss.", JOB_RANK_LEFT, "vvvS"},
        {"t.", JOB_RANK_LEFT, "vS"},
        {"pspp", JOB_NO_ODD_RANK, "vvvv"},
        {"rsrr", JOB_RANK_FAILED_FIRST, ".S.."},
        {"ps-p", JOB_RANK_ABSENT, "vvSv"},
        {"pp-p", JOB_FINE, "...."},
        {"tttt", JOB_NO_ODD_RANK, "vvvv"},
        {"ffff", JOB_NO_ODD_RANK, "vvvv"},
        {"tttF", JOB_NO_ODD_RANK, "vvvv"},
        {"kkkk", JOB_NO_ODD_RANK, "vvvv"},
        {"kk-k", JOB_NO_ODD_RANK, "vv.v"},
        {"tt?t", JOB_NO_ODD_RANK, "vv?v"},
    };
    for (size_t i = 0; i < 4 * COUNT_OF(CASES); i++) {
        start_job(strlen(CASES[i / 4].dispatch));
        add_healthy(i & 1 ? 5 : 0, 30);
        add_trouble(CASES[i / 4].dispatch);
        for (size_t rank = rank_count / 2; (i & 2) && rank < rank_count; rank++)
            move_to_other_host(rank, 3600000);
        assert_verdict(CASES[i / 4].kind, CASES[i / 4].roles);
    }
}

TEST(a_long_first_run_does_not_show_that_a_quicker_rank_left)
{
    start_job(3);
    add_trouble("oo.");
    assert_verdict(JOB_FINE, "...");
    start_job(3);
    add_healthy(2, 30);
    add_trouble("oo.");
    assert_verdict(JOB_RANK_LEFT, "vvS");
}

TEST(a_rank_that_came_after_the_others_timed_out_is_late_however_its_run_ended)
{
    for (int i = 0; i < 4; i++) {
        start_job(3);
        add_healthy(2, 30);
        add_trouble(i & 1 ? "ttt" : ".tt");
        runs[0][2].started += 12 * SECOND;
        if (i & 2)
            move_to_other_host(0, 60000);
        assert_verdict(JOB_RANK_LATE, "Svv");
    }
}

TEST(killing_a_healthy_job_gives_no_suspect)
{
    start_job(3);
    add_healthy(3, 12000);
    add_trouble("KK.");
    assert_verdict(JOB_NO_ODD_RANK, "vv.");

    start_job(3);
    add_healthy(3, 30);
    add_trouble(".k.");
    for (size_t i = 0; i < 3; i++) {
        ranks[i].exited = true;
        ranks[i].seen_until = 200 * MILLISECOND;
    }
    assert_verdict(JOB_NO_ODD_RANK, ".v.");
    ranks[0].seen_until = ranks[2].seen_until = 5 * SECOND;
    assert_verdict(JOB_RANK_FAILED_FIRST, ".S.");
}

TEST(a_rank_whose_link_dropped_is_absent_only_if_it_was_seen_idle_during_the_wait)
{
    start_job(3);
    add_healthy(3, 30);
    add_trouble("t-t");
    move_to_other_host(1, 60000);
    ranks[1].cut_off = true;
    ranks[1].seen_until = 61 * SECOND;
    assert_verdict(JOB_NO_ODD_RANK, "v?v");
    ranks[1].seen_until = 71 * SECOND;
    assert_verdict(JOB_RANK_ABSENT, "vSv");
}

TEST(a_rank_that_cannot_be_read_is_unknown_and_not_absent)
{
    start_job(3);
    add_trouble("t-t");
    ranks[1].counted = false;
    assert_verdict(JOB_NO_ODD_RANK, "v?v");
}

TEST(a_rank_that_waits_in_the_next_dispatch_has_left_this_one)
{
    start_job(3);
    add_trouble("tt.");
    add_trouble("--t");
    assert_verdict(JOB_RANK_LEFT, "vvS");
}

TEST(a_process_that_ended_first_left_and_one_that_ended_with_the_job_was_absent)
{
    start_job(3);
    add_healthy(3, 30);
    add_trouble("t-t");
    ranks[1].exited = true;
    ranks[1].seen_until = 200 * MILLISECOND;
    assert_verdict(JOB_RANK_LEFT, "vSv");
    ranks[1].seen_until = 11 * SECOND;
    assert_verdict(JOB_RANK_ABSENT, "vSv");
}

TEST(the_one_rank_that_waits_elsewhere_is_the_suspect)
{
    start_job(4);
    add_trouble("tttt");
    runs[0][0].symptom = 2;
    assert_verdict(JOB_RANK_FAILED_FIRST, "Svvv");
    runs[1][0].symptom = 2;
    assert_verdict(JOB_NO_ODD_RANK, "vvvv");
}

TEST(a_job_that_is_stuck_now_is_not_blamed_on_an_old_failure)
{
    start_job(3);
    add_trouble("f..");
    add_healthy(3, 30);
    assert_verdict(JOB_RANK_FAILED_FIRST, "S..");
    add_trouble("ss-");
    assert_verdict(JOB_RANK_ABSENT, "vvS");
}

TEST(a_late_rank_has_the_shortest_run)
{
    for (int before = 0; before <= 20; before += 20) {
        start_job(3);
        add_healthy(before, 500);
        add_dispatch(5500, 1, 5000, 600);
        add_healthy(before, 500);
        assert_verdict(JOB_RANK_LATE, "vSv");
        move_to_other_host(1, 5000);
        assert_verdict(JOB_RANK_LATE, "vSv");
    }
}

TEST(of_two_hosts_the_one_that_was_idle_is_late_and_the_other_is_not_slow)
{
    start_job(2);
    add_healthy(5, 30);
    add_dispatch(3030, 1, 3000, 30);
    move_to_other_host(0, 90000);
    assert_verdict(JOB_RANK_LATE, "vS");
}

TEST(a_rank_that_is_a_little_late_every_time_is_late)
{
    start_job(2);
    add_healthy(1, 30);
    add_dispatch(230, 0, 200, 30);
    assert_verdict(JOB_FINE, "..");
    for (int i = 0; i < 8; i++)
        add_dispatch(230, 0, 200, 30);
    assert_verdict(JOB_RANK_LATE, "Sv");
}

TEST(a_short_run_that_began_on_time_or_after_the_others_ended_is_not_late)
{
    start_job(3);
    add_dispatch(5000, 1, 0, 100);
    add_dispatch(5000, 2, 6000, 100);
    assert_verdict(JOB_FINE, "...");
}

TEST(a_rank_is_slow_only_again_and_again)
{
    start_job(3);
    add_dispatch(500, 2, 0, 9000);
    add_dispatch(500, 2, 0, 1700);
    assert_verdict(JOB_FINE, "...");
    for (int i = 0; i < 3; i++)
        add_dispatch(500, 2, 0, 1700);
    assert_verdict(JOB_RANK_SLOW, "..S");
    move_to_other_host(2, 77000);
    assert_verdict(JOB_RANK_SLOW, "..S");
}

TEST(of_two_hosts_the_one_that_always_takes_longer_is_slow)
{
    start_job(2);
    for (int i = 0; i < 10; i++)
        add_dispatch(500, 1, 0, 3000);
    move_to_other_host(0, 60000);
    assert_verdict(JOB_RANK_SLOW, ".S");
}

TEST(a_rank_that_turns_slow_is_found_and_is_seen_to_recover)
{
    start_job(4);
    add_healthy(100, 30);
    for (int i = 0; i < 40; i++)
        add_dispatch(30, 3, 0, 45);
    for (int recovered = 0; recovered <= 1; recovered++) {
        const struct job_judgement judged = job_judge(ranks, rank_count);
        assert_int_equal(judged.kind, JOB_RANK_SLOW);
        assert_int_equal(judged.ranks[3].times, 40);
        assert_int_equal(judged.ranks[3].ongoing, !recovered);
        free(judged.ranks);
        add_healthy(20, 30);
    }
}

TEST(stages_of_a_pipeline_are_no_fault)
{
    start_job(3);
    for (int i = 0; i < 12; i++)
        add_dispatch(100, 2, 0, 400);
    ranks[2].count = 6;
    assert_verdict(JOB_FINE, "...");
    ranks[2].count = 12;
    for (size_t i = 0; i < 12; i++)
        runs[2][i].program = 7;
    assert_verdict(JOB_FINE, "...");
    add_trouble("tt-");
    assert_verdict(JOB_NO_ODD_RANK, "vv.");
}

TEST(jitter_and_warm_up_give_no_suspect)
{
    for (uint64_t job = 0; job < 500; job++) {
        uint64_t seed = job;
        start_job(2 + random_below(&seed, RANK_LIMIT - 1));
        for (uint64_t left = 1 + random_below(&seed, RUN_LIMIT); left > 0; left--) {
            for (size_t i = 0; i < rank_count; i++) {
                const uint64_t warm_up = ranks[i].count == 0 ? random_below(&seed, 1500) : 0;
                add_run(i, (int64_t)random_below(&seed, 40),
                        (int64_t)(250 + warm_up + random_below(&seed, 200)), RANK_RUN_FINISHED);
            }
            now += 2000;
        }
        if (job % 2)
            move_to_other_host(0, 12345);
        const struct job_judgement judged = job_judge(ranks, rank_count);
        free(judged.ranks);
        assert_int_equal(judged.kind, JOB_FINE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_troubled_dispatch_is_judged_alike_on_one_host_and_on_two),
        cmocka_unit_test(a_long_first_run_does_not_show_that_a_quicker_rank_left),
        cmocka_unit_test(a_rank_that_came_after_the_others_timed_out_is_late_however_its_run_ended),
        cmocka_unit_test(killing_a_healthy_job_gives_no_suspect),
        cmocka_unit_test(
            a_rank_whose_link_dropped_is_absent_only_if_it_was_seen_idle_during_the_wait),
        cmocka_unit_test(a_rank_that_cannot_be_read_is_unknown_and_not_absent),
        cmocka_unit_test(a_rank_that_waits_in_the_next_dispatch_has_left_this_one),
        cmocka_unit_test(
            a_process_that_ended_first_left_and_one_that_ended_with_the_job_was_absent),
        cmocka_unit_test(the_one_rank_that_waits_elsewhere_is_the_suspect),
        cmocka_unit_test(a_job_that_is_stuck_now_is_not_blamed_on_an_old_failure),
        cmocka_unit_test(a_late_rank_has_the_shortest_run),
        cmocka_unit_test(of_two_hosts_the_one_that_was_idle_is_late_and_the_other_is_not_slow),
        cmocka_unit_test(a_rank_that_is_a_little_late_every_time_is_late),
        cmocka_unit_test(a_short_run_that_began_on_time_or_after_the_others_ended_is_not_late),
        cmocka_unit_test(a_rank_is_slow_only_again_and_again),
        cmocka_unit_test(of_two_hosts_the_one_that_always_takes_longer_is_slow),
        cmocka_unit_test(a_rank_that_turns_slow_is_found_and_is_seen_to_recover),
        cmocka_unit_test(stages_of_a_pipeline_are_no_fault),
        cmocka_unit_test(jitter_and_warm_up_give_no_suspect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
