/* The real program on profiles: which output it picks, and how it exits. */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "profile/fixture.h"
#include "support/terminal.h"

#define DUMB_TERMINAL WORDS("TERM=dumb")

/* Runs to the end, on a screen tall enough for all that is printed. */
static struct terminal *run(const char *const *arguments, const char *const *environment,
                            int status)
{
    struct terminal *const terminal = terminal_start((struct launch){
        .arguments = arguments, .environment = environment, .width = 200, .height = 250});
    const int outcome = terminal_wait(terminal);
    assert_true(WIFEXITED(outcome));
    assert_int_equal(WEXITSTATUS(outcome), status);
    return terminal;
}

TEST(test_bare_path_opens_the_pages)
{
    const char *const path = fixture_write_sample("any-name", sample_add_board);
    struct terminal *const terminal = terminal_start((struct launch){.arguments = WORDS(path)});
    terminal_await(terminal, "kernel matmul_demo");
    terminal_type(terminal, "6");
    terminal_await(terminal, "Roofline: HBM/L2");
    terminal_type(terminal, "q");
    assert_int_equal(terminal_wait(terminal), 0);
    assert_true(terminal_is_restored(terminal));
    terminal_close(terminal);
}

TEST(test_keys_answer_while_a_pipe_is_slow)
{
    int ends[2];
    struct buffer file = {0};
    sample_add_json(&file, SAMPLE_TRACE);
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    assert_int_equal(write(ends[1], file.bytes, 100), 100);
    struct terminal *const terminal =
        terminal_start((struct launch){.arguments = WORDS("profile", "-"), .input = ends[0]});
    terminal_await(terminal, "Loading 100 B");
    terminal_type(terminal, "?");
    terminal_await(terminal, "pan the timeline");
    terminal_type(terminal, "?");
    assert_int_equal(write(ends[1], file.bytes + 100, file.length - 100), file.length - 100);
    close(ends[1]);
    terminal_await(terminal, "7 events on 5 lanes");
    terminal_close(terminal);
    close(ends[0]);
    buffer_free(&file);
}

TEST(test_text_has_every_section)
{
    struct buffer file = {0};
    sample_add_board(&file);
    sample_add_simulator(&file);
    fixture_write("OPPROF_1/visualize_data.bin", &file);
    fixture_write_json("OPPROF_1/memory_info.json", SAMPLE_ONCHIP);
    struct terminal *const terminal = run(WORDS("OPPROF_1"), DUMB_TERMINAL, 0);
    const char *const text = terminal_text(terminal);
    assert_shows(text, "duration 300.50 us");
    assert_shows(text, "- core1 took longer.");
    assert_shows(text, "vector cycles 100 120 200 360 400 150.0%");
    assert_shows(text, "cube0 Cube All Active 20.0% 10.0% 30.0%");
    assert_shows(text, "GM > L2 200 20 ?");
    assert_shows(text, "L2 Cache Total 160 40 80.0%");
    assert_shows(text, "HBM 80 10 0.500 100 200 25.0% bandwidth-bound region");
    assert_shows(text, "core0.veccore0 VECTOR 2 2.000 us 20.0% 5.000 us 50.0%");
    assert_shows(text, "80.0% 80 3 0x100c VECTOR /src/k.py:3 VADD");
    assert_shows(text, "FAILED: l1 overflow");
    assert_shows(text, "Cache / L2 Cache Read / hit: [0] 60 [1] ?");
    terminal_close(terminal);
}

TEST(test_cut_file_warns_and_bad_file_fails)
{
    struct buffer file = {0};
    sample_add_block(&file, 5, "{'name':'k'}");
    sample_add_block_header(&file, 9, 4000, 0);
    struct terminal *terminal =
        run(WORDS("profile", "--json", fixture_write("cut", &file)), NULL, 0);
    assert_shows(terminal_text(terminal), "scopetop: cut: *cut short at byte 36");
    assert_shows(terminal_text(terminal), "\"basic\":{\"name\":\"k\"");
    terminal_close(terminal);

    terminal = run(WORDS("profile", fixture_write_json("notes", "plain words, no more")), NULL, 2);
    assert_shows(terminal_text(terminal), "scopetop: notes: not an operator profile");
    terminal_close(terminal);

    terminal = run(WORDS("profile", "notes", "cut"), DUMB_TERMINAL, 2);
    assert_shows(terminal_text(terminal), "kernel k");
    assert_shows(terminal_text(terminal), "--aic-metrics=Roofline");
    terminal_close(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_bare_path_opens_the_pages),
        cmocka_unit_test(test_keys_answer_while_a_pipe_is_slow),
        cmocka_unit_test(test_text_has_every_section),
        cmocka_unit_test(test_cut_file_warns_and_bad_file_fails),
    };
    return cmocka_run_group_tests(tests, scratch_enter, fixture_leave);
}
