#include "capture/schema.h"

#include <stddef.h>

#include "capture/members.h"
#include "capture/schema_tasks.h"
#include "capture/schema_timing.h"
#include "capture/stamp.h"

static const char *const EVENT_NAMES[] = {
    [EVENT_SOURCE_SEEN] = "source",
    [EVENT_SOURCE_GONE] = "gone",
    [EVENT_TICK] = "tick",
    [EVENT_RUNS_MISSED] = "missed",
    [EVENT_RUN_BEGAN] = "run",
    [EVENT_CAPACITIES] = "capacities",
    [EVENT_RECORDS] = "records",
    [EVENT_COUNTERS] = "counters",
    [EVENT_READING] = "reading",
    [EVENT_RUN_ENDED] = "end",
    [EVENT_LOG_ENTRY] = "fact",
    [EVENT_WARNING] = "warning",
    [EVENT_TASKS] = "tasks",
    [EVENT_RUN_NAMES] = "run_names",
    [EVENT_SOURCE_NAMES] = "names",
    [EVENT_UNWATCHED] = "unwatched",
    [EVENT_RUN_TIMED] = "timed",
    [EVENT_RUN_STATUS] = "status",
    [EVENT_LOGGED_RUN] = "logged_run",
    [EVENT_LOGGED_PROCESS] = "logged_process",
    [EVENT_DISPATCH] = "dispatch",
    [EVENT_COMMAND_ENDED] = "command",
};

static const char *const SOURCE_KINDS[] = {
    [SOURCE_PROCESS] = "process",
    [SOURCE_FILE] = "file",
    [SOURCE_LOG] = "log",
    [SOURCE_HOST] = "host",
};

static const char *const VISIBILITIES[] = {
    [VISIBILITY_FULL] = "full", [VISIBILITY_STORE_ONLY] = "store", [VISIBILITY_STATS_OFF] = "off",
    [VISIBILITY_NONE] = "none", [VISIBILITY_FILES_ONLY] = "files",
};

static const char *const COLLECTORS[COLLECTOR_COUNT] = {
    [COLLECTOR_SCOPE_STATS] = "scope_stats",
    [COLLECTOR_DEP_GEN] = "dep_gen",
    [COLLECTOR_PMU] = "pmu",
    [COLLECTOR_SWIMLANE] = "swimlane",
    [COLLECTOR_DUMP] = "dump",
};

static const char *const ENDINGS[] = {
    [ENDING_SEEN] = "seen",
    [ENDING_DIED] = "died",
    [ENDING_NOT_SEEN] = "not_seen",
};

static const char *const RESOURCES[RESOURCE_COUNT] = {"task_window", "heap", "dep_pool",
                                                      "tensormap"};

#define CHOICE(value, names, otherwise) choice(value, names, (int)COUNT_OF(names), otherwise)

static int choice(const msgpack_object *value, const char *const *names, int count, int otherwise)
{
    for (int i = 0; i < count; i++)
        if (value_is(value, names[i]))
            return i;
    return otherwise;
}

static const struct member SOURCE_MEMBERS[] = {
    {"name", TEXT, offsetof(struct source_info, name)},
    {"host", TEXT, offsetof(struct source_info, host)},
    {"platform", TEXT, offsetof(struct source_info, platform)},
    {"problem", TEXT, offsetof(struct source_info, problem)},
    {"build", TEXT, offsetof(struct source_info, build)},
    {"settings", TEXT, offsetof(struct source_info, settings)},
    {"pid", FIGURE, offsetof(struct source_info, pid)},
    {"device", FIGURE, offsetof(struct source_info, device)},
    {"rank", FIGURE, offsetof(struct source_info, rank)},
    {"job_id", TEXT, offsetof(struct source_info, job_id)},
    {"job_folder", TEXT, offsetof(struct source_info, job_folder)},
    {"world_size", FIGURE, offsetof(struct source_info, world_size)},
    {"launcher", FIGURE, offsetof(struct source_info, launcher)},
    {"inner_pid", FIGURE, offsetof(struct source_info, inner_pid)},
    {"first_run", FIGURE, offsetof(struct source_info, first_run)},
    {"stopped", FLAG, offsetof(struct source_info, stopped)},
    {0},
};

static const struct member RUN_MEMBERS[] = {
    {"path", TEXT, offsetof(struct run_info, path)},
    {"epoch", FIGURE, offsetof(struct run_info, epoch)},
    {"started", FIGURE, offsetof(struct run_info, started)},
    {"spans_gap", FLAG, offsetof(struct run_info, spans_gap)},
    {0},
};

