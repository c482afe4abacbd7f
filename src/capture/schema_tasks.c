#include "capture/schema_tasks.h"

#include <string.h>

/* Sets `into` to the value below `count` whose name, by the function `key_of`, is `value`. */
#define READ_CHOICE(into, value, key_of, count)                                                    \
    for (__typeof__(into) choice = 0; choice < (count); choice++)                                  \
        if (value_is(value, key_of(choice)))                                                       \
    (into) = choice

static void *zone_new(msgpack_zone *zone, size_t count, size_t size)
{
    return memset(memory_check(msgpack_zone_malloc(zone, (count + 1) * size)), 0, count * size);
}

static msgpack_object list_new(msgpack_zone *zone, size_t count)
{
    return value_of_list(zone_new(zone, count, sizeof(msgpack_object)), count);
}

/* A copy of the map that outlives the caller's. */
static msgpack_object map_in_zone(struct map *map, msgpack_zone *zone)
{
    msgpack_object value = value_of_map(map);
    value.via.map.ptr = memcpy(zone_new(zone, map->count, sizeof *map->entries), map->entries,
                               map->count * sizeof *map->entries);
    return value;
}

static msgpack_object figures_value(const int64_t *figures, size_t count, msgpack_zone *zone)
{
    const msgpack_object list = list_new(zone, count);
    for (size_t i = 0; i < count; i++)
        list.via.array.ptr[i] = value_of_figure(figures[i]);
    return list;
}

static int64_t figure_member(const msgpack_object *map, const char *key)
{
    return value_figure(value_member(map, key));
}

static size_t count_within(const msgpack_object *list, size_t limit)
{
    return value_count(list) < limit ? value_count(list) : limit;
}

static msgpack_object tasks_value(const struct task *tasks, size_t count, msgpack_zone *zone)
{
    const msgpack_object list = list_new(zone, count);
    for (size_t i = 0; i < count; i++) {
        const struct task *const task = &tasks[i];
        struct map map = {.count = 0};
        map_put(&map, "id", value_of_figure(task->id));
        map_put(&map, "state", value_of_text(task_status_key(task->status)));
        map_put(&map, "kernels", figures_value(task->kernels, UNIT_COUNT, zone));
        map_put(&map, "missing", value_of_figure(task->missing));
        map_put(&map, "waiters", value_of_figure(task->waiters));
        map_put(&map, "expected", value_of_figure(task->expected));
        map_put(&map, "observed", value_of_figure(task->observed));
        map_put(&map, "producers",
                figures_value(task->producers, (size_t)task->producer_count, zone));
        list.via.array.ptr[i] = map_in_zone(&map, zone);
    }
    return list;
}

static struct task *read_tasks(const msgpack_object *list, msgpack_zone *zone, size_t *count)
{
    struct task *const tasks = zone_new(zone, count_within(list, TASK_LIMIT), sizeof *tasks);
    for (size_t i = 0; i < count_within(list, TASK_LIMIT); i++) {
        const msgpack_object *const map = value_item(list, i);
        struct task task = task_new(figure_member(map, "id"), TASK_WAITING);
        READ_CHOICE(task.status, value_member(map, "state"), task_status_key, TASK_STATUS_COUNT);
        for (size_t unit = 0; unit < UNIT_COUNT; unit++)
            task.kernels[unit] = value_figure(value_item(value_member(map, "kernels"), unit));
        task.missing = figure_member(map, "missing");
        task.waiters = figure_member(map, "waiters");
        task.expected = figure_member(map, "expected");
        task.observed = figure_member(map, "observed");
        const msgpack_object *const producers = value_member(map, "producers");
        for (size_t at = 0; at < count_within(producers, PRODUCER_LIMIT); at++)
            task_add_producer(&task, value_figure(value_item(producers, at)));
        if (task_id_ring(task.id) != NO_RING)
            tasks[(*count)++] = task;
    }
    return tasks;
}

static msgpack_object core_value(const struct core *core, msgpack_zone *zone)
{
    struct map map = {.count = 0};
    map_put(&map, "id", value_of_figure(core->id));
    map_put(&map, "unit", value_of_text(core_unit_key(core->unit)));
    map_put(&map, "state", value_of_text(core_status_key(core->status)));
    map_put(&map, "cluster", value_of_figure(core->cluster));
    map_put(&map, "task", value_of_figure(core->task));
    map_put(&map, "kernel", value_of_figure(core->kernel));
    map_put(&map, "queued", value_of_figure(core->queued));
    map_put(&map, "since", value_of_figure(core->since));
    return map_in_zone(&map, zone);
}

static struct core read_core(const msgpack_object *map)
{
    struct core core = core_new(figure_member(map, "id"));
    READ_CHOICE(core.unit, value_member(map, "unit"), core_unit_key, UNIT_COUNT);
    READ_CHOICE(core.status, value_member(map, "state"), core_status_key, CORE_STATUS_COUNT);
    core.cluster = figure_member(map, "cluster");
    core.task = figure_member(map, "task");
    core.kernel = figure_member(map, "kernel");
    core.queued = figure_member(map, "queued");
    core.since = figure_member(map, "since");
    return core;
}

