/* The text, JSON and HTML reports and the screen give the same answers. */
#include <glob.h>
#include <string.h>

#include "app/answers.h"
#include "app/app.h"
#include "base/format.h"
#include "model/summary/pass_fail.h"
#include "support/play.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/testing.h"

static void assert_all_say(const struct answers *answers, const char *text)
{
    assert_contains(answers->text, text);
    assert_contains(answers->page, text);
    assert_contains(answers->screen, text);
}

/* Long sentences wrap on the screen, maybe beside another pane, so their start has to do. */
static void assert_all_say_each(const struct answers *answers, const char *pointer)
{
    json_object *list = NULL;
    assert_int_equal(json_pointer_get(answers->json, pointer, &list), 0);
    for (size_t i = 0; i < json_object_array_length(list); i++) {
        const char *const sentence = json_object_get_string(json_object_array_get_idx(list, i));
        const char *const gap = strstr(sentence, "  ");
        assert_all_say(answers,
                       label_of("%.*s", gap ? (int)(gap - sentence) : INT32_MAX, sentence).text);
    }
}

static struct answers read_folders(const char **folders, size_t count)
{
    const struct options options = {.settings = SETTINGS_DEFAULT, .paths = {folders, count, 0}};
    struct app app;
    struct error error = {""};
    app_open(&app, &options, RETAIN_HISTORY);
    if (!app_add_feeds(&app, APP_AS_IT_STANDS, &error) || !app_read_all(&app, &error))
        fail_msg("%s", error.text);
    const struct answers answers = answers_of(app.session, -1);
    app_close(&app);
    return answers;
}

TEST(every_sample_gets_one_verdict_and_one_set_of_steps)
{
    char *const pattern = source_tree_path("tests/data/captures");
    char *const wildcard = memory_format("%s/*", pattern);
    glob_t folders;
    assert_int_equal(glob(wildcard, 0, NULL, &folders), 0);
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        struct answers answers = read_folders((const char *[]){folders.gl_pathv[i]}, 1);
        assert_all_say(&answers, answers_field(&answers, "/runs/0/verdict/kind"));
        assert_all_say(&answers, answers_field(&answers, "/runs/0/verdict/summary"));
        assert_all_say(&answers, answers_field(&answers, "/runs/0/verdict/confidence"));
        assert_all_say_each(&answers, "/runs/0/verdict/next");
        assert_all_say_each(&answers, "/runs/0/verdict/evidence");
        assert_all_say_each(&answers, "/runs/0/warnings");
        assert_all_say_each(&answers, "/runs/0/pressure");
        answers_free(&answers);
    }
    globfree(&folders);
    free(wildcard);
    free(pattern);
}

/* Of its dep pool, scopes pinned only 9%; but that pool is what stopped the run. */
TEST(a_source_is_listed_with_the_pool_that_its_verdict_blames)
{
    char *const wedge = source_tree_path("tests/data/captures/dep-pool-wedge");
    char *const healthy = source_tree_path("tests/data/captures/dep-pool-sawtooth");
    struct answers answers = read_folders((const char *[]){wedge, healthy}, 2);
    assert_all_say(&answers, " 100% ring 2 deps ");
    assert_string_equal(answers_field(&answers, "/sources/0/peak/resource"), "dep_pool");
    assert_string_not_equal(answers_field(&answers, "/sources/1/peak/resource"), "dep_pool");
    answers_free(&answers);
    free(wedge);
    free(healthy);
}

/* Fills ring 3 from a scope that stays open. With no log, the cause can only be inferred. */
static void play_failure(struct play *play, const char *site)
{
    play_run(play);
    play_begin(play, "outer.cpp:1");
    play_begin(play, "middle.cpp:1");
    play_begin(play, site);
    play_allocate(play, RESOURCE_TASK_WINDOW, 127);
    play_begin(play, "inner.cpp:2");
    play_end(play);
    play_stop(play, ENDING_SEEN, 3);
}

static void play_success(struct play *play, uint64_t tasks)
{
    play_run(play);
    play_scope(play, "fine.cpp:1", tasks);
    play_end(play);
    play_stop(play, ENDING_SEEN, 0);
}

TEST(of_several_failed_runs_the_earliest_comes_first)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 128);
    play_failure(play, "first.cpp:1");
    play_failure(play, "second.cpp:1");
    play_failure(play, "third.cpp:1");
    play->source_key++;
    play_success(play, 1);
    struct answers answers = answers_of(play->session, -1);
    const char *const outputs[] = {answers.text, answers.page, answers.screen};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        assert_contains(outputs[i], "first.cpp");
        assert_contains(outputs[i], "third.cpp");
        assert_true(strstr(outputs[i], "first.cpp") < strstr(outputs[i], "third.cpp"));
    }
    answers_free(&answers);
    play_free(play);
}

TEST(every_report_says_when_the_limit_checked_nothing)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 128);
    play->capacities = (struct capacities){0};
    play_success(play, 1);
    struct answers answers = answers_of(play->session, 90);
    assert_contains(answers.text, "--fail-over checked nothing");
    assert_contains(answers.page, "--fail-over checked nothing");
    assert_contains(answers_field(&answers, "/runs/0/warnings"), "--fail-over checked nothing");
    answers_free(&answers);
    play_free(play);
}

TEST(a_dropped_source_still_counts_against_the_limit)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 128);
    for (int i = 0; i <= SOURCE_LIMIT; i++, play->source_key++) {
        play_success(play, i == 0 ? 120 : 1);
        play_send(play, (struct feed_event){.kind = EVENT_SOURCE_GONE});
    }
    assert_false(pass_fail_passes(play->session, 90));
    assert_true(pass_fail_passes(play->session, 95));
    struct answers answers = answers_of(play->session, 90);
    assert_all_say(&answers, "1 exited process was left out");
    assert_contains(answers.text, "reached 94%");
    assert_string_equal(answers_field(&answers, "/sources_dropped"), "1");
    answers_free(&answers);
    play_free(play);
}

TEST(a_guess_reads_as_one_whatever_its_site_is_called)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 128);
    play_failure(play, "unlikely_path.cpp:1");
    struct answers answers = answers_of(play->session, -1);
    assert_string_equal(answers_field(&answers, "/runs/0/verdict/confidence"), "likely");
    assert_contains(answers_field(&answers, "/runs/0/verdict/summary"), "unlikely_path.cpp");
    assert_contains(answers.screen, "(likely)");
    answers_free(&answers);
    play_free(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_gets_one_verdict_and_one_set_of_steps),
        cmocka_unit_test(a_source_is_listed_with_the_pool_that_its_verdict_blames),
        cmocka_unit_test(of_several_failed_runs_the_earliest_comes_first),
        cmocka_unit_test(every_report_says_when_the_limit_checked_nothing),
        cmocka_unit_test(a_dropped_source_still_counts_against_the_limit),
        cmocka_unit_test(a_guess_reads_as_one_whatever_its_site_is_called),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
