/* The profiler's CSV files: a board's figures, and a simulator's costs for each core. */
#include "feed/sniff.h"
#include "profile/find.h"
#include "profile/fixture.h"
#include "support/preview.h"

static const char KERNEL[] = "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device "
                             "Id,Pid,Current Freq,Rated Freq,\n"
                             "demo,mix,40.5,2,4,3,NA,1500,1800,\n";

static const char PIPES[] = "block_id,sub_block_id,aic_time(us),aic_mte2_ratio,aic_mte2_time(us),"
                            "aiv_time(us),aiv_vec_ratio,\n"
                            "0,cube0,30,0.5,15,NA,NA,\n"
                            "0,vector0,NA,NA,NA,10,0.125,\n"
                            "1,cube0,40,0.25,10,NA,NA,\n"
                            "1,vector0,NA,NA,NA,20,N/A,\n";

static const char MEMORY[] =
    "block_id,sub_block_id,aic_time(us),aic_mte2_ratio,aic_l1_read_bw(GB/s),GM_to_L1_datas(KB),\n"
    "1,cube0,99,0.99,6,64,\n"
    "0,cube0,99,0.99,2,32,\n";

static const char L2[] =
    "block_id,sub_block_id,aiv_write_cache_hit,aiv_write_cache_miss_allocate,aiv_r0_read_cache_hit,"
    "aiv_r1_read_cache_hit,aiv_r0_read_cache_miss_allocate,aiv_read_hit_rate(%),\n"
    "0,vector0,1,9,10,20,10,75,\n"
    "0,vector1,1,9,10,20,10,75,\n";

#define INSTRUCTION_HEADINGS "instr,addr,pipe,call_count,cycles,running_time(us),detail\n"
#define LINE_HEADINGS "code,call_count,cycles,running_time(us)\n"

static void write_board_files(const char *folder, const char *suffix)
{
    const char *const files[][2] = {
        {"OpBasicInfo", KERNEL}, {"PipeUtilization", PIPES}, {"Memory", MEMORY}, {"L2Cache", L2}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char *const path = memory_format("%s/%s%s.csv", folder, files[i][0], suffix);
        fixture_write_json(path, files[i][1]);
        free(path);
    }
}

TEST(test_a_board_folder_with_only_csv_files)
{
    write_board_files("OPPROF_1/demo/7", "_20250301120000000");
    json_object *const report = fixture_report("OPPROF_1");
    assert_int_equal(json_object_array_length(report), 1);
    assert_json(report, "/0/notes", "[]");
    assert_json(report, "/0/launch", "7");
    assert_json(report, "/0/device", "3");
    assert_json(report, "/0/basic/name", "'demo'");
    assert_json(report, "/0/basic/duration_us", "40.5");
    assert_json(report, "/0/basic/pid", "null");
    assert_json(report, "/0/basic/frequency_mhz", "1500");
    assert_json(report, "/0/basic/block_count", "2");
    assert_json(report, "/0/basic/block_durations/cube0/blocks",
                "[{'block_id':0,'value':30},{'block_id':1,'value':40}]");
    assert_json(report, "/0/compute/pipes/0/name", "'aic_mte2_ratio'");
    assert_json(report, "/0/compute/pipes/0/unit", "'percent'");
    assert_json(report, "/0/compute/pipes/0/mean", "37.5");
    assert_json(report, "/0/compute/pipes/1/block_type", "'vector0'");
    assert_json(report, "/0/compute/pipes/1/n", "1");
    assert_json(report, "/0/compute/pipes/2", "(absent)");
    assert_json(report, "/0/compute/counters/0/unit", "'us'");
    assert_json(report, "/0/memory/tables/0/name", "'Bandwidth'");
    assert_json(report, "/0/memory/tables/0/rows/0/columns/cube0/blocks",
                "[{'block_id':0,'value':2},{'block_id':1,'value':6}]");
    assert_json(report, "/0/cache/totals/L2 Cache Read",
                "{'hit':60,'miss':20,'events':80,'hit_rate':75}");
    assert_json(report, "/0/cache/totals/L2 Cache Total/hit_rate", "62");
}

TEST(test_csv_files_add_only_what_the_blocks_lack)
{
    write_board_files("whole", "");
    fixture_write_sample("whole/visualize_data.bin", sample_add_board);
    fixture_write_json("whole/MemoryUB.csv", "never read");
    json_object *report = fixture_report("whole");
    assert_int_equal(json_object_array_length(report), 1);
    assert_json(report, "/0/basic/name", "'matmul_demo'");
    assert_json(report, "/0/compute/pipes/0/mean", "20");

    write_board_files("partial", "");
    fixture_write_block("partial/visualize_data.bin", 5, SAMPLE_KERNEL);
    report = fixture_report("partial");
    assert_json(report, "/0/basic/name", "'matmul_demo'");
    assert_json(report, "/0/basic/block_durations/cube0", "(absent)");
    assert_json(report, "/0/compute/pipes/0/mean", "37.5");
}

TEST(test_other_chips)
{
    json_object *report =
        fixture_report(fixture_write_json("310p.csv", "aic_time(us),aic_vec_ratio,\n8,0.5,\n"));
    assert_json(report, "/0/compute/pipes/0/blocks", "[{'block_id':null,'value':50}]");

    report = fixture_report(fixture_write_json(
        "950.csv", "block_id,sub_block_id,aiv_read_close_hit,aiv_read_far_hit,aiv_read_far_miss,"
                   "aiv_read_far_victim,\n0,vector0,3,2,4,1,\n"));
    assert_json(report, "/0/cache/totals/L2 Cache Read/hit_rate", "50");
}