static const struct member COUNTERS_MEMBERS[] = {
    {"total", FIGURE, offsetof(struct counters, total)},
    {"collected", FIGURE, offsetof(struct counters, collected)},
    {"dropped", FIGURE, offsetof(struct counters, dropped)},
    {"buffered", FIGURE, offsetof(struct counters, buffered)},
    {"queued", FIGURE, offsetof(struct counters, queued)},
    {"damaged", FIGURE, offsetof(struct counters, damaged)},
    {"partial", FLAG, offsetof(struct counters, partial)},
    {"fatal", FLAG, offsetof(struct counters, fatal)},
    {"blocking", FLAG, offsetof(struct counters, blocking)},
    {0},
};

static const struct member READING_MEMBERS[] = {
    {"tensormap", FIGURE, offsetof(struct reading, tensormap)},
    {"completed", FIGURE, offsetof(struct reading, completed)},
    {"code", FIGURE, offsetof(struct reading, code)},
    {"scheduler_code", FIGURE, offsetof(struct reading, scheduler_code)},
    {"stall_class", FIGURE, offsetof(struct reading, stall_class)},
    {"stuck_task", FIGURE, offsetof(struct reading, stuck_task)},
    {"orchestrated", FLAG, offsetof(struct reading, orchestrated)},
    {0},
};

/* An event's map, and room for the lists and the map within it. */
struct draft {
    struct map map;
    struct map inner;
    msgpack_object lists[RESOURCE_COUNT][RING_LIMIT];
    msgpack_object rings[RUNTIME_RINGS];
    msgpack_zone *zone; /* for values of no fixed size; NULL until one needs it */
};

static msgpack_zone *zone_of(struct draft *draft)
{
    if (!draft->zone)
        draft->zone = memory_check(msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE));
    return draft->zone;
}

static void put_capacities(struct draft *draft, const struct capacities *capacities)
{
    for (enum resource resource = 0; resource < RESOURCE_TENSORMAP; resource++) {
        size_t count = 0;
        for (int ring = 0; ring < RING_LIMIT; ring++) {
            const int64_t capacity = capacity_of(capacities, (struct pool){resource, ring});
            draft->lists[resource][ring] = value_of_figure(capacity);
            if (figure_known(capacity))
                count = (size_t)ring + 1;
        }
        map_put(&draft->map, RESOURCES[resource], value_of_list(draft->lists[resource], count));
    }
    map_put(&draft->map, RESOURCES[RESOURCE_TENSORMAP],
            value_of_figure(capacity_of(capacities, TENSORMAP_POOL)));
    map_put(&draft->map, "heap_wraps", value_of_flag(capacities->heap_wraps));
}

static void get_capacities(const msgpack_object *map, struct capacities *capacities)
{
    for (int index = 0; index < POOL_LIMIT; index++) {
        const struct pool pool = pool_at(index);
        const msgpack_object *value = value_member(map, RESOURCES[pool.resource]);
        if (pool.ring != NO_RING)
            value = value_item(value, (size_t)pool.ring);
        capacities->of[index] = figure_or(value_figure(value), 0);
    }
    capacities->heap_wraps = value_flag(value_member(map, "heap_wraps"));
}

static void put_reading(struct draft *draft, const struct reading *reading)
{
    for (size_t ring = 0; ring < RUNTIME_RINGS; ring++) {
        msgpack_object *const row = draft->lists[ring];
        row[0] = value_of_number(reading->rings[ring].tasks.tail);
        row[1] = value_of_number(reading->rings[ring].tasks.head);
        row[2] = value_of_figure(reading->rings[ring].heap);
        row[3] = value_of_figure(reading->rings[ring].deps);
        draft->rings[ring] = value_of_list(row, 4);
    }
    map_put(&draft->map, "rings", value_of_list(draft->rings, RUNTIME_RINGS));
    members_put(&draft->map, READING_MEMBERS, reading);
}

static void get_reading(const msgpack_object *map, struct reading *reading)
{
    *reading = reading_new();
    const msgpack_object *const rings = value_member(map, "rings");
    for (size_t ring = 0; ring < RUNTIME_RINGS && ring < value_count(rings); ring++) {
        const msgpack_object *const row = value_item(rings, ring);
        reading->rings[ring].tasks.tail = value_number(value_item(row, 0));
        reading->rings[ring].tasks.head = value_number(value_item(row, 1));
        reading->rings[ring].heap = value_figure(value_item(row, 2));
        reading->rings[ring].deps = value_figure(value_item(row, 3));
    }
    members_get(map, READING_MEMBERS, reading, NULL);
}

static msgpack_object value_of_field(enum log_field field, int64_t figure)
{
    if (field == FIELD_RESOURCE && figure_known(figure) && figure < RESOURCE_COUNT)
        return value_of_text(RESOURCES[figure]);
    if (field == FIELD_COLLECTOR && figure_known(figure) && figure < COLLECTOR_COUNT)
        return value_of_text(COLLECTORS[figure]);
    return value_of_figure(figure);
}

