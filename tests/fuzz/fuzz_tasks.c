/*
 * Starts from a small stall, and overwrites words of it between any two of the readers' reads.
 * Whatever is read goes through the model to a report.
 */
#include "fuzz/fuzz_tasks.h"

#include <string.h>

#include "base/clock.h"
#include "model/intake/intake.h"
#include "model/summary/run_report.h"
#include "support/fake_simulator.h"

enum {
    TASKS = 12,
    READ_LIMIT = 10000,
    STEP_SIZE = 5 /* reads to let pass first, an area, a word of it, a manner, a value */
};

static struct script {
    const uint8_t *next;
    const uint8_t *end;
    unsigned reads_since_step;
    int reads;
    bool forged_a_task; /* a descriptor was changed, so no reader can know the truth */
    bool forged_a_name;
} script;

static int kernel_of(int64_t task)
{
    return (int)((task_id_ring(task) + task_id_number(task)) % FAKE_KERNELS);
}

static void lay_out_stall(void)
{
    int64_t tasks[TASKS];
    fake_reset();
    for (int ring = 0; ring < RUNTIME_RINGS; ring++)
        fake.rings[ring].head = fake.rings[ring].tail = 0;
    for (int i = 0; i < TASKS; i++) {
        const int ring = 1 + i % 2;
        tasks[i] = fake_submit(ring, kernel_of(task_id_of(ring, i / 2)));
        fake_slot(tasks[i])->state = i == 1;
        if (i > 2)
            fake_depend(tasks[i], tasks[i / 3 - 1]);
        if (i > 4)
            fake_depend(tasks[i], tasks[i - 1]);
    }
    fake_dispatch(tasks[0], 2);
    fake_dispatch(tasks[2], 0);
    for (int kernel = 0; kernel < FAKE_KERNELS; kernel++)
        fake_load_kernel(kernel, label_of("k%d.cpp", kernel).text);
}

static void take_step(const uint8_t *step)
{
    const struct {
        void *start;
        size_t size;
    } areas[] = {{fake.descriptors[1], TASKS / 2 * sizeof fake.descriptors[1][0]},
                 {&fake.program, sizeof fake.program},
                 {&fake.executor, offsetof(struct fake_simulator, program)},
                 {fake.slots[1], TASKS * sizeof fake.slots[1][0]},
                 {fake.slots[2], TASKS * sizeof fake.slots[2][0]},
                 {fake.links, (size_t)2 * TASKS * sizeof fake.links[0]},
                 {fake.payloads[1], TASKS * sizeof fake.payloads[1][0]}};
    const size_t area = step[1] % COUNT_OF(areas);
    char *const at = (char *)areas[area].start + 8 * (step[2] % (areas[area].size / 8));
    const uint64_t value = step[4];
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    const uint64_t words[] = {value,
                              ~value,
                              word + value,
                              word - value,
                              word ^ value << 24,
                              word ^ value << 32,
                              word ^ value << 56,
                              FAKE_AT(fake.links[value % TASKS]),
                              FAKE_AT(fake.slots[value / 64][value % TASKS]),
                              FAKE_AT(fake.descriptors[value / 64][value % TASKS])};
    memcpy(at, &words[step[3] % COUNT_OF(words)], sizeof word);
    script.forged_a_task |= area == 0;
    script.forged_a_name |= area == 1;
}

static void before_read(void)
{
    if (++script.reads > READ_LIMIT)
        abort();
    script.reads_since_step++;
    for (; script.end - script.next >= STEP_SIZE && script.next[0] <= script.reads_since_step;
         script.next += STEP_SIZE, script.reads_since_step = 0)
        take_step(script.next);
}

/* Garbage may leave a kernel unknown, but must not give a task another's. */
static void check_kernel(int64_t task, struct kernel kernel)
{
    if (script.forged_a_task || !figure_known(kernel.id))
        return;
    if (kernel.id != kernel_of(task) ||
        (kernel.name && !script.forged_a_name && kernel.name[1] != '0' + kernel.id))
        abort();
}

static void take_event(struct session *session, struct feed_event event)
{
    if (!session_take(session, &event, &(struct error){""}))
        abort();
}

static void judge(const struct task_state *tasks, const struct kernel_names *names, bool untouched)
{
    const struct source_info info = source_info_new(SOURCE_PROCESS, "fake");
    const struct reading reading = reading_new();
    const struct run_info run = {.epoch = 1};
    struct session *const session = session_new(SETTINGS_DEFAULT);
    take_event(session,
               (struct feed_event){EVENT_SOURCE_SEEN, .time = SECOND, .source_info = &info});
    take_event(session, (struct feed_event){EVENT_RUN_BEGAN, .time = SECOND, .run_info = &run});
    take_event(session, (struct feed_event){EVENT_READING, .time = SECOND, .reading = &reading});
    take_event(session, (struct feed_event){EVENT_RUN_NAMES, .time = SECOND, .names = names});
    take_event(session, (struct feed_event){EVENT_TASKS, .time = SECOND, .tasks = tasks});
    take_event(session, (struct feed_event){EVENT_TICK, .time = 9 * SECOND});
    struct run_report *const report =
        run_report_new(source_latest_run(session->sources.items[0]), -1);
    check_kernel(report->verdict.stuck.id, report->verdict.stuck.kernel);
    ARRAY_EACH (row, &report->unfinished.tasks)
        check_kernel(row->task.id, row->kernel);
    if (untouched && !strstr(report->verdict.summary, "k1 (kernel 1) has run on core 2"))
        abort();
    run_report_free(report);
    session_free(session);
}

void fuzz_tasks(const uint8_t *data, size_t size)
{
    lay_out_stall();
    script = (struct script){.next = data, .end = data + size};
    fake_before_read = before_read;
    struct task_state tasks;
    struct kernel_names names = {0};
    fake_read_names(&names);
    if (fake_read_tasks(&tasks, NULL, SECOND)) {
        judge(&tasks, &names, size == 0);
        task_state_free(&tasks);
    } else if (size == 0) {
        abort();
    }
    kernel_names_free(&names);
}
