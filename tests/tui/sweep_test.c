/* The dashboard under strain: every size, many sources, random keys, and a needle in a haystack. */
#include <stdio.h>

#include "base/clock.h"
#include "tui/stage.h"

static const char *const VIEW_KEYS[] = {"1", "2", "3", "4", "5", "6", "7", "?"};

/* Each source is of another kind: failed, refused, with no run, deep, or fine. */
static void add_source(struct stage *stage, int device)
{
    stage_process(stage, device);
    if (device % 5 == 1) {
        struct source_info info =
            source_info_new(SOURCE_HOST, "主机-with-a-very-long-name.example");
        info.visibility = VISIBILITY_NONE;
        info.problem = "connection refused";
        stage_source(stage, 1000 + (uint64_t)device, info);
        return;
    }
    stage_begin(stage);
    stage_work(stage, device % 7, 40, true);
    if (device % 5 == 0)
        stage_deadlock(stage);
    for (int depth = 0; device % 5 == 2 && depth < 50; depth++)
        play_begin(stage->play, "递归递归递归递归递归.cpp:12345");
    if (device % 5 == 3)
        stage_finish(stage);
}

TEST(every_view_fits_every_size)
{
    struct stage *const stage = stage_new((struct dashboard_setup){0});
    add_source(stage, 0);
    for (size_t view = 0; view < COUNT_OF(VIEW_KEYS); view++) {
        stage_type(stage, "1<End>");
        stage_type(stage, VIEW_KEYS[view]);
        for (int height = 1; height <= 70; height += height < 32 ? 1 : 19) {
            for (int width = 1 + height % 3; width <= 260; width += width < 90 ? 3 : 41) {
                stage->preview.grid.ascii = width % 2;
                const char *const screen = stage_resize(stage, width, height);
                if (width >= 20 && height >= 5 && *VIEW_KEYS[view] != '?')
                    assert_shows(screen, "FAILED");
                if (width >= 20 && height >= 5 && view < 2)
                    assert_shows(screen, "99%!!");
            }
        }
    }
    stage_free(stage);
}

TEST(from_1_to_128_sources_all_can_be_reached)
{
    struct stage *const stage = stage_new((struct dashboard_setup){.live = true});
    stage->play->time = SECOND;
    for (int device = 0; stage->play->session->sources.count < 128; device++) {
        char title[32];
        add_source(stage, device);
        snprintf(title, sizeof title, "─ %zu source", stage->play->session->sources.count);
        stage_resize(stage, 20 + device * 37 % 200, 5 + device * 13 % 60);
        stage_type(stage, VIEW_KEYS[(size_t)device % COUNT_OF(VIEW_KEYS)]);
        stage_type(stage, "<Tab>7<PgDn>");
        assert_shows(stage_resize(stage, 80, 24), title);
    }
    int seen = 0;
    for (size_t i = 0; i < stage->play->session->sources.count; i++)
        seen += text_shows(stage_type(stage, "<Tab>"), "scopetop pid 4099 dev 99");
    assert_int_equal(seen, 1);
    stage_free(stage);
}

TEST(random_keys_do_no_harm_while_runs_come_and_go)
{
    static const char *const KEYS[] = {
        "1",     "2",      "3",       "4",         "5",          "6",         "7",      "?",
        " ",     "[",      "]",       "n",         "N",          "p",         ",",      ".",
        "f",     "m",      "s",       "v",         "+",          "-",         ">",      "<Tab>",
        "<Up>",  "<Down>", "<Left>",  "<Right>",   "<PgUp>",     "<PgDn>",    "<Home>", "<End>",
        "<Esc>", "<Esc>",  "<Enter>", "/3<Enter>", "b9s<Enter>", "b77<Enter>"};
    for (uint64_t seed = 0; seed < 4; seed++) {
        struct stage *const stage = stage_new((struct dashboard_setup){.live = seed % 2});
        stage->play->session->settings.history_bytes = 1 << 20;
        stage->play->time = seed < 2 ? SECOND : UNKNOWN;
        uint64_t generator = seed;
        for (uint64_t step = 0; step < 1500; step++) {
            const uint64_t random = random_below(&generator, UINT32_MAX);
            stage->play->time += figure_known(stage->play->time) ? 100 * MILLISECOND : 0;
            if (step % 25 == 24)
                add_source(stage, (int)(random % 6));
            if (step % 10 == 0)
                stage_resize(stage, 20 + (int)(random % 120), 5 + (int)(random % 41));
            preview_type(&stage->preview, KEYS[random % COUNT_OF(KEYS)]);
            stage->preview.now += 200 * MILLISECOND;
        }
        stage_resize(stage, 80, 24);
        assert_shows(stage_type(stage, "7/<Esc>"), "7 sources");
        stage_free(stage);
    }
}

/* A full cell follows `before`. It is dotted if its column has low records too. */
static void assert_spike(const char *screen, const char *before)
{
    char *const dotted = memory_format("%s*⡇", before);
    char *const solid = memory_format("%s*█", before);
    assert_shows(screen, text_shows(screen, dotted) ? dotted : solid);
    free(dotted);
    free(solid);
}

static void assert_spike_at_every_zoom(struct stage *stage, const char *before, const char *closest)
{
    int zooms = 0;
    for (const char *screen = stage_look(stage); !text_shows(screen, closest); zooms++) {
        assert_spike(screen, before);
        assert_true(zooms < 30);
        screen = stage_type(stage, "+");
    }
    assert_spike(stage_look(stage), before);
    assert_true(zooms >= 13);
}

TEST(one_record_in_a_million_shows_at_every_zoom)
{
    struct stage *const stage = stage_new((struct dashboard_setup){0});
    stage_source(stage, 1, source_info_new(SOURCE_FILE, "million.jsonl"));
    stage_begin(stage);
    stage_work(stage, 311111, 1, true);
    stage_work(stage, 1, 127, true);
    stage_work(stage, 188888, 1, true);
    stage_finish(stage);

    assert_shows(stage_type(stage, "<End>"), "▸ring 3 tasks*peak 127 ⡆ │");
    assert_shows(stage_type(stage, "p"), "#622,226 of 1,000,006");
    assert_spike_at_every_zoom(stage, "▸ring 3 tasks*peak 127*\n", "Sparklines: 1 record a");
    stage_type(stage, "4");
    assert_spike_at_every_zoom(stage, "96┤", "; 1 record a column");

    /* Stepping by columns lands on the very record. */
    assert_shows(stage_type(stage, "--------<Left><Right>"), "#622,226 127 (100%)");
    stage_free(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_view_fits_every_size),
        cmocka_unit_test(from_1_to_128_sources_all_can_be_reached),
        cmocka_unit_test(random_keys_do_no_harm_while_runs_come_and_go),
        cmocka_unit_test(one_record_in_a_million_shows_at_every_zoom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