msgpack_object schema_tasks_value(const struct task_state *state, msgpack_zone *zone)
{
    const msgpack_object cores = list_new(zone, state->cores.count);
    for (size_t i = 0; i < state->cores.count; i++)
        cores.via.array.ptr[i] = core_value(&state->cores.items[i], zone);
    const msgpack_object ring_waits = list_new(zone, RUNTIME_RINGS);
    for (size_t ring = 0; ring < RUNTIME_RINGS; ring++)
        ring_waits.via.array.ptr[ring] = figures_value(
            (const int64_t[]){state->ring_waits[ring].oldest, state->ring_waits[ring].root}, 2,
            zone);

    struct map map = {.count = 0};
    map_put(&map, "tasks", tasks_value(state->tasks.items, state->tasks.count, zone));
    map_put(&map, "cores", cores);
    map_put(&map, "ring_waits", ring_waits);
    map_put(&map, "completed", value_of_figure(state->completed));
    map_put(&map, "total", value_of_figure(state->total));
    for (enum task_status status = 0; status < TASK_STATUS_COUNT; status++)
        map_put(&map, task_status_key(status), value_of_figure(state->counts[status]));
    return map_in_zone(&map, zone);
}

const struct task_state *schema_tasks_read(const msgpack_object *map, msgpack_zone *zone)
{
    struct task_state *const state = zone_new(zone, 1, sizeof *state);
    state->tasks.items = read_tasks(value_member(map, "tasks"), zone, &state->tasks.count);

    const msgpack_object *const cores = value_member(map, "cores");
    state->cores.count = count_within(cores, CORE_LIMIT);
    state->cores.items = zone_new(zone, state->cores.count, sizeof(struct core));
    for (size_t i = 0; i < state->cores.count; i++)
        state->cores.items[i] = read_core(value_item(cores, i));

    for (size_t ring = 0; ring < RUNTIME_RINGS; ring++) {
        const msgpack_object *const pair = value_item(value_member(map, "ring_waits"), ring);
        state->ring_waits[ring] = (struct ring_wait){value_figure(value_item(pair, 0)),
                                                     value_figure(value_item(pair, 1))};
    }
    state->completed = figure_member(map, "completed");
    state->total = figure_member(map, "total");
    for (enum task_status status = 0; status < TASK_STATUS_COUNT; status++)
        state->counts[status] = figure_member(map, task_status_key(status));
    return state;
}

static msgpack_object file_value(const struct name_file *file, msgpack_zone *zone)
{
    const msgpack_object kernels = list_new(zone, file->kernels.count);
    for (size_t i = 0; i < file->kernels.count; i++) {
        const struct kernel_name *const kernel = &file->kernels.items[i];
        struct map map = {.count = 0};
        map_put(&map, "id", value_of_figure(kernel->id));
        map_put(&map, "name", value_of_text(kernel->name));
        map_put(&map, "source", value_of_text(kernel->source));
        map_put(&map, "unit", value_of_text(core_unit_key(kernel->unit)));
        kernels.via.array.ptr[i] = map_in_zone(&map, zone);
    }
    struct map map = {.count = 0};
    map_put(&map, "origin", value_of_text(name_origin_key(file->origin)));
    map_put(&map, "path", value_of_text(file->path));
    map_put(&map, "problem", value_of_text(file->problem));
    map_put(&map, "programs", value_of_figure(file->programs));
    map_put(&map, "kernels", kernels);
    map_put(&map, "tasks", tasks_value(file->tasks.items, file->tasks.count, zone));
    return map_in_zone(&map, zone);
}

static struct name_file read_file(const msgpack_object *map, msgpack_zone *zone)
{
    const char *const path = value_text(value_member(map, "path"), zone);
    struct name_file file = {.origin = NAMES_FOUND,
                             .path = path ? path : "",
                             .programs = figure_or(figure_member(map, "programs"), 0),
                             .problem = value_text(value_member(map, "problem"), zone)};
    READ_CHOICE(file.origin, value_member(map, "origin"), name_origin_key, NAME_ORIGIN_COUNT);
    file.tasks.items = read_tasks(value_member(map, "tasks"), zone, &file.tasks.count);

    const msgpack_object *const kernels = value_member(map, "kernels");
    const size_t count = count_within(kernels, KERNEL_LIMIT);
    file.kernels.items = zone_new(zone, count, sizeof(struct kernel_name));
    for (size_t i = 0; i < count; i++) {
        const msgpack_object *const item = value_item(kernels, i);
        struct kernel_name kernel = {figure_member(item, "id"),
                                     value_text(value_member(item, "name"), zone),
                                     value_text(value_member(item, "source"), zone), UNIT_UNKNOWN};
        READ_CHOICE(kernel.unit, value_member(item, "unit"), core_unit_key, UNIT_COUNT);
        if (figure_known(kernel.id) && kernel.name)
            file.kernels.items[file.kernels.count++] = kernel;
    }
    return file;
}

msgpack_object schema_names_value(const struct kernel_names *names, msgpack_zone *zone)
{
    const msgpack_object list = list_new(zone, names->files.count);
    for (size_t i = 0; i < names->files.count; i++)
        list.via.array.ptr[i] = file_value(&names->files.items[i], zone);
    return list;
}

const struct kernel_names *schema_names_read(const msgpack_object *list, msgpack_zone *zone)
{
    struct kernel_names *const names = zone_new(zone, 1, sizeof *names);
    names->files.count = count_within(list, NAME_FILE_LIMIT);
    names->files.items = zone_new(zone, names->files.count, sizeof(struct name_file));
    for (size_t i = 0; i < names->files.count; i++)
        names->files.items[i] = read_file(value_item(list, i), zone);
    return names;
}
