/* Each view, as a key script and the text that it should bring. */
#include <string.h>

#include "support/scratch.h"
#include "tui/stage.h"

/* 3 + 40 + 84 + 1 records; ring 3 sticks at 126 of 128 tasks. */
static struct stage *failed_run(struct dashboard_setup setup)
{
    struct stage *const stage = stage_new(setup);
    stage_source(stage, 1, source_info_new(SOURCE_FILE, "out/scope_stats.jsonl"));
    stage_begin(stage);
    stage_work(stage, 20, 5, true);
    stage_deadlock(stage);
    stage_type(stage, "<End>");
    return stage;
}

static int set_up(void **state)
{
    *state = failed_run((struct dashboard_setup){0});
    return 0;
}

static int tear_down(void **state)
{
    stage_free(*state);
    return 0;
}

static void main_has_everything_at_80_by_24(void **state)
{
    const char *const screen = stage_look(*state);
    assert_shows(screen,
                 "scopetop out/scope_stats.jsonl ENDED 128 records, 0 lost\n FAILED *ring 3");
    assert_shows(screen, "┌─ rings ─ open: root › model.cpp:33 ›*:39 ─* this run ─┐");
    assert_shows(screen, "ring 0 tasks ~0/128 heap ~0/1M deps ~0/1024 peak 0%");
    assert_shows(screen, "▸ring 3 tasks 126/128 █* 99%!! peak 126");
    assert_shows(screen, "heap 126K/1M *12% peak 126K");
    assert_shows(screen, "deps 252/1024");
    assert_shows(screen, "tensormap 126/64K *<1%");
    assert_shows(screen, "CRIT ring 3 tasks 99%, not draining");
    assert_shows(screen, "1*Main*2*Peaks*5*Diagnosis*? help");
}

static void the_smallest_screen_keeps_the_numbers(void **state)
{
    const char *const screen = stage_resize(*state, 20, 5);
    assert_shows(screen, "FAILED");
    assert_shows(screen, "ring 3 tasks 99%!!");
}

static void ascii_says_the_same(void **state)
{
    struct stage *const stage = *state;
    stage->preview.grid.ascii = true;
    assert_shows(stage_look(stage), "|>ring 3 tasks 126/128 ###*99%!!");
}

static void peaks_sorts_filters_and_jumps(void **state)
{
    const char *screen = stage_type(*state, "2");
    assert_shows(screen, "record bound\n▸ring 3 tasks 99%!! █*126 128 model.cpp:39 126 ≤126*\n"
                         " ring 3 deps 25%");
    assert_shows(screen, "high_water 126 an upper bound");
    assert_shows(stage_type(*state, "<"), "▸tensormap*\n ring 0 tasks");
    screen = stage_type(*state, ">/heap<Enter>");
    assert_shows(screen, "▸ring 3 heap");
    assert_lacks(screen, "deps");
    screen = stage_type(*state, "<Enter>");
    assert_shows(screen, "PAUSED #126 of 128");
    assert_shows(screen, "▸ring 3 heap 126K");
    assert_shows(stage_type(*state, "<Esc>"), "only \"heap\"");
    assert_shows(stage_type(*state, "<Esc>"), "ring 3 deps");
}

TEST(peaks_shows_no_bound_below_a_direct_reading)
{
    struct stage *const stage = stage_new((struct dashboard_setup){.live = true});
    struct reading reading = reading_new();
    stage_process(stage, 0);
    stage_begin(stage);
    stage_work(stage, 2, 5, false);
    assert_shows(stage_type(stage, "2"), "▸ring 3 tasks *10 128 model.cpp:39 6 ≤10\n");
    reading.rings[3].tasks = (struct span){0, 64};
    play_send(stage->play, (struct feed_event){EVENT_READING, .reading = &reading});
    assert_shows(stage_look(stage), "▸ring 3 tasks *64 128 read directly -\n");
    assert_shows(stage_look(stage), "level 64 the most in use at once\n high_water ? an upper");
    stage_free(stage);
}

