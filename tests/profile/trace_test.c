/* Traces: their lanes and busy times, and the forms that they come in. */
#include "profile/fixture.h"
#include "profile/read/parser.h"
#include "support/preview.h"

#define SAMPLE_LANES                                                                               \
    "[{'core':'core0.veccore0','pipe':'MTE2','events':2,'busy_us':6,'busy_share':0.6,"             \
    "'wait_us':0,'wait_share':0},"                                                                 \
    "{'core':'core0.veccore0','pipe':'VECTOR','events':2,'busy_us':2,'busy_share':0.2,"            \
    "'wait_us':5,'wait_share':0.5},"                                                               \
    "{'core':'core0.veccore0','pipe':'SCALAR','events':1,'busy_us':0,'busy_share':0,"              \
    "'wait_us':0,'wait_share':0},"                                                                 \
    "{'core':'core2.cubecore0','pipe':'CUBE','events':1,'busy_us':2,'busy_share':0.2,"             \
    "'wait_us':0,'wait_share':0},"                                                                 \
    "{'core':'core10.cubecore0','pipe':'CUBE','events':1,'busy_us':1,'busy_share':0.1,"            \
    "'wait_us':0,'wait_share':0}]"

static void assert_is_the_sample(const char *path)
{
    json_object *const report = fixture_report(path);
    assert_json(report, "/0/timeline/lanes", SAMPLE_LANES);
    assert_json(report, "/0/timeline/duration_us", "10");
    assert_json(report, "/0/timeline/counters",
                "[{'name':'MTE GM_TO_UB MB/s','n':2,'mean':200,'max':300}]");
    assert_json(report, "/0/notes", "[]");
}

TEST(test_ordinary_variants)
{
    assert_is_the_sample(fixture_write_json("trace.json", SAMPLE_TRACE));
    assert_is_the_sample(fixture_write_block("trace.bin", 2, SAMPLE_TRACE));

    json_object *const trace = json_object_from_file("trace.json");
    json_object *const events = json_object_object_get(trace, "traceEvents");
    assert_is_the_sample(fixture_write_json("bare.json", json_object_to_json_string(events)));

    for (size_t i = 0; i < json_object_array_length(events); i++) {
        json_object *const event = json_object_array_get_idx(events, i);
        const char *const time = json_object_get_string(json_object_object_get(event, "ts"));
        json_object_object_add(event, "ts", json_object_new_string(time));
    }
    struct buffer windows = {0};
    buffer_add_text(&windows, "\xef\xbb\xbf");
    for (const char *at = json_object_to_json_string_ext(trace, JSON_C_TO_STRING_PRETTY); *at; at++)
        buffer_format(&windows, "%s%c", *at == '\n' ? "\r" : "", *at);
    buffer_add_text(&windows, "\r\n");
    json_object_put(trace);

    struct buffer packed = {0};
    fixture_gzip(&packed, windows.bytes, 100);
    fixture_gzip(&packed, windows.bytes + 100, windows.length - 100);
    assert_is_the_sample(fixture_write("windows.json", &windows));
    assert_is_the_sample(fixture_write("packed", &packed));
}

TEST(test_a_byte_at_a_time)
{
    struct buffer file = {0};
    struct error error;
    sample_add_simulator(&file);
    sample_add_board(&file);
    struct profile *const profile = profile_new((struct profile_origin){0});
    struct profile_parser *const parser = profile_parser_new(profile, UNKNOWN);
    for (size_t i = 0; i < file.length; i++)
        assert_true(profile_parser_add(parser, file.bytes + i, 1, &error));
    assert_true(profile_parser_end(parser, &error));
    while (profile_parser_finish_step(parser))
        continue;
    assert_int_equal(profile->notes.count, 0);
    assert_int_equal(profile->blocks.count, 13);
    assert_int_equal(profile->timeline.event_count, 7);
    assert_true(profile->kernel.duration == 300.5);
    profile_parser_free(parser);
    profile_free(profile);
    buffer_free(&file);
}

