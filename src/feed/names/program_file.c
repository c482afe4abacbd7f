#include "feed/names/program_file.h"

#include <poll.h>
#include <string.h>

#include "base/input.h"
#include "base/text.h"
#include "feed/names/kernel_config.h"
#include "feed/names/name_json.h"

enum {
    SIZE_LIMIT = 256 << 20
};

static bool read_whole(const char *path, struct buffer *text, struct error *error)
{
    struct input *const input = input_open(path, error);
    enum input_state state = input ? INPUT_DATA : INPUT_FAILED;
    while (state != INPUT_END && state != INPUT_FAILED && text->length <= SIZE_LIMIT) {
        struct chunk chunk = {0};
        state = input_read(input, &chunk, error);
        if (state == INPUT_DATA)
            buffer_add(text, chunk.bytes, chunk.length);
        else if (state == INPUT_WAIT) /* a pipe, as in --names <(ssh host cat FILE) */
            poll(&(struct pollfd){input_fd(input), POLLIN, 0}, 1, -1);
    }
    input_close(input);
    return text->length > SIZE_LIMIT ? error_set(error, "it is larger than the limit of 256 MiB")
                                     : state == INPUT_END;
}

bool program_file_parse(struct program_file *file, const char *text, size_t length,
                        struct error *error)
{
    if (text_is_utf16(text, length))
        return error_set(error, "it is " TEXT_UTF16_ADVICE);
    const char *const start = text_skip_bom(text, length);
    return start[strspn(start, " \t\r\n")] == '{'
               ? name_json_read(start, length - (size_t)(start - text), file, error)
               : kernel_config_read(start, &file->names, error);
}

struct program_file program_file_load(const char *path, enum name_origin origin)
{
    struct program_file file = {0};
    struct buffer text = {0};
    struct error error = {""};
    if (!read_whole(path, &text, &error) ||
        !program_file_parse(&file, buffer_text(&text), text.length, &error)) {
        program_file_free(&file);
        file = (struct program_file){.names.problem = memory_copy_text(error.text)};
    }
    buffer_free(&text);
    file.names.origin = origin;
    file.names.path = memory_copy_text(path);
    return file;
}

void program_file_free(struct program_file *file)
{
    name_file_free(&file->names);
    ARRAY_FREE(&file->tasks);
    ARRAY_FREE(&file->edges);
}

static bool is_wanted(const task_ids *wanted, int64_t id)
{
    ARRAY_EACH (other, wanted)
        if (*other == id)
            return true;
    return false;
}

void program_file_add_to(const struct program_file *file, const task_ids *wanted,
                         struct kernel_names *names)
{
    struct name_file excerpt = file->names;
    ARRAY_EACH (planned, &file->tasks) {
        if (excerpt.tasks.count == TASK_LIMIT || !is_wanted(wanted, planned->id))
            continue;
        ARRAY_PUSH(&excerpt.tasks, task_new(planned->id, TASK_WAITING));
        memcpy(ARRAY_LAST(&excerpt.tasks).kernels, planned->kernels, sizeof planned->kernels);
    }
    ARRAY_EACH (edge, &file->edges)
        ARRAY_EACH (task, &excerpt.tasks)
            if (task->id == edge->consumer && is_wanted(wanted, edge->producer))
                task_add_producer(task, edge->producer);
    kernel_names_add(names, &excerpt);
    ARRAY_FREE(&excerpt.tasks);
}