static void scopes_is_a_tree_and_a_table(void **state)
{
    const char *screen = stage_type(*state, "3");
    assert_shows(screen, "look at: model.cpp:39");
    assert_shows(screen, "▸root open 0 1*\n └ model.cpp:33 open 1 1*\n └ model.cpp:36 open");
    assert_shows(screen, "└ model.cpp:39 open 3 63 226 5 226K 5K *99%!!");
    assert_shows(stage_type(*state, "m"), "▸model.cpp:39");
    assert_shows(stage_type(*state, ">"), "▸model.cpp:33");
    screen = stage_type(*state, "/:36<Enter>");
    assert_shows(screen, "▸model.cpp:36");
    assert_lacks(screen, "root");
    assert_shows(stage_type(*state, "/x"), "No site matches");
    assert_lacks(stage_type(*state, "<Esc>1<Home>3"), "model.cpp:39 open");
}

static void chart_reads_out_its_cursor(void **state)
{
    const char *screen = stage_type(*state, "4");
    assert_shows(screen, "ring 3 tasks: level");
    assert_shows(screen, "╌ capacity 128 ╌*peak 126 ▼");
    assert_shows(screen, "128┤");
    assert_shows(screen, "64┤");
    assert_shows(screen, "0 50 100");
    assert_shows(screen, "#127 126 (99%) start of model.cpp:39, ring 3");
    assert_shows(stage_type(*state, "++b4<Enter>"), "#4 5 (4%) end of model.cpp:39*\n*1 record a");
    assert_shows(stage_type(*state, "<Right>"), "#5 0 (0%) start of");
    assert_shows(stage_type(*state, "m"), "high_water (an upper bound)");
    assert_shows(stage_type(*state, "m"), "live_at_exit");
    assert_shows(stage_type(*state, "mp"), "#4 5 (4%)*\n scaled to the data");
    assert_shows(stage_type(*state, "s"), "scaled to the capacity");
    screen = stage_type(*state, "m<Down><Down><Down>p");
    assert_shows(screen, "tensormap: level");
    assert_shows(screen, "#126 126 (<1%) end of model.cpp:39, ring 3");
}

static void diagnosis_has_the_verdict_then_the_history(void **state)
{
    const char *screen = stage_type(*state, "5");
    assert_shows(screen, "reclaim-stalled (confidence: likely)");
    assert_shows(screen, "look at model.cpp:39, depth 3, begun at record 43");
    assert_shows(screen, "Next*\n 1. *task 100");
    assert_shows(stage_type(*state, "<Enter>"), "PAUSED #43 of");
    screen = stage_resize(*state, 100, 70);
    assert_shows(screen, "ring 0");
    screen = stage_type(*state, "<Esc>");
    assert_shows(screen, "Evidence\n •");
    assert_shows(screen, "Pressure\n •");
    stage_resize(*state, 80, 24);
    assert_shows(stage_type(*state, "<PgDn><PgDn><PgDn>"), "History*\n▸CRIT ring 3 tasks");
    assert_shows(stage_type(*state, "<Enter>"), "▸ring 3 tasks 123/128");
}

static void ledger_places_every_record(void **state)
{
    struct stage *const stage = *state;
    assert_shows(stage_type(stage, "6"),
                 "Every record is accounted for.\n total 128*\n collected 128");

    struct counters lossy = counters_new(COLLECTOR_DEP_GEN);
    lossy.total = lossy.queued = 5;
    lossy.collected = lossy.dropped = 0;
    stage_begin(stage);
    play_send(stage->play, (struct feed_event){EVENT_COUNTERS, .counters = &lossy});
    stage_finish(stage);
    play_send(stage->play, (struct feed_event){EVENT_WARNING, .warning = "x.jsonl:7: \033[2J cut"});
    stage_resize(stage, 80, 40);
    const char *const screen = stage_type(stage, ".");
    assert_shows(screen, "dep_gen\n dep_gen lost 5 of 5");
    assert_shows(screen, "queued 5");
    assert_shows(screen, "• x.jsonl:7: \\x1b[2J cut");
}

TEST(devices_opens_first_with_the_worst_on_top)
{
    struct stage *const stage = stage_new((struct dashboard_setup){0});
    for (int device = 0; device < 3; device++) {
        stage_process(stage, device);
        for (int run = 1; run <= 3; run++) {
            stage_begin(stage);
            stage_work(stage, 10, 2, true);
            (device == 2 && run == 2 ? stage_deadlock : stage_finish)(stage);
        }
    }
    const char *screen = stage_look(stage);
    assert_shows(screen, "3 sources, 1 in trouble");
    assert_shows(screen, "▸pid 4002 dev 2 a2a3 FAILED 3 99%!! ▁*reclaim-stalled\n"
                         " pid 4000 dev 0 a2a3 FINISHED");
    assert_shows(screen, " 3 FINISHED 26*\n*2 FAILED 108*\n 1 FINISHED");
    assert_shows(stage_type(stage, "<Enter>"), "dev 2 a2a3 run 2/3 ENDED");
    assert_shows(stage_type(stage, "<Esc><Down><Down>m<Down><Down><Enter>"), "dev 1 a2a3 run 1/3");
    assert_shows(stage_type(stage, "<Tab>"), "dev 2 a2a3 run 2/3");
    assert_lacks(stage_type(stage, "7/failed<Enter>"), "dev 0");
    stage_free(stage);
}