static int64_t value_field(enum log_field field, const msgpack_object *value)
{
    if (field == FIELD_RESOURCE && value->type == MSGPACK_OBJECT_STR)
        return CHOICE(value, RESOURCES, UNKNOWN);
    if (field == FIELD_COLLECTOR)
        return CHOICE(value, COLLECTORS, UNKNOWN);
    return value_figure(value);
}

static void put_entry(struct draft *draft, const struct log_entry *entry)
{
    _Static_assert((int)FIELD_COUNT <= (int)MAP_ROOM, "an entry's fields fit in one map");
    for (enum log_field field = 0; field < FIELD_COUNT; field++)
        map_put(&draft->inner, log_field_name(field), value_of_field(field, entry->fields[field]));
    map_put(&draft->map, "kind", value_of_text(log_kind_name(entry->kind)));
    map_put(&draft->map, "fields", value_of_map(&draft->inner));
    map_put(&draft->map, "text", value_of_text(entry->text));
    if (entry->tasks)
        map_put(&draft->map, "state", schema_tasks_value(entry->tasks, zone_of(draft)));
}

static const char *text_or_empty(const char *text)
{
    return text ? text : "";
}

static bool get_entry(const msgpack_object *map, msgpack_zone *zone, struct log_entry *entry)
{
    enum log_kind kind = 0;
    while (kind < LOG_KIND_COUNT && !value_is(value_member(map, "kind"), log_kind_name(kind)))
        kind++;
    if (kind == LOG_KIND_COUNT)
        return false;
    *entry = log_entry_new(kind);
    const msgpack_object *const fields = value_member(map, "fields");
    for (enum log_field field = 0; field < FIELD_COUNT; field++)
        entry->fields[field] = value_field(field, value_member(fields, log_field_name(field)));
    entry->text = text_or_empty(value_text(value_member(map, "text"), zone));
    if (kind == LOG_STALL_DUMP)
        entry->tasks = schema_tasks_read(value_member(map, "state"), zone);
    return true;
}

bool schema_is_about_run(enum feed_event_kind kind)
{
    return kind >= EVENT_RUN_BEGAN && kind <= EVENT_RUN_ENDED;
}

void schema_begin(struct map *map, const struct feed_event *event)
{
    map->count = 0;
    map_put(map, "event", value_of_text(EVENT_NAMES[event->kind]));
    if (event->kind != EVENT_WARNING && event->kind != EVENT_COMMAND_ENDED)
        map_put(map, "source", value_of_number(event->source));
    if (schema_is_about_run(event->kind))
        map_put(map, "run", value_of_number(event->run));
    map_put(map, "time", value_of_figure(event->time));
}

void schema_pack(struct buffer *out, const struct feed_event *event)
{
    struct draft draft;
    struct map *const map = &draft.map;
    draft.inner.count = 0;
    draft.zone = NULL;
    schema_begin(map, event);
    switch (event->kind) {
    case EVENT_SOURCE_SEEN:
        map_put(map, "kind", value_of_text(SOURCE_KINDS[event->source_info->kind]));
        map_put(map, "sight", value_of_text(VISIBILITIES[event->source_info->visibility]));
        members_put(map, SOURCE_MEMBERS, event->source_info);
        break;
    case EVENT_RUNS_MISSED:
        map_put(map, "count", value_of_figure(event->runs_missed));
        break;
    case EVENT_RUN_BEGAN:
        members_put(map, RUN_MEMBERS, event->run_info);
        if (event->starts_over)
            map_put(map, "starts_over", value_of_flag(true));
        if (event->run_info->number > 0)
            map_put(map, "number", value_of_figure(event->run_info->number));
        break;
    case EVENT_CAPACITIES:
        put_capacities(&draft, event->capacities);
        break;
    case EVENT_COUNTERS:
        map_put(map, "collector", value_of_text(COLLECTORS[event->counters->collector]));
        members_put(map, COUNTERS_MEMBERS, event->counters);
        break;
    case EVENT_READING:
        put_reading(&draft, event->reading);
        break;
    case EVENT_TASKS:
        map_put(map, "state", schema_tasks_value(event->tasks, zone_of(&draft)));
        break;
    case EVENT_SOURCE_NAMES:
    case EVENT_RUN_NAMES:
        map_put(map, "files", schema_names_value(event->names, zone_of(&draft)));
        break;
    case EVENT_RUN_ENDED:
        map_put(map, "ending", value_of_text(ENDINGS[event->run_end->ending]));
        map_put(map, "code", value_of_figure(event->run_end->code));
        break;
    case EVENT_LOG_ENTRY:
        put_entry(&draft, event->entry);
        break;
    case EVENT_UNWATCHED:
    case EVENT_RUN_TIMED:
    case EVENT_RUN_STATUS:
    case EVENT_LOGGED_RUN:
    case EVENT_LOGGED_PROCESS:
    case EVENT_DISPATCH:
    case EVENT_COMMAND_ENDED:
        schema_timing_put(map, event);
        break;
    case EVENT_WARNING:
        map_put(map, "text", value_of_text(event->warning));
        map_put(map, "loss", value_of_flag(event->is_loss));
        stamp_put_gap(map, event->gap);
        break;
    case EVENT_SOURCE_GONE:
    case EVENT_TICK:
    case EVENT_RECORDS:
        break;
    }
    value_pack(out, value_of_map(map));
    msgpack_zone_free(draft.zone);
}

