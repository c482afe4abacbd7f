#include "feed/names/name_json.h"

#include <json.h>
#include <string.h>

#include "base/format.h"

enum {
    KERNEL_LEVEL = 2 /* a name map of a higher level names whole programs */
};

/* deps.json can list millions of edges, so its lists are parsed one element at a time. */
struct json_cursor {
    const char *at;
    const char *end;
    json_tokener *tokener;
};

static bool skip_sign(struct json_cursor *cursor, char sign)
{
    cursor->at += strspn(cursor->at, " \t\r\n");
    const bool found = *cursor->at == sign;
    cursor->at += found;
    return found;
}

/* The caller releases `*value`, which is NULL for JSON's null. */
static bool next_value(struct json_cursor *cursor, json_object **value)
{
    json_tokener_reset(cursor->tokener);
    *value = json_tokener_parse_ex(cursor->tokener, cursor->at, (int)(cursor->end - cursor->at));
    cursor->at += json_tokener_get_parse_end(cursor->tokener);
    return json_tokener_get_error(cursor->tokener) == json_tokener_success;
}

/* A number, or a string of one: deps.json quotes what may not fit in a double. */
static int64_t as_figure(json_object *value)
{
    const char *const text = json_object_get_string(value);
    char *end = NULL;
    const int64_t figure = text ? strtoll(text, &end, 0) : UNKNOWN;
    return text && end > text && *end == '\0' && figure >= 0 ? figure : UNKNOWN;
}

static size_t length_of(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static void read_task(json_object *entry, struct program_file *file)
{
    json_object *const kernels = json_object_object_get(entry, "kernel_ids");
    struct planned_task task = {as_figure(json_object_object_get(entry, "task_id")), {0}};
    for (size_t unit = 0; unit < UNIT_COUNT; unit++)
        task.kernels[unit] = unit < length_of(kernels)
                                 ? as_figure(json_object_array_get_idx(kernels, unit))
                                 : UNKNOWN;
    if (figure_known(task.id))
        ARRAY_PUSH(&file->tasks, task);
}

/* An edge that only keeps a producer's memory alive makes no task wait. Old ones have no flags. */
static void read_edge(json_object *entry, struct program_file *file)
{
    json_object *const flags = json_object_object_get(entry, "flags");
    bool waits = !flags;
    for (size_t i = 0; i < length_of(flags); i++) {
        const char *const flag = json_object_get_string(json_object_array_get_idx(flags, i));
        waits |= flag && strcmp(flag, "wait") == 0;
    }
    if (waits)
        ARRAY_PUSH(&file->edges,
                   (struct planned_edge){as_figure(json_object_object_get(entry, "pred")),
                                         as_figure(json_object_object_get(entry, "succ"))});
}

static bool read_list(struct json_cursor *cursor, const char *key, struct program_file *file)
{
    if (skip_sign(cursor, ']'))
        return true;
    do {
        json_object *entry = NULL;
        if (!next_value(cursor, &entry))
            return false;
        if (strcmp(key, "tasks") == 0)
            read_task(entry, file);
        else if (strcmp(key, "edges") == 0)
            read_edge(entry, file);
        json_object_put(entry);
    } while (skip_sign(cursor, ','));
    return skip_sign(cursor, ']');
}

/* Lists are read as they pass. Every other member goes into `rest`. */
static bool read_member(struct json_cursor *cursor, struct program_file *file, json_object *rest)
{
    json_object *key = NULL;
    json_object *value = NULL;
    bool read = next_value(cursor, &key) && json_object_is_type(key, json_type_string) &&
                skip_sign(cursor, ':');
    if (read && skip_sign(cursor, '['))
        read = read_list(cursor, json_object_get_string(key), file);
    else if (read && (read = next_value(cursor, &value)))
        json_object_object_add(rest, json_object_get_string(key), value);
    json_object_put(key);
    return read;
}

static bool read_name_map(json_object *root, struct name_file *names, struct error *error)
{
    json_object *const map = json_object_object_get(root, "callable_id_to_name");
    const int64_t level = as_figure(json_object_object_get(root, "level"));
    if (!json_object_is_type(map, json_type_object))
        return error_set(error, "it has neither callable_id_to_name nor tasks");
    if (figure_known(level) && level != KERNEL_LEVEL)
        return error_set(error, "it is of level %lld, and only level 2 names kernels",
                         (long long)level);
    json_object_iter member;
    json_object_object_foreachC (map, member) {
        struct kernel_name kernel = {.name = json_object_get_string(member.val),
                                     .unit = UNIT_UNKNOWN};
        if (json_object_get_string_len(member.val) > 0 && parse_count(member.key, &kernel.id))
            name_file_add_kernel(names, kernel);
    }
    return names->kernels.count > 0 || error_set(error, "it names no kernel");
}

bool name_json_read(const char *text, size_t length, struct program_file *file, struct error *error)
{
    struct json_cursor cursor = {text, text + length, memory_check(json_tokener_new_ex(64))};
    json_object *const rest = memory_check(json_object_new_object());
    bool read = skip_sign(&cursor, '{');
    if (read && !skip_sign(&cursor, '}')) {
        do
            read = read_member(&cursor, file, rest);
        while (read && skip_sign(&cursor, ','));
        read = read && skip_sign(&cursor, '}');
    }
    if (!read)
        error_format(error, "its JSON is %s at byte %td",
                     cursor.at >= cursor.end ? "cut short" : "broken", cursor.at - text);
    read = read && (file->tasks.count > 0 || read_name_map(rest, &file->names, error));
    json_object_put(rest);
    json_tokener_free(cursor.tokener);
    return read;
}
