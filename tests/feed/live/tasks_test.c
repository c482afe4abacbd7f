/* A simulator's tasks as they are read from memory, and the verdict that follows from them. */
#include "base/clock.h"
#include "fuzz/fuzz_tasks.h"
#include "model/diagnosis/unfinished.h"
#include "support/fake_simulator.h"
#include "support/play.h"
#include "support/program.h"
#include "support/testing.h"

enum {
    COMPLETED = 1,
    CONSUMED = 2
};

static struct task_state read_tasks(void)
{
    struct task_state state;
    assert_true(fake_read_tasks(&state, NULL, SECOND));
    return state;
}

/* A live run that has stood still for 12 s with these tasks. Its ring 2 is full if they fill it. */
static struct play *play_stall(const struct task_state *tasks)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, FAKE_WINDOW);
    struct reading reading = reading_new();
    struct kernel_names names = {0};
    play->time = SECOND;
    play_run(play);
    for (int ring = 0; ring < RUNTIME_RINGS; ring++)
        reading.rings[ring].tasks = (struct span){fake.rings[ring].tail, fake.rings[ring].head};
    play_begin(play, "model.cpp:7");
    play_begin(play, "model.cpp:9");
    fake_read_names(&names);
    play_send(play, (struct feed_event){.kind = EVENT_READING, .reading = &reading});
    play_send(play, (struct feed_event){.kind = EVENT_RUN_NAMES, .names = &names});
    play_send(play, (struct feed_event){.kind = EVENT_TASKS, .tasks = tasks});
    play->time = 13 * SECOND;
    play_send(play, (struct feed_event){.kind = EVENT_TICK});
    kernel_names_free(&names);
    assert_int_equal(play_judge(play, play_latest(play))->kind, VERDICT_NO_PROGRESS);
    return play;
}

static void assert_blamed(int64_t task, int64_t victim, const char *words)
{
    struct task_state tasks = read_tasks();
    struct play *const play = play_stall(&tasks);
    assert_int_equal(play->verdict.stuck.id, task);
    assert_int_equal(play->verdict.stuck.victim, victim);
    assert_contains(play->verdict.summary, words);
    play_free(play);
    task_state_free(&tasks);
}

static int64_t start(int ring, int kernel, int core)
{
    const int64_t task = fake_submit(ring, kernel);
    fake_dispatch(task, core);
    return task;
}

static int64_t follow(int64_t producer, int ring)
{
    const int64_t task = fake_submit(ring, 2);
    fake_depend(task, producer);
    return task;
}

static void fill_ring(int64_t producer)
{
    while (fake.rings[2].head - fake.rings[2].tail < FAKE_WINDOW - 1)
        producer = follow(producer, 2);
}

TEST(tasks_are_running_ready_or_waiting)
{
    fake_reset();
    const int64_t hung = start(2, 1, 4);
    const int64_t first = follow(hung, 2);
    const int64_t second = follow(first, 2);
    fake_depend(second, hung);
    const int64_t queued = start(1, 3, 4);
    const int64_t returned = fake_submit(1, 0);
    fake_slot(returned)->blocks_done = 1;
    fake_slot(fake_submit(1, 0))->state = COMPLETED;

    struct task_state tasks = read_tasks();
    assert_memory_equal(tasks.counts, ((int64_t[]){1, 1, 1, 2}), sizeof tasks.counts);
    assert_int_equal(task_state_find(&tasks, hung)->waiters, 3);
    assert_int_equal(task_state_find(&tasks, second)->producer_count, 2);
    assert_int_equal(task_state_find(&tasks, returned)->status, TASK_ASYNC_WAIT);
    const struct core *const core = task_state_core_of(&tasks, hung);
    assert_int_equal(core->id, 4);
    assert_int_equal(core->cluster, 1);
    assert_int_equal(core->kernel, 1);
    assert_int_equal(core->queued, queued);
    task_state_free(&tasks);

    fake_load_kernel(1, "kernels/norm.cpp");
    assert_blamed(hung, UNKNOWN, "norm (kernel 1) has run on core 4 for 12");
    assert_blamed(hung, UNKNOWN, "from model.cpp:9; 3 tasks wait for it");
}

TEST(a_core_keeps_its_time_while_it_keeps_its_task)
{
    fake_reset();
    const int64_t old = start(1, 0, 1);
    struct task_state earlier = read_tasks();
    follow(start(0, 0, 0), 0);
    struct task_state later;
    assert_true(fake_read_tasks(&later, &earlier, 5 * SECOND));
    assert_int_equal(later.cores.items[0].since, 5 * SECOND);
    assert_int_equal(later.cores.items[1].since, SECOND);
    struct play *const play = play_stall(&later);
    assert_int_equal(play->verdict.stuck.id, old);
    play_free(play);
    task_state_free(&earlier);
    task_state_free(&later);
}

/* In each of these another task is on a core too, and more tasks wait for that one. */
static int64_t start_among_others(void)
{
    fake_reset();
    int64_t other = start(0, 0, 0);
    for (int i = 0; i < FAKE_WINDOW * 7 / 8; i++)
        other = follow(follow(other, 0), 3);
    return start(1, 1, 2);
}

