/* The profile screen, page by page, at 80x24 unless a test says otherwise. */
#include "profile/fixture.h"
#include "support/preview.h"
#include "tui/profile/profile_screen.h"

static struct profile_loader *loader;
static struct preview preview;

static int close_screen(void **state)
{
    (void)state;
    profile_screen_close(preview.screen);
    preview_close(&preview);
    profile_loader_free(loader);
    return 0;
}

static void open_screen(const char *path)
{
    loader = fixture_load(path);
    preview = preview_open(profile_screen_open(loader), 80, 24);
}

static const char *after(const char *keys)
{
    preview_type(&preview, keys);
    return preview_text(&preview);
}

static void open_board(void)
{
    open_screen(fixture_write_sample("board.bin", sample_add_board));
}

static void open_simulator(void)
{
    open_screen(fixture_write_sample("simulator.bin", sample_add_simulator));
}

TEST(test_summary)
{
    open_board();
    const char *const text = after("");
    assert_shows(text, "scopetop matmul_demo Ascend910B4 300.50 us");
    assert_shows(text, "blocks 2, of type mix");
    assert_shows(text, "1,500 MHz of 1,650 MHz rated (90.9%): slowed down");
    assert_shows(text, "latency bound:memory caused; at best 25.0% of a roof");
    assert_shows(text, "• core1 took longer.");
    assert_shows(text, "Cube0 250.50 us 255.50 us 260.50 us 250.50 us ▇▇▇ ███");
    assert_shows(text, "Vector1 248.00 us 248.00 us 248.00 us ? ??? ▇▇▇");
    assert_shows(text, "1Summary 2Occupancy * 9On-chip");
    assert_shows(after("<Right><Right>"), "max block 1");
}

TEST(test_occupancy)
{
    open_board();
    const char *const text = after("2");
    assert_shows(text, "vector cores spread 150.0%");
    assert_shows(text, "min 100 p10 120 median 200 p90 360 max 400");
    assert_shows(text, ".0 ▸▁▁▁▁▁▁ 100 ? ?");
    assert_shows(text, ".1 ▒▒▒▒▒▒ 200 ██████ 400");
    assert_shows(text, "cube cores spread 0.0%");
    assert_shows(after("<Right><Down>"), "cycles 400, bytes moved 2 KiB");
    assert_shows(after("<Down>"), "─ cube 1.0 ─");
    assert_shows(after("<Tab>"), "Occupancy: bytes moved 2/2");
}

TEST(test_occupancy_of_a_whole_chip)
{
    struct buffer json = {0};
    buffer_add_text(&json, "{'op_detail':[");
    for (int i = 0; i < 72; i++)
        buffer_format(&json,
                      "{'core_id':%d,'core_detail':[{'subcore_type':'%s','subcore_id':%d,"
                      "'cycles':0,'throughput':%d}]},",
                      i / 3, i % 3 == 2 ? "cube" : "vector", i % 3 % 2, i == 71 ? 200 : 100);
    buffer_add_text(&json, "]}");
    open_screen(fixture_write_block("chip.bin", 12, json.bytes));
    buffer_free(&json);
    const char *const text = after("<End>");
    assert_shows(text, "Occupancy: bytes moved"); /* not the cycles, which are all zero */
    assert_shows(text, "core 0 1 2 * 21 22 23");
    assert_shows(text, "▒▒ ▒▒▸██");
}

TEST(test_compute)
{
    open_board();
    const char *const text = after("3<Right>");
    assert_shows(text, "Cube All Active cube0 20.0% 10.0% 30.0% ██");
    assert_shows(text, "MTE2 Cube 71.5%");
    assert_shows(text, "cube0, block 1: 30.0%");
    assert_shows(after(">>>"), "▸MTE2");
    assert_shows(after("<Tab>"), "Cube Data Size cube0 2 KiB");
    assert_shows(after("<Right>"), "block 1: ?");
}

TEST(test_memory)
{
    open_board();
    assert_shows(after("4"), "Paths, mean of 2 blocks");
    assert_shows(after(""), "GM > L2 200 20 ?");
    assert_shows(after(""), "L2 > UB 60 6 30 ██");
    assert_shows(after("<Right><Right>"), "Paths, block 1");
    assert_shows(after(""), "L2 > UB 70 8 40 ██");
    assert_lacks(after("/ub<Enter>"), "GM > L2");
    assert_shows(after(""), "L2 > UB");
    assert_shows(after("<Esc><Tab><Tab><Tab>"), "L2 Cache Read ? ? ? ?");
    preview_resize(&preview, 120, 40);
    assert_shows(after(""), "▸Cache *│");
}

