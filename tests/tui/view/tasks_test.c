/* The Tasks view: the grid of cores, the tree of waits, and the way to a task's scope. */
#include "base/clock.h"
#include "tui/keys.h"
#include "tui/stage.h"

static const char *open_tasks(struct stage *stage)
{
    char key[2] = "0";
    while (keys_action(key[0]) != ACTION_TASKS)
        key[0]++;
    return stage_type(stage, key);
}

static void add_task(struct task_state *tasks, int64_t number, int64_t kernel, int64_t producer)
{
    struct task task =
        task_new(task_id_of(3, number), figure_known(producer) ? TASK_WAITING : TASK_RUNNING);
    task.kernels[UNIT_AIV0] = kernel;
    if (figure_known(producer))
        task_add_producer(&task, task_id_of(3, producer));
    ARRAY_PUSH(&tasks->tasks, task);
}

/* Task 1 hangs on the first vector core. Tasks 2 and 4 wait for it, and 3 for 2. */
static struct stage *stalled_run(int clusters)
{
    struct stage *const stage = stage_new((struct dashboard_setup){.live = true});
    stage->play->time = SECOND;
    stage_process(stage, 0);
    stage_begin(stage);
    stage_work(stage, 1, 5, false);
    play_scope(stage->play, "model.cpp:50", 1);

    struct task_state tasks = task_state_new();
    add_task(&tasks, 1, 1, UNKNOWN);
    add_task(&tasks, 2, 2, 1);
    add_task(&tasks, 3, 2, 2);
    add_task(&tasks, 5, 2, 1);
    for (int id = 0; id < UNIT_COUNT * clusters; id++) {
        struct core core = core_new(id);
        core.cluster = id % clusters;
        core.unit = (enum core_unit)(id / clusters);
        ARRAY_PUSH(&tasks.cores, core);
    }
    struct core *const busy = &tasks.cores.items[clusters];
    *busy = (struct core){clusters,         UNIT_AIV0, CORE_BUSY, 0,
                          task_id_of(3, 1), 1,         UNKNOWN,   stage->play->time};
    struct name_file file = {.path = "name_map.json"};
    file.kernels =
        (__typeof__(file.kernels)){&(struct kernel_name){1, "norm", NULL, UNIT_UNKNOWN}, 1, 1};
    play_send(stage->play, (struct feed_event){.kind = EVENT_TASKS, .tasks = &tasks});
    play_send(stage->play, (struct feed_event){.kind = EVENT_RUN_NAMES,
                                               .names = &(struct kernel_names){{&file, 1, 1}}});
    stage->play->time += 12 * SECOND;
    play_send(stage->play, (struct feed_event){.kind = EVENT_TICK});
    task_state_free(&tasks);
    return stage;
}

TEST(it_shows_the_cores_and_who_waits_for_whom)
{
    struct stage *const stage = stalled_run(2);
    const char *const screen = open_tasks(stage);
    assert_shows(screen, "STALLED norm (kernel 1) has run on core 2 for 12");
    assert_shows(screen, "Cores: 1 of 6 busy");
    assert_shows(screen, "aic ·0 ·1\n aiv0 ●2 norm ·3\n aiv1 ·4 ·5");
    assert_shows(screen, "● norm 3 1 running on core 2 for 12* model.cpp:39\n"
                         " ├ kernel 2 3 2 waits for task 1 model.cpp:39\n"
                         " │ └ kernel 2 3 3 waits for task 2 model.cpp:39\n"
                         " └ kernel 2 3 5 waits for task 1 model.cpp:50");
    assert_shows(screen, "--names");
    stage_free(stage);
}

TEST(enter_selects_the_scope_that_submitted_the_task)
{
    struct stage *const stage = stalled_run(2);
    open_tasks(stage);
    assert_shows(stage_type(stage, "<Down><Down><Down><Enter>"), "Submitted by model.cpp:50");
    int selected = 0;
    for (const struct cell *cell = stage->preview.grid.cells;
         cell < stage->preview.grid.cells + (size_t)80 * 23; cell++)
        selected += cell[0].style == STYLE_SELECTED && cell[0].glyph == ':' && cell[1].glyph == '5';
    assert_int_equal(selected, 1);
    assert_shows(stage_type(stage, "<Esc>"), "running on core 2");
    stage_free(stage);
}

TEST(every_core_of_a_large_device_fits_at_any_size)
{
    struct stage *const stage = stalled_run(36);
    assert_shows(open_tasks(stage), "aiv0 ● · · ·");
    for (int width = 1; width < 130; width += 7)
        for (int height = 1; height < 30; height += 4)
            stage_resize(stage, width, height);
    stage_free(stage);
}

TEST(with_no_tasks_it_says_what_would_show_them)
{
    struct stage *const stage = stage_new((struct dashboard_setup){0});
    stage_source(stage, 1, source_info_new(SOURCE_FILE, "scope_stats.jsonl"));
    stage_begin(stage);
    stage_deadlock(stage);
    assert_shows(open_tasks(stage), "get the stall dump");
    stage_free(stage);
}

TEST(the_main_screen_has_the_stuck_task_and_with_room_the_cores)
{
    struct stage *const stage = stalled_run(2);
    assert_shows(stage_look(stage), "┌─ tasks ─*8 all ─┐\n*\n│ ● norm 3 1 running on core 2");
    assert_shows(stage_look(stage), "├─ rings");
    assert_lacks(stage_look(stage), "Cores");
    assert_shows(stage_resize(stage, 120, 40), "aiv0 ●2 norm ·3");
    stage_free(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_main_screen_has_the_stuck_task_and_with_room_the_cores),
        cmocka_unit_test(it_shows_the_cores_and_who_waits_for_whom),
        cmocka_unit_test(enter_selects_the_scope_that_submitted_the_task),
        cmocka_unit_test(every_core_of_a_large_device_fits_at_any_size),
        cmocka_unit_test(with_no_tasks_it_says_what_would_show_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
