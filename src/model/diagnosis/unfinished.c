#include "model/diagnosis/unfinished.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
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
                             .has_returned = running_on && running_on->status == CORE_FINISHED,
                             .is_stuck = task->id == builder->stuck};
}

static const struct task *next_waiter(const struct tree_builder *builder, int64_t id)
{
    const struct task_state *const state = &builder->known->state;
    ARRAY_EACH (task, &state->tasks)
        if (!builder->added[task - state->tasks.items] &&
            known_tasks_waits_for(builder->known, task, id))
            return task;
    return NULL;
}

/* Depth first. A task that waits for several others is listed once, under the first of them. */
static void add_subtree(struct tree_builder *builder, const struct task *root)
{
    const struct task_state *const state = &builder->known->state;
    ARRAY(const struct task *) path = {0};
    for (const struct task *next = builder->added[root - state->tasks.items] ? NULL : root;
         next || path.count > 0;) {
        if (next) {
            builder->added[next - state->tasks.items] = true;
            ARRAY_PUSH(&builder->unfinished->tasks, row_of(builder, next, (int)path.count));
            ARRAY_PUSH(&path, next);
        } else {
            path.count--;
        }
        next = path.count > 0 ? next_waiter(builder, ARRAY_LAST(&path)->id) : NULL;
    }
    ARRAY_FREE(&path);
}

static void add_tasks(struct tree_builder *builder)
{
    const struct task_state *const state = &builder->known->state;
    const struct task *const stuck = task_state_find(state, builder->stuck);
    if (stuck)
        add_subtree(builder, stuck);
    for (enum task_status status = 0; status < TASK_STATUS_COUNT; status++)
        ARRAY_EACH (task, &state->tasks)
            if (task->status == status)
                add_subtree(builder, task);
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
    "get the stall dump: run with --log-level info, or on hardware ASCEND_GLOBAL_LOG_LEVEL=1 "
    "(2 is enough for builds from 2026-09-19), and add the device's log with --log.";

static void explain_no_tasks(struct unfinished *unfinished, const struct snapshot *snapshot)
{
    if (snapshot->ended && snapshot->run->end.code == 0)
        string_list_add(&unfinished->hints, "The run succeeded, so no task is unfinished.");
    else if (figure_known(snapshot->observed.reading_records))
        string_list_add(&unfinished->hints, "Tasks are read only while a run stands still.");
    else
        string_list_add(&unfinished->hints, "To see a stalled run's tasks, %s", HOW_TO_GET_A_DUMP);
}

static void note_cut_lists(struct unfinished *unfinished)
{
    const char *const list = unfinished->origin == TASKS_FROM_DUMP ? "the dump's list" : "the list";
    for (enum task_status status = 0; status < TASK_STATUS_COUNT; status++) {
        int64_t listed = 0;
        ARRAY_EACH (row, &unfinished->tasks)
            listed += row->task.status == status;
        if (listed < unfinished->counts[status])
            string_list_add(
                &unfinished->notes, "%s is cut: it has %" PRId64 " of the %s tasks that are %s",
                list, listed, format_exact(unfinished->counts[status]).text, STATUS_WORDS[status]);
    }
    if (!figure_known(unfinished->counts[TASK_WAITING]))
        string_list_add(&unfinished->notes, "%s may be cut: no count says how many tasks wait",
                        list);
}

static void explain_unknowns(struct unfinished *unfinished, const struct known_tasks *known)
{
    bool lacks_id = false;
    bool lacks_name = false;
    bool lacks_producers = false;
    ARRAY_EACH (row, &unfinished->tasks) {
        lacks_id |= !figure_known(row->kernel.id);
        lacks_name |= figure_known(row->kernel.id) && !row->kernel.name;
        lacks_producers |= row->task.status == TASK_WAITING && row->task.producer_count == 0;
    }
    string_list *const hints = &unfinished->hints;
    const bool timeout_alone = unfinished->origin == TASKS_FROM_TIMEOUT;
    ARRAY_EACH (doubt, &known->naming.doubts)
        string_list_add(&unfinished->notes, "%s", *doubt);
    if (lacks_name)
        string_list_add(hints, "For the kernels' names, give this program's kernel_config.py or "
                               "name_map*.json with --names.");
    if (timeout_alone)
        string_list_add(hints, "To see %swhich tasks wait, %s",
                        lacks_id ? "which kernel it is and " : "", HOW_TO_GET_A_DUMP);
    else
        note_cut_lists(unfinished);
    if (timeout_alone ? lacks_id : unfinished->origin == TASKS_FROM_DUMP && lacks_producers)
        string_list_add(hints,
                        "A deps.json beside the log, from a good run with --enable-dep-gen, would "
                        "tell %s.",
                        lacks_producers ? "what each task waits for" : "the kernel too");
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
        explain_no_tasks(unfinished, snapshot);
    else
        explain_unknowns(unfinished, &known);
    free(builder.added);
    known_tasks_free(&known);
}

void unfinished_free(struct unfinished *unfinished)
{
    ARRAY_FREE(&unfinished->cores);
    ARRAY_FREE(&unfinished->tasks);
    string_list_free(&unfinished->notes);
    string_list_free(&unfinished->hints);
}

struct label kernel_label(struct kernel kernel)
{
    if (kernel.name)
        return label_of("%s", kernel.name);
    return figure_known(kernel.id) ? label_of("kernel %" PRId64, kernel.id) : label_of("?");
}

struct label task_label(int64_t id)
{
    return label_of("task %" PRId64 " of ring %d", task_id_number(id), task_id_ring(id));
}

const char *task_origin_label(enum task_origin origin)
{
    static const char *const LABELS[] = {"not known", "read from the process",
                                         "from the stall dump", "from the scheduler's timeout"};
    return LABELS[origin];
}

static void describe_wait(struct buffer *text, const struct task_row *row)
{
    const struct task *const task = &row->task;
    const int64_t first = task->producers[0];
    if (task->producer_count == 0 && task->missing > 0)
        buffer_format(text, "waits for %" PRId64 " task%s", task->missing,
                      text_plural(task->missing));
    else if (task->producer_count == 0)
        buffer_add_text(text, "waiting");
    else if (task_id_ring(first) == row->ring)
        buffer_format(text, "waits for task %" PRId64, task_id_number(first));
    else
        buffer_format(text, "waits for %s", task_label(first).text);
    const int64_t more = figure_max(task->missing, task->producer_count) - 1;
    if (task->producer_count > 0 && more > 0)
        buffer_format(text, " and %" PRId64 " more", more);
}

char *task_row_describe(const struct task_row *row)
{
    struct buffer text = {0};
    const enum task_status status = row->task.status;
    if (status == TASK_WAITING)
        describe_wait(&text, row);
    else
        buffer_add_text(&text, row->has_returned ? "finished unnoticed" : STATUS_WORDS[status]);
    if (figure_known(row->core))
        buffer_format(&text, "%s on core %" PRId64, status == TASK_RUNNING ? "" : ", queued",
                      row->core);
    if (row->running_for > 0)
        buffer_format(&text, " for %s", format_duration(row->running_for).text);
    return buffer_release(&text);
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
