#include "model/diagnosis/unfinished.h"

#include <inttypes.h>
#include <string.h>

#include "model/diagnosis/blame.h"
#include "model/run/source.h"

struct tree_builder {
    struct unfinished *unfinished;
    const struct known_tasks *known;
    const struct snapshot *snapshot;
    int64_t stuck;
    bool *added; /* by index in the state's tasks */
};

static struct task_row row_of(const struct tree_builder *builder, const struct task *task,
                              int depth)
{
    const struct core *const running_on = task_state_core_of(&builder->known->state, task->id);
    const struct core *const core =
        running_on ? running_on : known_tasks_queued_on(builder->known, task->id);
    const int ring = task_id_ring(task->id);
    const int64_t number = task_id_number(task->id);
    return (struct task_row){.task = *task,
                             .ring = ring,
                             .number = number,
                             .kernel = known_tasks_kernel(builder->known, task),
                             .core = core ? core->id : UNKNOWN,
                             .running_for = core_busy_for(running_on, builder->snapshot),
                             .holder = blame_task(builder->snapshot, ring, (uint64_t)number),
                             .depth = depth,
                             .is_stuck = task->id == builder->stuck};
}

/* A task that waits for several others is listed once, under the first of them. */
static void add_subtree(struct tree_builder *builder, const struct task *task, int depth)
{
    const struct task_state *const state = &builder->known->state;
    if (builder->added[task - state->tasks.items])
        return;
    builder->added[task - state->tasks.items] = true;
    ARRAY_PUSH(&builder->unfinished->tasks, row_of(builder, task, depth));
    ARRAY_EACH (other, &state->tasks)
        if (known_tasks_waits_for(builder->known, other, task->id))
            add_subtree(builder, other, depth + 1);
}

static void add_tasks(struct tree_builder *builder)
{
    const struct task_state *const state = &builder->known->state;
    const struct task *const stuck = task_state_find(state, builder->stuck);
    if (stuck)
        add_subtree(builder, stuck, 0);
    for (enum task_status status = 0; status < TASK_STATUS_COUNT; status++)
        ARRAY_EACH (task, &state->tasks)
            if (task->status == status)
                add_subtree(builder, task, 0);
}

static int compare_cores(const void *left, const void *right)
{
    const int64_t a = ((const struct core_row *)left)->core.id;
    const int64_t b = ((const struct core_row *)right)->core.id;
    return (a > b) - (a < b);
}

static void add_cores(const struct tree_builder *builder)
{
    const struct known_tasks *const known = builder->known;
    struct unfinished *const unfinished = builder->unfinished;
    ARRAY_EACH (core, &known->state.cores) {
        const struct task *const task = task_state_find(&known->state, core->task);
        ARRAY_PUSH(&unfinished->cores,
                   (struct core_row){*core,
                                     task && !figure_known(core->kernel)
                                         ? known_tasks_kernel(known, task)
                                         : kernel_naming_find(&known->naming, core->kernel),
                                     core_busy_for(core, builder->snapshot),
                                     task && task->id == builder->stuck});
    }
    if (unfinished->cores.count > 0)
        qsort(unfinished->cores.items, unfinished->cores.count, sizeof(struct core_row),
              compare_cores);
}

static const char *const STATUS_WORDS[TASK_STATUS_COUNT] = {
    "running", "waiting for a transfer or a peer", "ready", "waiting"};

static const char HOW_TO_GET_A_DUMP[] =
    "the stall dump would: run with --log-level info, and on hardware ASCEND_GLOBAL_LOG_LEVEL=1 "
    "(2 is enough from 19 September 2026), then pass the device's log with --log";

static void note_no_tasks(struct unfinished *unfinished, const struct snapshot *snapshot)
{
    if (snapshot->ended && snapshot->run->end.code == 0)
        string_list_add(&unfinished->notes, "the run succeeded, so no task is unfinished");
    else if (figure_known(snapshot->observed.reading_records))
        string_list_add(&unfinished->notes,
                        "tasks are read only while the run stands still, and it was moving");
    else
        string_list_add(&unfinished->notes, "nothing here shows the tasks; %s", HOW_TO_GET_A_DUMP);
}