static void get_source(const msgpack_object *map, msgpack_zone *zone, struct source_info *info)
{
    *info = source_info_new(
        (enum source_kind)CHOICE(value_member(map, "kind"), SOURCE_KINDS, SOURCE_PROCESS), "");
    info->visibility =
        (enum visibility)CHOICE(value_member(map, "sight"), VISIBILITIES, VISIBILITY_FULL);
    members_get(map, SOURCE_MEMBERS, info, zone);
    info->name = text_or_empty(info->name);
}

static bool get_counters(const msgpack_object *map, struct counters *counters)
{
    *counters = counters_new(
        (enum collector)CHOICE(value_member(map, "collector"), COLLECTORS, COLLECTOR_COUNT));
    members_get(map, COUNTERS_MEMBERS, counters, NULL);
    return counters->collector != COLLECTOR_COUNT;
}

bool schema_unpack(const msgpack_object *map, msgpack_zone *zone, struct unpacked_event *out)
{
    const int kind = CHOICE(value_member(map, "event"), EVENT_NAMES, -1);
    if (kind < 0)
        return false;
    struct feed_event *const event = &out->event;
    *event = (struct feed_event){.kind = (enum feed_event_kind)kind,
                                 .source = value_number(value_member(map, "source")),
                                 .run = value_number(value_member(map, "run")),
                                 .time = value_figure(value_member(map, "time"))};
    switch (event->kind) {
    case EVENT_SOURCE_SEEN:
        event->source_info = &out->source_info;
        get_source(map, zone, &out->source_info);
        break;
    case EVENT_RUNS_MISSED:
        event->runs_missed = figure_or(value_figure(value_member(map, "count")), 0);
        break;
    case EVENT_RUN_BEGAN:
        event->run_info = &out->run_info;
        event->starts_over = value_flag(value_member(map, "starts_over"));
        out->run_info = (struct run_info){0};
        members_get(map, RUN_MEMBERS, &out->run_info, zone);
        out->run_info.number = figure_or(value_figure(value_member(map, "number")), 0);
        break;
    case EVENT_CAPACITIES:
        event->capacities = &out->capacities;
        get_capacities(map, &out->capacities);
        break;
    case EVENT_COUNTERS:
        event->counters = &out->counters;
        return get_counters(map, &out->counters);
    case EVENT_READING:
        event->reading = &out->reading;
        get_reading(map, &out->reading);
        break;
    case EVENT_TASKS:
        event->tasks = schema_tasks_read(value_member(map, "state"), zone);
        break;
    case EVENT_SOURCE_NAMES:
    case EVENT_RUN_NAMES:
        event->names = schema_names_read(value_member(map, "files"), zone);
        break;
    case EVENT_RUN_ENDED:
        event->run_end = &out->run_end;
        out->run_end.ending =
            (enum ending)CHOICE(value_member(map, "ending"), ENDINGS, ENDING_NOT_SEEN);
        out->run_end.code = value_figure(value_member(map, "code"));
        break;
    case EVENT_LOG_ENTRY:
        event->entry = &out->entry;
        return get_entry(map, zone, &out->entry);
    case EVENT_UNWATCHED:
    case EVENT_RUN_TIMED:
    case EVENT_RUN_STATUS:
    case EVENT_LOGGED_RUN:
    case EVENT_LOGGED_PROCESS:
    case EVENT_DISPATCH:
    case EVENT_COMMAND_ENDED:
        schema_timing_get(map, out);
        break;
    case EVENT_WARNING:
        out->gap = stamp_get_gap(map);
        event->gap = out->gap.cause == GAP_NONE ? NULL : &out->gap;
        event->is_loss = value_flag(value_member(map, "loss"));
        event->warning = text_or_empty(value_text(value_member(map, "text"), zone));
        break;
    case EVENT_SOURCE_GONE:
    case EVENT_TICK:
    case EVENT_RECORDS:
        break;
    }
    return true;
}
