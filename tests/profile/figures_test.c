/* The figures of each section, as --json gives them. */
#include "profile/fixture.h"
#include "support/preview.h"

static json_object *board(void)
{
    return fixture_report(fixture_write_sample("board.bin", sample_add_board));
}

static json_object *simulator(void)
{
    return fixture_report(fixture_write_sample("simulator.bin", sample_add_simulator));
}

TEST(test_kernel)
{
    json_object *const report = board();
    assert_json(report, "/0/basic/name", "'matmul_demo'");
    assert_json(report, "/0/basic/duration_us", "300.5");
    assert_json(report, "/0/basic/block_count", "2");
    assert_json(report, "/0/basic/frequency_mhz", "1500");
    assert_json(report, "/0/device", "3");
    assert_json(report, "/0/basic/block_durations/Cube0 Duration (μs)/median", "255.5");
    assert_json(report, "/0/basic/block_durations/Vector1 Duration (μs)/min", "248");
    assert_json(report, "/0/basic/block_durations/Vector1 Duration (μs)/blocks/0/value", "null");
    assert_json(report, "/0/advice",
                "['frequency is low','usage is low','core1 took longer.',"
                "'latency bound:memory caused']");
    assert_json(report, "/0/timeline", "null");
    assert_json(report, "/0/hot_spots", "null");
    assert_json(report, "/0/onchip_memory", "null");
    assert_json(report, "/0/notes", "[]");
}

TEST(test_early_schemas)
{
    struct buffer file = {0};
    sample_add_block(&file, 6,
                     "{'subblock_detail':[{'block_id':0,'block_type':'vector0',"
                     "'data_detail':{'name':'ALL_ACTIVE','unit':1,'value':0.5}}]}");
    sample_add_block(&file, 5,
                     "{'name':'sin','duration':13,'block_dim':2,'mix_block_dim':-1,'block_detail':"
                     "[{'block_id':0,'duration':[6]},{'block_id':1,'duration':[7]}]}");
    sample_add_block(&file, 8,
                     "{'core_memory_map':[{'core_no':0,"
                     "'L2cache':{'hit':3,'miss':1,'total_request':4,'hit_ratio':0.75}}]}");
    json_object *const report = fixture_report(fixture_write("early.bin", &file));
    assert_json(report, "/0/basic/block_durations/duration/median", "6.5");
    assert_json(report, "/0/basic/mix_block_dim", "null");
    assert_json(report, "/0/basic/soc", "null");
    assert_json(report, "/0/compute/pipes/0/unit", "'fraction'");
    assert_json(report, "/0/cache/totals/L2 Cache Total/hit_rate", "75");
}

TEST(test_blocks_without_ids)
{
    json_object *const report = fixture_report(fixture_write_block(
        "310p.bin", 5,
        "{'duration':'NA','pid':99999999999999999999999,'block_detail':"
        "{'head_name':['Core Type','Duration (μs)'],'row':[{'value':['AiCore','9.5']}]}}"));
    assert_json(report, "/0/basic/duration_us", "null");
    assert_json(report, "/0/basic/pid", "null");
    assert_json(report, "/0/basic/block_durations/Duration (μs)/blocks",
                "[{'block_id':null,'value':9.5}]");
}

TEST(test_occupancy_keeps_engines_apart)
{
    json_object *const report = board();
    assert_json(report, "/0/occupancy/subcore_count", "6");
    assert_json(report, "/0/occupancy/metrics/cycles/median", "400");
    assert_json(report, "/0/occupancy/by_type/vector/metrics/cycles/n", "3");
    assert_json(report, "/0/occupancy/by_type/vector/metrics/cycles/p10", "120");
    assert_json(report, "/0/occupancy/by_type/vector/metrics/cycles/spread", "1.5");
    assert_json(report, "/0/occupancy/by_type/cube/metrics/cycles/spread", "0");
    assert_json(report, "/0/occupancy/metrics/L2cache_hit_rate", "(absent)");
}

static json_object *report_repeated_cores(const char *soc)
{
    struct buffer json = {0};
    buffer_format(&json, "{'soc':'%s','op_detail':[", soc);
    for (int i = 0; i < 7; i++)
        buffer_format(&json,
                      "%s{'core_id':%d,'core_detail':[{'subcore_type':'vector','subcore_id':'0',"
                      "'cycles':'%d','simt_vf_instructions':{'instructions':5}}]}",
                      i ? "," : "", i < 4 ? 0 : 128, i);
    buffer_add_text(&json, "]}");
    fixture_write_block("packed.bin", 12, json.bytes);
    buffer_free(&json);
    return fixture_report("packed.bin");
}