TEST(test_trace_of_one_core)
{
    json_object *const report = fixture_report(fixture_write_json(
        "core3.veccore1/trace.json",
        "[{'ph':'X','pid':60,'tid':1,'name':'A','ts':0,'dur':3},"
        "{'ph':'X','pid':'60','tid':2,'name':'B','ts':2,'dur':3},"
        "{'ph':'X','pid':200,'tid':1,'name':'C','ts':0,'dur':10},"
        "{'ph':'M','pid':60,'tid':2,'name':'thread_name','args':{'name':'MTE2_2'}},"
        "{'ph':'M','pid':200,'name':'process_name','args':{'name':'WARP_0'}}]"));
    assert_json(report, "/0/timeline/lanes/0/core", "'core3.veccore1'");
    assert_json(report, "/0/timeline/lanes/0/pipe", "'MTE2'");
    assert_json(report, "/0/timeline/lanes/0/busy_us", "5");
    assert_json(report, "/0/timeline/lanes/1/pipe", "'WARP_0'");
    assert_json(report, "/0/timeline/lanes/2", "(absent)");
}

static void add_pipe(struct buffer *file, int pid, const char *name)
{
    buffer_format(file, "{'ph':'M','pid':%d,'tid':0,'name':'process_name','args':{'name':'%s'}},",
                  pid, name);
}

static void add_instruction(struct buffer *file, int pid, const char *name, const char *colour,
                            int duration)
{
    buffer_format(file, "{'ph':'X','pid':%d,'tid':1,'name':'%s','cname':'%s','ts':0,'dur':%d},",
                  pid, name, colour, duration);
}

/* Compares each lane's pipe and busy time, as in "MTE2=3 CUBE=1 ". Frees the events. */
static void assert_lanes(struct buffer *events, const char *expected)
{
    char *const json = memory_format("[%s]", events->bytes);
    struct profile_loader *const loader = fixture_load(fixture_write_json("lanes.json", json));
    struct buffer lanes = {0};
    assert_int_equal(profile_loader_profiles(loader)->count, 1);
    ARRAY_EACH (lane, &profile_loader_profiles(loader)->items[0]->timeline.lanes)
        buffer_format(&lanes, "%s=%g ", lane->pipe, lane->work.whole.total);
    assert_string_equal(buffer_text(&lanes), expected);
    buffer_free(&lanes);
    buffer_free(events);
    profile_loader_free(loader);
    free(json);
}

TEST(test_pipes_that_share_a_pid_keep_their_own_lanes)
{
    static const char *const PIPES[][2] = {{"PUSHQ", "thread_state_unknown"},
                                           {"RVECLP", "thread_state_iowait"},
                                           {"RVECSU", "yellow"},
                                           {"RVECEX", "thread_state_running"},
                                           {"RVECST", "thread_state_runnable"},
                                           {"RVECLD", "startup"}};
    struct buffer events = {0};
    buffer_add_text(&events,
                    "{'ph':'M','pid':0,'tid':1,'name':'thread_name','args':{'name':'PUSHQ_1'}},");
    for (size_t i = 0; i < COUNT_OF(PIPES); i++) {
        add_instruction(&events, 0, "RV_SEND", PIPES[i][1], (int)i + 1);
        add_pipe(&events, 0, PIPES[i][0]);
    }
    add_instruction(&events, 0, "SET_FLAG", "black", 7);
    add_instruction(&events, 60, "LOAD", "thread_state_iowait", 8);
    assert_lanes(&events, "MTE2=8 RVECLD=6 PUSHQ=1 RVECEX=4 RVECSU=3 RVECLP=2 RVECST=5 OTHER=7 ");
}

TEST(test_a_warp_can_have_the_pid_of_a_pipe)
{
    struct buffer events = {0};
    add_pipe(&events, 0, "PUSHQ");
    add_pipe(&events, 0, "WARP_0");
    add_pipe(&events, 10, "SCALAR");
    add_pipe(&events, 10, "WARP_10");
    add_instruction(&events, 0, "VF", "thread_state_unknown", 1);
    add_instruction(&events, 0, "SIMT_END", "thread_state_unknown", 2);
    add_instruction(&events, 10, "SIMT_STG", "startup", 3);
    add_instruction(&events, 10, "MOV", "startup", 4);
    assert_lanes(&events, "PUSHQ=1 WARP_0=2 WARP_10=3 SCALAR=4 ");
}

TEST(test_colours_split_nothing_in_another_kind_of_trace)
{
    struct buffer events = {0};
    add_pipe(&events, 0, "host");
    add_instruction(&events, 0, "a", "yellow", 1);
    add_instruction(&events, 0, "b", "startup", 2);
    buffer_add_text(&events,
                    "{'ph':'M','pid':0,'tid':1,'name':'thread_name','args':{'name':'main'}},");
    assert_lanes(&events, "main=2 ");
}

