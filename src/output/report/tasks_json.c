#include "base/clock.h"
#include "output/report/json_values.h"
#include "output/report/tasks_report.h"

static void put_duration(json_object *object, const char *key, int64_t duration)
{
    const double seconds = (double)duration / (double)SECOND;
    json_object_object_add(object, key,
                           figure_known(duration)
                               ? json_object_new_double_s(seconds, label_of("%.3f", seconds).text)
                               : NULL);
}

static void put_task_id(json_object *object, int64_t id)
{
    json_put_figure(object, "ring", task_id_ring(id));
    json_put_figure(object, "task", task_id_number(id));
}

static void put_kernel(json_object *object, struct kernel kernel)
{
    json_put_figure(object, "kernel_id", kernel.id);
    json_put_text(object, "kernel", kernel.name);
}

void tasks_put_stuck(json_object *verdict, const struct stuck_task *stuck)
{
    json_put_text(verdict, "stall", stall_kind_key(stuck->kind));
    if (!stuck_task_blames_kernel(stuck)) {
        json_put_text(verdict, "kernel", NULL);
        return;
    }
    json_object *const kernel = json_put_object(verdict, "kernel");
    json_put_figure(kernel, "id", stuck->kernel.id);
    json_put_text(kernel, "name", stuck->kernel.name);
    json_put_figure(kernel, "core", stuck->core);
    json_put_text(kernel, "fault", *stuck->fault ? stuck->fault : NULL);
    put_task_id(kernel, stuck->id);
    put_duration(kernel, "running_s", stuck->running_for);
    json_put_figure(kernel, "waiters", stuck->waiters);
}

static void put_producers(json_object *object, const struct task *task)
{
    const bool waits = task->status == TASK_WAITING || task->missing > 0;
    if (waits && task->producer_count == 0) {
        json_put_text(object, "waits_for", NULL);
        return;
    }
    json_object *const producers = json_put_array(object, "waits_for");
    for (int i = 0; i < task->producer_count; i++)
        put_task_id(json_push_object(producers), task->producers[i]);
}

static void put_task(json_object *object, const struct task_row *row, const struct run *run)
{
    const bool is_async = row->task.status == TASK_ASYNC_WAIT;
    put_task_id(object, row->task.id);
    json_put_text(object, "state", task_status_key(is_async ? TASK_WAITING : row->task.status));
    json_put_flag(object, "async_wait", is_async);
    put_kernel(object, row->kernel);
    json_put_figure(object, "core", row->task.status == TASK_RUNNING ? row->core : UNKNOWN);
    put_duration(object, "running_s", row->running_for);
    json_put_figure(object, "producers_left", row->task.missing);
    put_producers(object, &row->task);
    json_put_text(object, "site",
                  figure_known(row->holder.record) ? run_site(run, row->holder.site) : NULL);
}

static void put_counts(json_object *object, const struct unfinished *unfinished)
{
    json_put_figure(object, "total", unfinished->total);
    json_put_figure(object, "completed", unfinished->completed);
    json_put_figure(object, "running", unfinished->counts[TASK_RUNNING]);
    json_put_figure(object, "ready", unfinished->counts[TASK_READY]);
    json_put_figure(object, "waiting", unfinished->counts[TASK_WAITING]);
    json_put_figure(object, "async_wait", unfinished->counts[TASK_ASYNC_WAIT]);
}

static void put_core(json_object *object, const struct core_row *row)
{
    json_put_figure(object, "core", row->core.id);
    json_put_text(object, "unit", core_unit_key(row->core.unit));
    json_put_text(object, "state", core_status_key(row->core.status));
    put_task_id(object, row->core.task);
    put_kernel(object, row->kernel);
}

void tasks_put_unfinished(json_object *run, const struct run_report *report)
{
    const struct unfinished *const unfinished = &report->unfinished;
    if (unfinished->origin == TASKS_UNKNOWN) {
        json_put_text(run, "unfinished", NULL);
        json_put_text(run, "tasks", NULL);
        json_put_text(run, "cores", NULL);
        return;
    }
    json_object *const tasks = json_put_array(run, "unfinished");
    for (enum task_status status = 0; status < TASK_STATUS_COUNT; status++)
        ARRAY_EACH (row, &unfinished->tasks)
            if (row->task.status == status)
                put_task(json_push_object(tasks), row, report->run);
    put_counts(json_put_object(run, "tasks"), unfinished);
    json_object *const cores = json_put_array(run, "cores");
    ARRAY_EACH (row, &unfinished->cores)
        put_core(json_push_object(cores), row);
}