static void help_lists_the_keys_and_the_formulas(void **state)
{
    assert_shows(stage_type(*state, "?"), "4 Chart: one pool");
    const char *const screen = stage_resize(*state, 140, 50);
    assert_shows(screen, "Left T Right t step back");
    assert_shows(screen, "live_at_exit head - tail");
    assert_shows(stage_type(*state, "<Esc>"), "ring 0");
    assert_shows(stage_type(*state, "v"), "--source-dir");
}

static void write_source(const char *path, const char *line_39)
{
    struct buffer text = {0};
    for (int line = 1; line <= 60; line++)
        buffer_format(&text, "\t%s // %d\r\n", line == 39 ? line_39 : "submit();", line);
    scratch_write_text(path, buffer_text(&text));
    buffer_free(&text);
}

TEST(code_shows_the_lines_around_a_site)
{
    write_source("src/model.cpp", "PTO2_SCOPE() { /* 算\033 */");
    write_source("old/model.cpp", "unrelated();");

    struct stage *const stage = failed_run((struct dashboard_setup){.source_dir = "."});
    const char *screen = stage_type(stage, "v");
    while (text_shows(screen, "Searching"))
        screen = stage_look(stage);
    assert_shows(screen, "model.cpp:39 (the best fit of 2)");
    assert_shows(screen, "38 submit(); // 38*\n▸ 39 PTO2_SCOPE() { /* 算\\x1b");
    assert_shows(stage_type(stage, "3"), "The root scope");
    assert_shows(stage_type(stage, "<Down>"), "▸ 33 submit();");
    stage_free(stage);
}

TEST(a_chart_colours_only_what_is_past_a_limit)
{
    struct stage *const stage = stage_new((struct dashboard_setup){0});
    stage_source(stage, 1, source_info_new(SOURCE_FILE, "a.jsonl"));
    stage_begin(stage);
    stage_work(stage, 1, 126, true);
    stage_work(stage, 9, 1, true);
    stage_finish(stage);
    stage_resize(stage, 80, 40);
    assert_shows(stage_type(stage, "<End>4"), "ring 3 tasks: level");

    /* The solid cells of the tallest column, from the top down. */
    const struct grid *const grid = &stage->preview.grid;
    int cells[STYLE_COUNT] = {0};
    for (int x = 0; x < grid->width && cells[STYLE_BAD] == 0; x++) {
        memset(cells, 0, sizeof cells);
        for (int y = 0; y < grid->height; y++) {
            const struct cell cell = grid->cells[y * grid->width + x];
            cells[cell.style] += cell.glyph == U'█';
        }
    }
    assert_in_range(cells[STYLE_BAD], 1, 2);
    assert_in_range(cells[STYLE_WARN], 3, 6);
    assert_in_range(cells[STYLE_CALM], 22, 26);
    stage_free(stage);
}

int main(void)
{
#define FAILED_RUN_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        FAILED_RUN_TEST(main_has_everything_at_80_by_24),
        FAILED_RUN_TEST(the_smallest_screen_keeps_the_numbers),
        FAILED_RUN_TEST(ascii_says_the_same),
        FAILED_RUN_TEST(peaks_sorts_filters_and_jumps),
        cmocka_unit_test(peaks_shows_no_bound_below_a_direct_reading),
        FAILED_RUN_TEST(scopes_is_a_tree_and_a_table),
        FAILED_RUN_TEST(chart_reads_out_its_cursor),
        FAILED_RUN_TEST(diagnosis_has_the_verdict_then_the_history),
        FAILED_RUN_TEST(ledger_places_every_record),
        FAILED_RUN_TEST(help_lists_the_keys_and_the_formulas),
        cmocka_unit_test(devices_opens_first_with_the_worst_on_top),
        SCRATCH_TEST(code_shows_the_lines_around_a_site),
        cmocka_unit_test(a_chart_colours_only_what_is_past_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