TEST(test_sublanes_for_perfetto_are_joined_again)
{
    struct buffer events = {0};
    buffer_add_text(&events, "{'ph':'X','pid':'core0.cubecore0','tid':'MTE1#0','ts':0,'dur':3},"
                             "{'ph':'X','pid':'core0.cubecore0','tid':'MTE1#1','ts':2,'dur':3}");
    assert_lanes(&events, "MTE1=5 ");
}

TEST(test_hot_spots_from_events_alone)
{
    json_object *const report = fixture_report(fixture_write_json(
        "costs.json",
        "[{'ph':'X','pid':'core0','tid':'VECTOR','name':'VADD','ts':0,'dur':2,'args':{'pc_addr':'"
        "0x10',"
        "'code':'/ascend-toolkit/add.h:7\\n/src/k.cpp:3\\n/src/main.cpp:9'}},"
        "{'ph':'X','pid':'core1','tid':'VECTOR','name':'VADD','ts':0,'dur':4,'args':{'pc_addr':'"
        "0x10',"
        "'code':'/ascend-toolkit/add.h:7\\n/src/k.cpp:3\\n/src/main.cpp:9'}},"
        "{'ph':'X','pid':'core1','tid':'VECTOR','name':'ccu_time','ts':0,'dur':50,'args':{'pc_addr'"
        ":'0x10'}},"
        "{'ph':'X','pid':'core1','tid':'USERMARK','name':'Mark "
        "0','ts':0,'dur':50,'args':{'pc_addr':'0x8'}},"
        "{'ph':'B','pid':'core0','tid':'MTE3','name':'WAIT_FLAG','ts':1,'args':{'pc_addr':'0x14',"
        "'code':'/src/"
        "main.cpp:9'}},{'ph':'E','pid':'core0','tid':'MTE3','name':'WAIT_FLAG','ts':3},"
        "{'ph':'X','pid':'core0','tid':'SCALAR','name':'MOV','ts':0,'dur':0,'args':{'pc_addr':'"
        "0x18','code':''}},"
        "{'ph':'X','pid':'core0','tid':'SCALAR','name':'no address','ts':0,'dur':9}]"));
    assert_json(
        report, "/0/hot_spots/instructions/0",
        "{'address':'0x10','instruction':'VADD','pipe':'VECTOR','location':'/src/k.cpp:3',"
        "'cycles':null,'time_us':6,'stall_percent':null,'executed':2,'share':0.75,'other':{}}");
    assert_json(report, "/0/hot_spots/instructions/1/instruction", "'WAIT_FLAG'");
    assert_json(report, "/0/hot_spots/instructions/2/location", "null");
    assert_json(report, "/0/hot_spots/instructions/3", "(absent)");
    assert_json(report, "/0/hot_spots/lines/0/location", "'/src/main.cpp:9'");
    assert_json(report, "/0/hot_spots/lines/0/time_us", "8");
    assert_json(report, "/0/hot_spots/lines/1/line", "3");
    assert_json(report, "/0/hot_spots/lines/2", "(absent)");
}

TEST(test_pairs_and_bad_events)
{
    json_object *const report = fixture_report(fixture_write_json(
        "pairs.json", "[{'ph':'B','pid':'c','tid':'p','name':'outer','ts':0},"
                      "{'ph':'B','pid':'c','tid':'p','name':'inner','ts':1},"
                      "{'ph':'E','pid':'c','tid':'p','ts':2},{'ph':'E','pid':'c','tid':'p','ts':4},"
                      "{'ph':'E','pid':'c','tid':'p','name':'instant','ts':8,'id':1},"
                      "{'ph':'B','pid':'c','tid':'p','name':'instant','ts':8,'id':1},"
                      "{'ph':'B','pid':'c','tid':'p','name':'open','ts':5,'id':2},"
                      "{'ph':'X','pid':'c','tid':'p','name':'x','ts':'NA','dur':1},"
                      "{'ph':'X','pid':'c','tid':'p','name':'x','ts':1,'dur':-1},]"));
    assert_json(report, "/0/timeline/events", "3");
    assert_json(report, "/0/timeline/lanes/0/busy_us", "4");
    assert_json(report, "/0/notes",
                "['2 trace events left out: no valid time or duration','1 trace event left out: "
                "a begin without its end, or an end without its begin']");
}