TEST(test_cache)
{
    open_board();
    assert_shows(after("5"), "1 ? ? ? ? ?");
    assert_shows(after("<Tab>"), "▸L2 Cache Total 80.0% of 200 hit, 40 missed");
    assert_shows(after(""), "1 70 30 70.0% █* 43.8% 75.0%");
    close_screen(NULL);
    open_simulator();
    assert_shows(after("5"), "by line");
    assert_shows(after(""), "0 3 1 75.0%");
}

TEST(test_roofline)
{
    open_board();
    const char *const text = after("6");
    assert_shows(text, "Roofline: HBM/L2 1/2");
    assert_shows(text, "latency bound:memory caused");
    assert_shows(text, "100┤*◆");
    assert_shows(text, "10┤* A B");
    assert_shows(text, "Ops/B 10 100 1000");
    assert_shows(text, "▸A HBM 80 10 200 25.0% bandwidth-bound");
    assert_shows(text, "limit 40 TOps/s; roofs 0.500 TB/s and 100 TOps/s, Cube_FP");
    assert_shows(after("<Right>"), "limit 100 TOps/s; roofs 4 TB/s");
    preview.grid.ascii = true;
    assert_shows(after("<Tab>"), "//*====");
    assert_shows(after(""), "MTE1 25.20 10 25 ? ridge");
}

TEST(test_timeline)
{
    open_simulator();
    const char *const text = after("7");
    assert_shows(text, "7 events on 5 lanes, over 10.00 us");
    assert_shows(text, "MTE2 core0.veccore0 60.0% ▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▁");
    assert_shows(text, "VECTOR core0.veccore0 20.0% ┊ ░░░*░▆▇▇▇");
    assert_shows(text, "SCALAR core0.veccore0 0.0% ▁");
    assert_shows(text, "LOAD_A at 10.000 us for 3.000 us");
    assert_shows(after("n"), "LOAD_B at 12.000 us");
    assert_shows(after("<Home><Down>"), "idle at 10.0 us");
    assert_shows(after("n"), "WAIT_FLAG at 11.000 us for 5.000 us");
    assert_shows(after("nn"), "VADD at 16.000 us for 2.000 us 0x100c");
    assert_shows(after(""), "/src/k.py:3 /src/main.py:9");
    assert_shows(after("<Enter>"), "zoom ×2");
    assert_shows(after("++"), "busy 2.000 us (75.0% in view)");
    assert_shows(after("[["), "(0.0% in view)");
    assert_shows(after(""), "WAIT_FLAG");
    assert_lacks(after("<Esc>"), "zoom ×");
    assert_shows(after(""), "CUBE core10");
    assert_lacks(after("/cube core2<Enter>"), "core10");
    assert_shows(after("<End>"), "MMAD at 18.000 us");
    assert_shows(after("<Esc><Tab>"), "MTE GM_TO_UB MB/s 2 200 300");
}

TEST(test_hot_spots)
{
    open_simulator();
    assert_shows(after("8"), "▸ 80.0% 80 3 0x100c VECTOR VADD");
    assert_shows(after(""), "GPR Count 6");
    assert_shows(after("<Tab>"), "▸ 75.0% 75 3 k.py:3 add(x, y)\\x1b");
    assert_shows(after("<Tab>"), "75.0% 30 Scoreboard");
    assert_shows(after("/nothing"), "No row matches");
}

TEST(test_hot_spots_of_a_trace_show_time)
{
    open_screen(fixture_write_json("trace.json", SAMPLE_TRACE));
    assert_shows(after("8"), "Hot spots: instructions, by time");
    assert_shows(after(""), "▸100.0% 2.000 us 1 0x100c VECTOR VADD");
}

TEST(test_onchip_memory)
{
    open_screen(fixture_write_json("plan.json", SAMPLE_ONCHIP));
    const char *const text = after("");
    assert_shows(text, "peak 9 KiB live, at IR position 5");
    assert_shows(text, "4K┤%in███");
    assert_shows(text, "16K┤ %out░░░");
    assert_shows(text, "▸%in 4 KiB 2 2 9 k.py:3");
    assert_shows(after("<Down>"), "%late is a temporary, at 0x0");
    assert_shows(after("<Tab>"), "The compiler failed: l1 overflow: needs 2048 bytes");
}

TEST(test_absent_pages_name_their_option)
{
    open_screen(fixture_write_block("plain.bin", 5, SAMPLE_KERNEL));
    assert_shows(after("2"), "--aic-metrics=Occupancy");
    assert_shows(after("3"), "--aic-metrics=Default");
    assert_shows(after("6<Tab><Down>"), "--aic-metrics=Roofline");
    assert_shows(after("7+n"), "msprof op simulator");
    assert_shows(after("8"), "--aic-metrics=Source");
    assert_shows(after("9"), "memory_info.json");
    assert_shows(after("?"), "pan the timeline");
    assert_shows(after("<Esc>"), "memory_info.json");
}