TEST(test_950_cores_are_unpacked)
{
    json_object *report = report_repeated_cores("Ascend950PR_9579");
    json_object *subcores = NULL;
    assert_int_equal(json_pointer_get(report, "/0/occupancy/subcores", &subcores), 0);
    assert_int_equal(json_object_array_length(subcores), 7);
    for (size_t i = 0; i < 7; i++) {
        json_object *const subcore = json_object_array_get_idx(subcores, i);
        assert_int_equal(json_object_get_int(json_object_object_get(subcore, "cycles")), i);
        assert_int_equal(json_object_get_int(json_object_object_get(subcore, "core")), i / 2);
        assert_int_equal(json_object_get_int(json_object_object_get(subcore, "lane")), i % 2);
    }
    assert_json(subcores, "/6/core_id", "128");
    assert_json(subcores, "/6/simt_instructions", "5");

    report = report_repeated_cores("Ascend910B4");
    assert_json(report, "/0/occupancy/unpacked", "false");
    assert_json(report, "/0/occupancy/subcores/6/core", "128");
}

TEST(test_compute_and_memory)
{
    json_object *const report = board();
    assert_json(report, "/0/compute/pipes/0/mean", "20");
    assert_json(report, "/0/compute/counters/0/mean", "2048");
    assert_json(report, "/0/memory/paths/0/name", "'GM > L2'");
    assert_json(report, "/0/memory/paths/0/bandwidth_gib_s/mean", "20");
    assert_json(report, "/0/memory/paths/0/peak_percent/mean", "null");
    assert_json(report, "/0/memory/paths/1/peak_percent/mean", "30");
    assert_json(report, "/0/memory/paths/2/name", "'path 99'");
    assert_json(report, "/0/memory/tables/0/rows/0/columns/hit/mean", "60");
    assert_json(report, "/0/memory/tables/1/rows/0/columns/active rate(%)/mean", "71.5");
}

TEST(test_tables_with_more_values_than_headings)
{
    json_object *const report = fixture_report(fixture_write_block(
        "early.bin", 9,
        "{'table_per_block':[{'block_id':0,'table_detail':[{'table_name':'Pipe',"
        "'header_name':['','instructions','cycle','throughput','active rate(%)'],'row':["
        "{'name':'MTE2','value':[4,500,0,2000,0.25]},{'name':'Scalar','value':[0,900,0,0,0]},"
        "{'name':'FIXP','value':[0,0,0,0,0]}]},"
        "{'table_name':'New','header_name':['','a','b'],'row':[{'name':'x','value':[1,2,3]}]}]}]"
        "}"));
    assert_json(report, "/0/memory/tables/0/rows/0/columns/cycle/mean", "500");
    assert_json(report, "/0/memory/tables/0/rows/0/columns/total cycles/mean", "2000");
    assert_json(report, "/0/memory/tables/0/rows/0/columns/active rate(%)/mean", "25");
    assert_json(report, "/0/memory/tables/0/rows/1/columns/active rate(%)/mean", "null");
    assert_json(report, "/0/memory/tables/0/rows/2/columns/active rate(%)/mean", "0");
    assert_json(report, "/0/memory/tables/1/rows/0/columns/column 1/mean", "1");
    assert_json(report, "/0/memory/tables/1/rows/0/columns/b", "(absent)");
}

TEST(test_cache)
{
    json_object *report = board();
    assert_json(report, "/0/cache/totals/L2 Cache Total",
                "{'hit':160,'miss':40,'events':200,'hit_rate':80}");
    assert_json(report, "/0/cache/blocks/L2 Cache Total/1/miss_share", "0.75");
    assert_json(report, "/0/cache/blocks/L2 Cache Read/1/hit_rate", "null");
    assert_json(report, "/0/cache/lines", "null");
    report = simulator();
    assert_json(report, "/0/cache/lines/0/hit_rate", "75");
    assert_json(report, "/0/cache/lines/1/hit_rate", "null");
}

TEST(test_roofline)
{
    json_object *report = board();
    assert_json(report, "/0/roofline/bound", "'latency bound:memory caused'");
    assert_json(report, "/0/roofline/points/0",
                "{'label':'HBM/L2 · HBM · Cube_FP','chart':'HBM/L2','x':80,'y':10,'bandwidth':0.5,"
                "'compute_ceiling':100,'knee':200,'limit':40,'ratio':0.25,"
                "'bound_region':'bandwidth-bound region'}");
    assert_json(report, "/0/roofline/points/1/bound_region", "'compute-bound region'");
    assert_json(report, "/0/roofline/points/2/bound_region", "'ridge region'");
    assert_json(report, "/0/roofline/points/2/ratio", "null");

    report = fixture_report(fixture_write_block(
        "silent.bin", 13,
        "{'multiple_rooflines':[{'rooflines':[{'bw':1,'computility':100,'point':[10,9],"
        "'ratio':0.9},{'bw':0,'computility':100,'point':[10,9]}]}]}"));
    assert_json(report, "/0/roofline/bound", "'memory bound'");
    assert_json(report, "/0/roofline/points/1/knee", "null");
}

