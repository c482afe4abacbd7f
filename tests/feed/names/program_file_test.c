/* What is read from a kernel_config.py, a name map and a deps.json. */
#include <string.h>

#include "base/buffer.h"
#include "feed/names/program_file.h"
#include "support/program.h"
#include "support/testing.h"

/* `expected` is each kernel as "id=name/source/unit ", or a part of the error. */
static void assert_reads(const char *text, const char *expected)
{
    struct program_file file = {0};
    struct error error = {""};
    struct buffer got = {0};
    if (program_file_parse(&file, text, strlen(text), &error)) {
        ARRAY_EACH (kernel, &file.names.kernels)
            buffer_format(&got, "%d=%s/%s/%s ", (int)kernel->id, kernel->name,
                          kernel->source ? kernel->source : "",
                          kernel->unit == UNIT_UNKNOWN ? "" : core_unit_key(kernel->unit));
        assert_string_equal(buffer_text(&got), expected);
    } else {
        assert_contains(error.text, expected);
    }
    buffer_free(&got);
    program_file_free(&file);
}

TEST(a_generated_config_is_read)
{
    assert_reads("ORCHESTRATION = {\"source\": str(ROOT / \"main.cpp\"), \"name\": \"Main\"}\n"
                 "KERNELS = [\n"
                 "\t{\"func_id\": 0, \"name\": \"gemm\", \"source\": str(ROOT / \"aic\" / "
                 "\"gemm_0.cpp\"), \"core_type\": \"aic\", \"signature\": [D.IN, D.OUT]},\n"
                 "]\n",
                 "0=gemm/gemm_0.cpp/aic ");
}

TEST(hand_written_configs_are_read)
{
    assert_reads(
        "\xef\xbb\xbfKERNELS: list[dict] = [\r\n  {\r\n   'core_type': 'aiv',  # it's 2}\r\n"
        "   'source': os.path.join(here, f'{kind}', r'aiv/norm.cpp'),\r\n"
        "   'extra': {'name': 'inner'},\r\n   'func_id': 7,\r\n  },\r\n"
        "  dict(func_id=8, name=\"rope\"),\r\n]\r\n",
        "7=norm/norm.cpp/aiv0 8=rope// ");
    assert_reads("class T:\n  CALLABLE = {'incores': [{'func_id': 1, 'name': 'add'}]}", "1=add// ");
}

TEST(comments_strings_and_other_lists_name_nothing)
{
    assert_reads("\"\"\"Example:\n {\"func_id\": 0, \"name\": \"doc\"}\n\"\"\"\n"
                 "OLD = [{\"func_id\": 0, \"name\": \"old\"}]\n"
                 "KERNELS = [\n # {\"func_id\": 0, \"name\": \"off\"},\n"
                 " {\"func_id\": 0, \"name\": \"on\"}]\n"
                 "if FAST:\n  KERNELS.append({\"func_id\": 1, \"name\": \"more\"})\n",
                 "0=on// 1=more// ");
}

TEST(what_only_running_the_file_would_tell_is_not_guessed)
{
    assert_reads("KERNELS = [{'func_id': i, 'name': n} for i, n in enumerate(N)]", "no kernel");
    assert_reads("KERNELS = [{'func_id': BASE + 1, 'name': 'a'}]", "no kernel");
    assert_reads("KERNELS = [{'func_id': 1, 'name': f'a{n}'}, {'func_id': 2, 'name': p + '_b'}]",
                 "no kernel");
    assert_reads("if A:\n KERNELS = [{'func_id': 1, 'name': 'a'}]\nelse:\n"
                 " KERNELS = [{'func_id': 1, 'name': 'b'}]",
                 "kernel 1 two names, a and b");
}

TEST(only_a_name_map_of_kernels_is_used)
{
    assert_reads("{\"orchestrator_name\": null, \"callable_id_to_name\": {\"0\": \"a\\u001b\", "
                 "\"1\": null, \"x\": \"y\"},\"level\":2}",
                 "0=a\\x1b// ");
    assert_reads("{\"level\": 3, \"callable_id_to_name\": {\"0\": \"decode\"}}", "of level 3");
    assert_reads("{\"level\": 2, \"callable_id_to_name\": {\"0\": \"a", "cut short");
    assert_reads("{\"level\" 2}", "broken at byte 9");
    assert_reads("{}", "neither");
}

TEST(deps_json_gives_only_the_wanted_tasks_and_their_waits)
{
    static const char TEXT[] =
        "{\"edges\": [{\"pred\": \"1\", \"succ\": \"3\", \"flags\": [\"retain\"]},"
        " {\"pred\": \"2\", \"succ\": \"3\", \"flags\": [\"wait\"]}, {\"pred\": 2, \"succ\": 3},"
        " {\"pred\": \"0\", \"succ\": \"3\"}], \"tensors\": [], \"tasks\": ["
        " {\"task_id\": \"0\"}, {\"task_id\": \"3\", \"kernel_ids\": [-1, 5, -1]}]}";
    struct program_file file = {.names.path = memory_copy_text("deps.json")};
    assert_true(program_file_parse(&file, TEXT, strlen(TEXT), &(struct error){""}));
    struct kernel_names names = {0};
    program_file_add_to(&file, &(task_ids){(int64_t[]){1, 2, 3}, 3, 3}, &names);

    assert_int_equal(names.files.items[0].tasks.count, 1);
    const struct task *const task = names.files.items[0].tasks.items;
    assert_int_equal(task->kernels[UNIT_AIV0], 5);
    assert_int_equal(task->producer_count, 1);
    assert_int_equal(task->producers[0], 2);
    kernel_names_free(&names);
    program_file_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_generated_config_is_read),
        cmocka_unit_test(hand_written_configs_are_read),
        cmocka_unit_test(comments_strings_and_other_lists_name_nothing),
        cmocka_unit_test(what_only_running_the_file_would_tell_is_not_guessed),
        cmocka_unit_test(only_a_name_map_of_kernels_is_used),
        cmocka_unit_test(deps_json_gives_only_the_wanted_tasks_and_their_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