static void note_cut_lists(struct unfinished *unfinished)
{
    for (enum task_status status = 0; status < TASK_STATUS_COUNT; status++) {
        int64_t listed = 0;
        ARRAY_EACH (row, &unfinished->tasks)
            listed += row->task.status == status;
        if (listed < unfinished->counts[status])
            string_list_add(
                &unfinished->notes, "%s is cut: it has %" PRId64 " of the %s tasks that are %s",
                unfinished->origin == TASKS_FROM_DUMP ? "the dump's list" : "the list", listed,
                format_exact(unfinished->counts[status]).text, STATUS_WORDS[status]);
    }
}

static void note_unknowns(struct unfinished *unfinished, const struct known_tasks *known)
{
    bool lacks_id = false;
    bool lacks_name = false;
    bool lacks_producers = false;
    ARRAY_EACH (row, &unfinished->tasks) {
        lacks_id |= !figure_known(row->kernel.id);
        lacks_name |= figure_known(row->kernel.id) && !row->kernel.name;
        lacks_producers |= row->task.status == TASK_WAITING && row->task.producer_count == 0;
    }
    string_list *const notes = &unfinished->notes;
    if (unfinished->origin == TASKS_FROM_TIMEOUT)
        string_list_add(notes, "the timeout doesn't say %swhich tasks wait; %s",
                        lacks_id ? "which kernel it is, or " : "", HOW_TO_GET_A_DUMP);
    else
        note_cut_lists(unfinished);
    if (unfinished->origin == TASKS_FROM_TIMEOUT
            ? lacks_id
            : unfinished->origin == TASKS_FROM_DUMP && lacks_producers)
        string_list_add(notes,
                        "deps.json beside the log, from a run with --enable-dep-gen, would tell %s",
                        lacks_producers ? "what each task waits for" : "the kernel too");
    ARRAY_EACH (doubt, &known->naming.doubts)
        string_list_add(notes, "%s", *doubt);
    if (lacks_name && known->naming.doubts.count == 0)
        string_list_add(notes, "for kernel names, give the program's kernel_config.py or "
                               "name_map*.json with --names");
}

void unfinished_of(struct unfinished *unfinished, const struct snapshot *snapshot, int64_t stuck)
{
    struct known_tasks known;
    known_tasks_of(&known, snapshot);
    *unfinished = (struct unfinished){
        .origin = known.origin, .completed = known.state.completed, .total = known.state.total};
    memcpy(unfinished->counts, known.state.counts, sizeof unfinished->counts);

    struct tree_builder builder = {unfinished, &known, snapshot, stuck,
                                   memory_new(known.state.tasks.count + 1, sizeof(bool))};
    add_tasks(&builder);
    add_cores(&builder);
    if (known.origin == TASKS_UNKNOWN)
        note_no_tasks(unfinished, snapshot);
    else
        note_unknowns(unfinished, &known);
    free(builder.added);
    known_tasks_free(&known);
}

void unfinished_free(struct unfinished *unfinished)
{
    ARRAY_FREE(&unfinished->cores);
    ARRAY_FREE(&unfinished->tasks);
    string_list_free(&unfinished->notes);
}

struct label kernel_label(struct kernel kernel)
{
    if (kernel.name)
        return label_of("%s", kernel.name);
    return figure_known(kernel.id) ? label_of("kernel %" PRId64, kernel.id) : label_of("?");
}

char *unfinished_describe_counts(const struct unfinished *unfinished)
{
    struct buffer text = {0};
    if (figure_known(unfinished->completed) && figure_known(unfinished->total))
        buffer_format(&text, "%s of %s tasks done", format_exact(unfinished->completed).text,
                      format_exact(unfinished->total).text);
    const char *separator = text.length ? "; " : "";
    for (enum task_status status = 0; status < TASK_STATUS_COUNT; status++) {
        if (unfinished->counts[status] <= 0)
            continue;
        buffer_format(&text, "%s%s %s", separator, format_exact(unfinished->counts[status]).text,
                      STATUS_WORDS[status]);
        separator = ", ";
    }
    return buffer_release(&text);
}