TEST(test_cut_trace_keeps_whole_events)
{
    struct buffer file = {0};
    sample_add_json(&file, SAMPLE_TRACE);
    file.length = (size_t)(strstr(file.bytes, "LOAD_A") - file.bytes);
    const int64_t length = (int64_t)file.length;
    struct profile_loader *const loader = fixture_load(fixture_write("cut.json", &file));
    const struct profile *const profile = profile_loader_profiles(loader)->items[0];
    assert_int_equal(profile->timeline.event_count, 3);
    assert_int_equal(profile->cut_at, length);
    assert_shows(profile->notes.items[0], "the timeline is cut short at byte");
    profile_loader_free(loader);
}

enum {
    TICKS = 400000,
    EVENTS = 60000, /* enough for the sorter to split them */
};

TEST(test_union_matches_a_count_of_ticks)
{
    uint64_t seed = 1;
    bool *const busy = memory_new(TICKS + 10, sizeof *busy);
    struct buffer file = {0};
    buffer_add_text(&file, "[");
    for (int i = 0; i < EVENTS; i++) {
        const size_t start = random_below(&seed, TICKS);
        const size_t length = random_below(&seed, 10);
        memset(busy + start, true, length);
        buffer_format(&file, "{\"ph\":\"X\",\"pid\":\"c\",\"tid\":\"p\",\"ts\":%zu,\"dur\":%zu},",
                      start, length);
    }
    buffer_add_text(&file, "{\"ph\":\"X\",\"pid\":\"c\",\"tid\":\"rare\",\"ts\":5,\"dur\":1}]");
    struct profile_loader *const loader = fixture_load(fixture_write("large.json", &file));
    const struct lanes *const timeline = &profile_loader_profiles(loader)->items[0]->timeline;
    assert_int_equal(timeline->lanes.count, 2);
    assert_int_equal(timeline->event_count, EVENTS + 1);

    const struct track *const track = &timeline->lanes.items[0].work;
    for (int trial = 0; trial < 2000; trial++) {
        const size_t from = trial ? random_below(&seed, TICKS - 500) : 0;
        const size_t to = trial ? from + 1 + random_below(&seed, trial % 2 ? 3 : 500) : TICKS + 10;
        int ticks = 0;
        for (size_t tick = from; tick < to; tick++)
            ticks += busy[tick];
        assert_true(track_covered(track, (double)from, (double)to) == ticks);
        const struct interval *const found = track_find(track, (double)from, (double)to);
        assert_true(found ? found->start < (double)to && found->end >= (double)from : ticks == 0);
    }
    profile_loader_free(loader);
    free(busy);
}

TEST(test_text_is_shortened_before_events_are_lost)
{
    struct buffer file = {0};
    buffer_add_text(&file, "[");
    for (int i = 0; i < 20; i++)
        buffer_format(&file,
                      "{\"ph\":\"X\",\"name\":\"A\",\"ts\":%d,\"dur\":1,"
                      "\"args\":{\"pc_addr\":\"0x%x\",\"detail\":\"%01000000d\"}},",
                      i, i, i);
    buffer_add_text(&file, "]");
    struct profile_loader *const loader = fixture_load(fixture_write("wordy.json", &file));
    const struct profile *const profile = profile_loader_profiles(loader)->items[0];
    const struct track *const track = &profile->timeline.lanes.items[0].work;
    struct interval_text last = lanes_describe(&profile->timeline, &ARRAY_LAST(&track->intervals));
    assert_true(track->whole.total == 20);
    assert_string_equal(last.address, "0x13");
    assert_string_equal(last.detail, "");
    assert_shows(profile->notes.items[0], "9 trace events kept with shortened text");
    interval_text_free(&last);
    profile_loader_free(loader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_ordinary_variants),
        cmocka_unit_test(test_a_byte_at_a_time),
        cmocka_unit_test(test_trace_of_one_core),
        cmocka_unit_test(test_pipes_that_share_a_pid_keep_their_own_lanes),
        cmocka_unit_test(test_a_warp_can_have_the_pid_of_a_pipe),
        cmocka_unit_test(test_colours_split_nothing_in_another_kind_of_trace),
        cmocka_unit_test(test_sublanes_for_perfetto_are_joined_again),
        cmocka_unit_test(test_hot_spots_from_events_alone),
        cmocka_unit_test(test_pairs_and_bad_events),
        cmocka_unit_test(test_cut_trace_keeps_whole_events),
        cmocka_unit_test(test_union_matches_a_count_of_ticks),
        cmocka_unit_test(test_text_is_shortened_before_events_are_lost),
    };
    return cmocka_run_group_tests(tests, scratch_enter, fixture_leave);
}
