/* The main screen of every sample capture, at the sizes that people use. */
#include <glob.h>
#include <string.h>

#include "app/app.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "support/preview.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "tui/dashboard.h"

struct sample_screen {
    const char *path;
    struct options options;
    struct app app;
    struct dashboard *dashboard;
    struct preview preview;
};

/* At the end of the run. */
static struct sample_screen *open_sample(const char *folder)
{
    struct sample_screen *const sample = memory_new(1, sizeof *sample);
    struct error error = {""};
    sample->path = folder;
    sample->options =
        (struct options){.settings = SETTINGS_DEFAULT, .paths = {&sample->path, 1, 0}};
    app_open(&sample->app, &sample->options, RETAIN_HISTORY);
    if (!app_add_feeds(&sample->app, APP_AS_IT_STANDS, &error) ||
        !app_read_all(&sample->app, &error))
        fail_msg("%s", error.text);
    sample->dashboard = dashboard_new(&(struct dashboard_setup){.session = sample->app.session});
    sample->preview = preview_open(dashboard_screen(sample->dashboard), 80, 24);
    preview_type(&sample->preview, "<End>");
    return sample;
}

static void close_sample(struct sample_screen *sample)
{
    preview_close(&sample->preview);
    dashboard_free(sample->dashboard);
    app_close(&sample->app);
    free(sample);
}

/* The rows above the frame, as one line with single blanks. The caller frees it. */
static char *headline_of(const char *screen)
{
    struct buffer line = {0};
    for (const char *at = screen; at < strstr(screen, "┌"); at++) {
        const bool blank = *at == ' ' || *at == '\n';
        if (!blank || (at > screen && at[-1] != ' ' && at[-1] != '\n'))
            buffer_add(&line, blank ? " " : at, 1);
    }
    return buffer_release(&line);
}

static void check_sizes(struct sample_screen *sample)
{
    static const int SIZES[][2] = {{80, 24}, {120, 40}, {200, 60}};
    const struct run *run = NULL;
    ARRAY_EACH (source, &sample->app.session->sources)
        run = run ? run : source_latest_run(*source);
    struct snapshot snapshot;
    struct verdict verdict;
    snapshot_latest(&snapshot, run);
    verdict_of(&verdict, &snapshot);
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        preview_resize(&sample->preview, SIZES[i][0], SIZES[i][1]);
        const char *const screen = preview_text(&sample->preview);
        char *const headline = headline_of(screen);
        assert_contains(headline, verdict.summary);
        assert_contains(headline,
                        verdict_kind_is_bad(verdict.kind) ? verdict.next.items[0] : "ring ");
        assert_no_blank_band(screen);
        assert_null(strstr(screen, "\n\n"));
        if (verdict.pool.resource != RESOURCE_NONE) {
            assert_shows(screen, label_of("▸%s *!!", pool_label(verdict.pool).text).text);
            assert_lacks(screen, "▸* 0%!!");
        }
        free(headline);
    }
    verdict_free(&verdict);
    for (int height = 12; height <= 60; height++) {
        preview_resize(&sample->preview, 40 + height * 7 % 170, height);
        assert_no_blank_band(preview_text(&sample->preview));
    }
}

TEST(every_sample_shows_its_cause_and_first_step_and_has_no_blank_band)
{
    char *const samples = source_tree_path("tests/data");
    char *const pattern = memory_format("%s/{captures,derived}/*", samples);
    glob_t folders;
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &folders), 0);
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        struct sample_screen *const sample = open_sample(folders.gl_pathv[i]);
        check_sizes(sample);
        close_sample(sample);
    }
    globfree(&folders);
    free(pattern);
    free(samples);
}

TEST(each_view_of_a_sample_agrees_with_its_verdict)
{
    static const struct {
        const char *sample;
        const char *keys;
        const char *shows;
    } CASES[] = {
        {"root-pins-heap", "", "▸ring 0 heap 3.8M/4M *94%!! peak 3.8M*\n│ level from the log"},
        {"root-pins-heap", "", "try ring_heap=[8388608, "},
        {"root-pins-heap", "2", "▸ring 0 heap 94%!! *3.8M 4M from the log"},
        {"root-pins-heap", "3", "▸root open*94%!! heap"},
        {"root-pins-heap", "4", "The log says that it ended at 3.8 MiB (94%)"},
        {"root-pins-heap", "7", "FAILED*94%!!"},
        {"root-pins-heap", "d", "pinned-by-open-scope (confidence: proven)"},
        {"dep-pool-wedge", "7", "FAILED*100%!!"},
        {"dep-pool-wedge", "2", "▸ring 2 deps 100%!!"},
        {"oversize-request", "", "▸ring 1 heap 34.3M/4M *858%!!*\n│ one request, from the log"},
        {"fanin-spill", "", "64/64 *100%!!*\n│ its spill pool, from the log"},
        {"decoder-healthy", "", "deps 1696/8192 *21% peak 1696 *▃*▆"},
        {"decoder-healthy", "", "only for the inputs seen*\n│ try ring_task_window=["},
        {"dep-pool-sawtooth", "", "freed when short, so full is normal"},
        {"decoder-healthy", "3", "dominant: "},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char *const relative = memory_format("tests/data/captures/%s", CASES[i].sample);
        char *const folder = source_tree_path(relative);
        struct sample_screen *const sample = open_sample(folder);
        preview_type(&sample->preview, CASES[i].keys);
        assert_shows(preview_text(&sample->preview), CASES[i].shows);
        close_sample(sample);
        free(folder);
        free(relative);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_shows_its_cause_and_first_step_and_has_no_blank_band),
        cmocka_unit_test(each_view_of_a_sample_agrees_with_its_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