TEST(the_oldest_task_of_a_full_ring_may_only_be_a_victim)
{
    const int64_t hung = start_among_others();
    int64_t last = hung;
    for (int i = 0; i < TASK_LIMIT + 10; i++)
        last = follow(last, 1);
    const int64_t oldest = follow(last, 2);
    fill_ring(oldest);
    assert_blamed(hung, oldest, "ring 2 tasks full: kernel 1 has run on core 2");
}

TEST(a_finished_oldest_task_waits_for_its_reader)
{
    const int64_t hung = start_among_others();
    const int64_t tail = fake_submit(2, 0);
    const int64_t kept = fake_submit(2, 0);
    fake_slot(tail)->state = CONSUMED;
    fake_slot(kept)->state = COMPLETED;
    fake_depend(hung, kept);
    fill_ring(task_id_of(0, FAKE_WINDOW - 2));
    assert_blamed(hung, tail, "kernel 1 has run on core 2");
}

TEST(a_reused_slot_names_no_kernel)
{
    fake_reset();
    const int64_t hung = start(1, 1, 2);
    fake.descriptors[1][FAKE_WINDOW - 2].id += FAKE_WINDOW;
    assert_blamed(hung, UNKNOWN, "a kernel has run on core 2");
}

TEST(a_list_that_loops_leaves_the_waits_unknown)
{
    fake_reset();
    const int64_t hung = start(1, 1, 2);
    const int64_t waiting = follow(hung, 1);
    fake.links[0].next = FAKE_AT(fake.links[0]);
    struct task_state tasks = read_tasks();
    assert_int_equal(task_state_find(&tasks, hung)->waiters, UNKNOWN);
    assert_int_equal(task_state_find(&tasks, waiting)->producer_count, 0);
    task_state_free(&tasks);
}

static void complete_a_task(void)
{
    fake.executor.completed++;
}

TEST(state_that_moves_or_makes_no_sense_is_refused)
{
    struct task_state tasks;
    fake_reset();
    const int64_t task = start(1, 1, 2);
    fake_before_read = complete_a_task;
    assert_false(fake_read_tasks(&tasks, NULL, 0));
    fake_before_read = NULL;
    fake_slot(task)->state = COMPLETED;
    assert_false(fake_read_tasks(&tasks, NULL, 0));
    fake_slot(task)->state = 0;
    fake.rings[3].head += FAKE_WINDOW + 1;
    assert_false(fake_read_tasks(&tasks, NULL, 0));
}

TEST(one_source_for_many_kernels_names_none)
{
    fake_reset();
    const int64_t hung = start(1, 1, 2);
    for (int kernel = 0; kernel < 3; kernel++)
        fake_load_kernel(kernel, "all.cpp");
    struct kernel_names names = {0};
    fake_read_names(&names);
    assert_int_equal(names.files.count, 0);
    assert_blamed(hung, UNKNOWN, "kernel 1 has run");
}

TEST(a_name_map_is_not_used_where_several_programs_are_loaded)
{
    struct kernel_name kernel = {1, "norm", NULL, UNIT_UNKNOWN};
    struct name_file map = {
        .origin = NAMES_FOUND, .path = "name_map.json", .kernels = {&kernel, 1, 1}};
    for (int programs = 1; programs <= 2; programs++) {
        fake_reset();
        start(1, 1, 2);
        fake.buffer.next = programs == 2 ? FAKE_AT(fake.rest_of_page) : 0;
        struct task_state tasks = read_tasks();
        struct play *const play = play_stall(&tasks);
        play_send(play, (struct feed_event){.kind = EVENT_RUN_NAMES,
                                            .names = &(struct kernel_names){{&map, 1, 1}}});
        assert_int_equal(play_judge(play, play_latest(play))->stuck.kernel.name != NULL,
                         programs == 1);
        play_free(play);
        task_state_free(&tasks);
    }
}

/* fuzz_tasks() aborts on a wrong kernel or name, and on too many reads. */
TEST(random_damage_during_a_read_names_no_wrong_kernel)
{
    uint64_t seed = 16;
    for (int round = 0; round < 1000; round++) {
        uint8_t script[20];
        for (size_t i = 0; i < sizeof script; i++)
            script[i] = (uint8_t)random_below(&seed, i % 5 == 0 ? 40 : 256);
        fuzz_tasks(script, 5 * (1 + random_below(&seed, sizeof script / 5)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tasks_are_running_ready_or_waiting),
        cmocka_unit_test(a_core_keeps_its_time_while_it_keeps_its_task),
        cmocka_unit_test(the_oldest_task_of_a_full_ring_may_only_be_a_victim),
        cmocka_unit_test(a_finished_oldest_task_waits_for_its_reader),
        cmocka_unit_test(a_reused_slot_names_no_kernel),
        cmocka_unit_test(a_list_that_loops_leaves_the_waits_unknown),
        cmocka_unit_test(state_that_moves_or_makes_no_sense_is_refused),
        cmocka_unit_test(a_name_map_is_not_used_where_several_programs_are_loaded),
        cmocka_unit_test(random_damage_during_a_read_names_no_wrong_kernel),
        cmocka_unit_test(one_source_for_many_kernels_names_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