TEST(test_launches)
{
    struct buffer cut = {0};
    sample_add_board(&cut);
    cut.length -= 10;
    fixture_write("OPPROF_1/device1/matmul/4/visualize_data.bin", &cut);
    fixture_write_block("OPPROF_1/device0/add/0/visualize_data.bin", 5, "{'duration':20}");
    fixture_write_json("OPPROF_1/device0/add/1/visualize_data.bin", "");
    open_screen("OPPROF_1");
    assert_shows(after(""), "▸ 300.50 us █* matmul_demo 1 4 cut");
    assert_shows(after(""), "CUT 1 NOT READ");
    assert_shows(after(""), "Not read: *add/1/visualize_data.bin: the file is empty");
    assert_shows(after("<Down><Enter>"), "kernel add");
    assert_shows(after(","), "the block of type 13 (roofline)");
    assert_shows(after("<Esc>"), "▸ 300.50 us");
    assert_shows(after("/add<Enter><Enter>"), "duration 20.00 us");
}

TEST(test_keys_answer_while_loading)
{
    struct error error;
    struct buffer file = {0};
    buffer_format(&file, "%262144s", "");
    sample_add_json(&file, SAMPLE_TRACE);
    const char *const path = fixture_write("slow.json", &file);
    loader = profile_loader_new(&path, 1, &error);
    preview = preview_open(profile_screen_open(loader), 80, 24);
    while (profile_loader_progress(loader).percent < 40)
        profile_loader_step(loader);
    assert_shows(after("7<Down>/"), "Loading 50%");
    assert_shows(after("?"), "Everywhere");
    assert_shows(after("?q"), "slow.json");
    assert_true(preview.quit);
    while (profile_loader_step(loader) != LOADER_DONE)
        continue;
    preview_draw(&preview);
    assert_shows(preview_text(&preview), "7 events on 5 lanes");
}

/* The preview fails a test if anything is drawn outside it. */
TEST(test_every_page_at_many_sizes)
{
    static const char *const PAGES[][2] = {
        {"0", "300.50 us*mat"}, {"1", "kernel"}, {"2", "▸"},    {"3", "Cube"},  {"4", "GM > L"},
        {"5", "75.0%"},         {"6", "HBM"},    {"7", "MTE2"}, {"8", "80.0%"}, {"9", "%in"}};
    struct buffer file = {0};
    sample_add_board(&file);
    sample_add_simulator(&file);
    fixture_write("all/visualize_data.bin", &file);
    fixture_write_json("all/memory_info.json", SAMPLE_ONCHIP);
    open_screen("all");
    for (int width = 20; width <= 200; width += 1 + width / 8) {
        for (int height = 5; height <= 60; height += 1 + height / 8) {
            preview_resize(&preview, width, height);
            for (size_t i = 0; i < COUNT_OF(PAGES); i++)
                assert_shows(after(PAGES[i][0]), PAGES[i][1]);
        }
    }
    preview.grid.ascii = true;
    for (size_t i = 0; i < COUNT_OF(PAGES); i++) {
        preview_resize(&preview, (int)i % 3, (int)i % 4);
        preview_type(&preview, PAGES[i][0]);
        preview_type(&preview, "<Right><Down>+n<End>");
        preview_resize(&preview, 80, 24);
        assert_shows(after(""), "scopetop matmul_demo");
        for (const char *at = after(""); *at; at++)
            assert_in_range(*at, '\n', '~');
    }
}

#define SCREEN_TEST(test) cmocka_unit_test_teardown(test, close_screen)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCREEN_TEST(test_summary),
        SCREEN_TEST(test_occupancy),
        SCREEN_TEST(test_occupancy_of_a_whole_chip),
        SCREEN_TEST(test_compute),
        SCREEN_TEST(test_memory),
        SCREEN_TEST(test_cache),
        SCREEN_TEST(test_roofline),
        SCREEN_TEST(test_timeline),
        SCREEN_TEST(test_hot_spots),
        SCREEN_TEST(test_hot_spots_of_a_trace_show_time),
        SCREEN_TEST(test_onchip_memory),
        SCREEN_TEST(test_absent_pages_name_their_option),
        SCREEN_TEST(test_launches),
        SCREEN_TEST(test_keys_answer_while_loading),
        SCREEN_TEST(test_every_page_at_many_sizes),
    };
    return cmocka_run_group_tests(tests, scratch_enter, fixture_leave);
}