static void write_core_files(void)
{
    fixture_write_json("sim/simulator/core0.veccore0/core0.veccore0_instr_exe.csv",
                       INSTRUCTION_HEADINGS "MOV,4096,SCALAR,1,20,0.5,'XD:X1=0,Id:2,'\n"
                                            "VADD,4108,VECTOR,2,30,0.25,'a,b'\n");
    fixture_write_json(
        "sim/simulator/core1.veccore0/core1.veccore0_instr_exe_20250301120000000.csv",
        INSTRUCTION_HEADINGS "VADD,4108,VECTOR,3,50,0.5,no,quotes\n");
    fixture_write_json("sim/simulator/core0.veccore0/core0.veccore0_code_exe.csv",
                       LINE_HEADINGS "/src/k.py:3,5,80,0.75\n");
    fixture_write_json("sim/simulator/core1.veccore0/core1.veccore0_code_exe.csv", LINE_HEADINGS);
}

TEST(test_a_simulators_cores_are_added_up)
{
    write_core_files();
    json_object *report = fixture_report("sim");
    assert_int_equal(json_object_array_length(report), 1);
    assert_json(report, "/0/notes", "[]");
    assert_json(
        report, "/0/hot_spots/instructions/0",
        "{'address':'0x100c','instruction':'VADD','pipe':'VECTOR','location':null,"
        "'cycles':80,'time_us':0.75,'stall_percent':null,'executed':5,'share':0.8,'other':{}}");
    assert_json(report, "/0/hot_spots/lines/0/line", "3");

    fixture_write_json("sim/simulator/trace.json", SAMPLE_TRACE);
    report = fixture_report("sim");
    assert_int_equal(json_object_array_length(report), 1);
    assert_json(report, "/0/hot_spots/instructions/0/cycles", "80");
    assert_json(report, "/0/hot_spots/instructions/0/location", "'/src/k.py:3'");

    fixture_write_sample("sim/simulator/visualize_data.bin", sample_add_simulator);
    assert_json(fixture_report("sim"), "/0/hot_spots/instructions/0/executed", "3");
}

TEST(test_as_a_spreadsheet_saves_them)
{
    static const char *const FORMS[] = {
        ("\xef\xbb\xbf"
         "block_id,sub_block_id,aiv_vec_ratio\r\n0,vector0,0.5\r\n,,\r\n\r\n"),
        "'aiv_vec_ratio';'BLOCK_ID';'sub_block_id'\n'5E-01';'0';'vector0'",
        "\nblock_id\tsub_block_id\taiv_vec_ratio\t\n 0 \t vector0 \t 0.50 \n",
    };
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        json_object *const report = fixture_report(fixture_write_json("saved", FORMS[i]));
        assert_json(report, "/0/compute/pipes/0/block_type", "'vector0'");
        assert_json(report, "/0/compute/pipes/0/blocks", "[{'block_id':0,'value':50}]");
        assert_json(report, "/0/notes", "[]");
    }
}

TEST(test_each_fault_gets_a_note)
{
    static const char FILE_TEXT[] = "block_id,sub_block_id,aiv_vec_ratio,\n0,vector0,0.5,\n"
                                    "1,vector0,0,5,\n2,vector0,'0,5',\n3\n4,vector0,0.";
    json_object *const report = fixture_report(fixture_write_json("faulty.csv", FILE_TEXT));
    assert_json(report, "/0/compute/pipes/0/blocks", "[{'block_id':0,'value':50}]");
    assert_json(
        report, "/0/notes",
        "['line 3 of the CSV file of block figures is skipped: it has 4 fields, under 3 headings',"
        "'line 4 of a CSV file: aiv_vec_ratio is \\'0,5\\', which is not a number',"
        "'line 5 of the CSV file of block figures is skipped: it has 1 field, under 3 headings',"
        "'the CSV file of block figures is cut short at byte 98']");
    assert_json(report, "/0/cut_at", "98");
}

TEST(test_other_csv_files_are_not_profiles)
{
    const char *const summary = fixture_write_json(
        "op_summary.csv", "Task ID,Op Name,Task Duration(us),aic_time(us)\n1,add,5,4\n");
    assert_profile_refused(summary, "not an operator profile");
    assert_false(profile_recognise(summary, sniff_has_records));
    assert_true(profile_recognise(fixture_write_json("any name", PIPES), sniff_has_records));
    assert_profile_refused(fixture_write_json("no rows.csv", LINE_HEADINGS), "it holds no figures");
}

TEST(test_limits)
{
    struct buffer file = {0};
    buffer_format(&file, LINE_HEADINGS "%070000d,1,1,1\n", 0);
    assert_profile_refused(fixture_write("long.csv", &file), "line 2 is over the limit of 64 KiB");

    buffer_add_text(&file, "sub_block_id,aiv_vec_ratio\n");
    for (int i = 0; i <= SHEET_LIMIT; i++)
        buffer_format(&file, "vector%d,1\n", i);
    assert_profile_refused(fixture_write("many.csv", &file),
                           "over the limit of 256 columns or kinds");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_board_folder_with_only_csv_files),
        cmocka_unit_test(test_csv_files_add_only_what_the_blocks_lack),
        cmocka_unit_test(test_other_chips),
        cmocka_unit_test(test_a_simulators_cores_are_added_up),
        cmocka_unit_test(test_as_a_spreadsheet_saves_them),
        cmocka_unit_test(test_each_fault_gets_a_note),
        cmocka_unit_test(test_other_csv_files_are_not_profiles),
        cmocka_unit_test(test_limits),
    };
    return cmocka_run_group_tests(tests, scratch_enter, fixture_leave);
}