TEST(test_hot_spots)
{
    json_object *report = simulator();
    assert_json(report, "/0/hot_spots/instructions/0",
                "{'address':'0x100c','instruction':'VADD','pipe':'VECTOR','location':'/src/k.py:3',"
                "'cycles':80,'time_us':null,'stall_percent':null,'executed':3,'share':0.8,"
                "'other':{'GPR Count':6}}");
    assert_json(report, "/0/hot_spots/lines/0/cycles", "75");
    assert_json(report, "/0/hot_spots/lines/0/source", "'add(x, y)\\\\x1b'");
    assert_json(report, "/0/hot_spots/lines/1/source", "'x = load()'");
    assert_json(report, "/0/hot_spots/lines/2/source", "null");
    assert_json(report, "/0/hot_spots/stall_reasons/0",
                "{'name':'Scoreboard','samples':30,'share':0.75}");

    report = fixture_report(
        fixture_write_block("board.bin", 4,
                            "{'Instructions':[{'Address':'0x1','Instructions Executed':1},"
                            "{'Address':'0x2','Instructions Executed':3}]}"));
    assert_json(report, "/0/hot_spots/instructions/0/address", "'0x2'");
    assert_json(report, "/0/hot_spots/instructions/0/cycles", "null");
}

TEST(test_source_text_is_never_a_record)
{
    struct buffer file = {0};
    sample_add_source(&file, "/src/a.cpp", "{\"advice\":[\"from the source\"],\"name\":\"fake\"}");

    /* A source file that holds a whole, valid block. */
    struct buffer inner = {0};
    sample_add_block(&inner, 5, "{'name':'fake','advice':['from the source']}");
    sample_add_block_header(&file, 1, inner.length, 0);
    buffer_add(&file, (char[4096]){"/src/b.cpp"}, 4096);
    buffer_add(&file, inner.bytes, inner.length);
    buffer_free(&inner);
    sample_add_simulator(&file);

    json_object *const report = fixture_report(fixture_write("source.bin", &file));
    assert_json(report, "/0/basic", "null");
    assert_json(report, "/0/advice", "null");
    assert_json(report, "/0/notes", "[]");
    assert_lacks(json_object_to_json_string(report), "from the source");
}

TEST(test_onchip_memory)
{
    json_object *const report = fixture_report(fixture_write_json("plan.json", SAMPLE_ONCHIP));
    assert_json(report, "/0/kernel", "'softmax'");
    /* At position 9, %late takes over bytes of %in, and they count once. */
    assert_json(report, "/0/onchip_memory/scopes/0/peak_bytes", "9216");
    assert_json(report, "/0/onchip_memory/scopes/0/peak_at", "5");
    assert_json(report, "/0/onchip_memory/scopes/0/footprint_bytes", "17408");
    assert_json(report, "/0/onchip_memory/scopes/0/allocations/0",
                "{'buffer':'%in','bytes':4096,'offsets':[0,4096],'allocated_at':null,'start':2,"
                "'end':9,'temporary':false,'location':'k.py:3'}");
    assert_json(report, "/0/onchip_memory/scopes/1/error", "'l1 overflow: needs 2048 bytes'");
    assert_json(report, "/0/onchip_memory/scopes/1/peak_bytes", "2048");
    assert_json(report, "/0/onchip_memory/scopes/1/footprint_bytes", "null");
}

TEST(test_onchip_peak_needs_every_size)
{
    json_object *const report = fixture_report(fixture_write_json(
        "plan.json", "{'Record':[{'status':'fail','err_msg':'no room','memory_info_array':["
                     "{'extent':8,'offset':[0],'life_time_in_ir':[1,2]},"
                     "{'extent':'NA','offset':[1],'life_time_in_ir':[1,2]}]}]}"));
    assert_json(report, "/0/onchip_memory/scopes/0/error", "'no room'");
    assert_json(report, "/0/onchip_memory/scopes/0/peak_bytes", "null");
    assert_json(report, "/0/onchip_memory/scopes/0/footprint_bytes", "null");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_kernel),
        cmocka_unit_test(test_early_schemas),
        cmocka_unit_test(test_blocks_without_ids),
        cmocka_unit_test(test_occupancy_keeps_engines_apart),
        cmocka_unit_test(test_950_cores_are_unpacked),
        cmocka_unit_test(test_compute_and_memory),
        cmocka_unit_test(test_tables_with_more_values_than_headings),
        cmocka_unit_test(test_cache),
        cmocka_unit_test(test_roofline),
        cmocka_unit_test(test_hot_spots),
        cmocka_unit_test(test_source_text_is_never_a_record),
        cmocka_unit_test(test_onchip_memory),
        cmocka_unit_test(test_onchip_peak_needs_every_size),
    };
    return cmocka_run_group_tests(tests, scratch_enter, fixture_leave);
}
