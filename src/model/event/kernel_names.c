#include "model/event/kernel_names.h"

#include <string.h>

#include "base/text.h"

void name_file_add_kernel(struct name_file *file, struct kernel_name kernel)
{
    if (file->kernels.count == KERNEL_LIMIT)
        return;
    kernel.name = text_copy_safe(kernel.name);
    kernel.source = text_copy_safe(kernel.source);
    ARRAY_PUSH(&file->kernels, kernel);
}

const struct kernel_name *name_file_find(const struct name_file *file, int64_t id)
{
    ARRAY_EACH (kernel, &file->kernels)
        if (kernel->id == id)
            return kernel;
    return NULL;
}

void name_file_free(struct name_file *file)
{
    ARRAY_EACH (kernel, &file->kernels) {
        free((void *)kernel->name);
        free((void *)kernel->source);
    }
    ARRAY_FREE(&file->kernels);
    ARRAY_FREE(&file->tasks);
    free((void *)file->path);
    free((void *)file->problem);
}

void kernel_names_add(struct kernel_names *names, const struct name_file *file)
{
    struct name_file copy = {.origin = file->origin,
                             .programs = file->programs,
                             .path = text_copy_safe(file->path),
                             .problem = text_copy_safe(file->problem)};
    ARRAY_EACH (kernel, &file->kernels)
        name_file_add_kernel(&copy, *kernel);
    ARRAY_EACH (task, &file->tasks)
        ARRAY_PUSH(&copy.tasks, *task);

    ARRAY_EACH (earlier, &names->files) {
        if (earlier->origin == copy.origin && strcmp(earlier->path, copy.path) == 0) {
            name_file_free(earlier);
            *earlier = copy;
            return;
        }
    }
    if (names->files.count < NAME_FILE_LIMIT)
        ARRAY_PUSH(&names->files, copy);
    else
        name_file_free(&copy);
}

void kernel_names_merge(struct kernel_names *names, const struct kernel_names *more)
{
    ARRAY_EACH (file, &more->files)
        kernel_names_add(names, file);
}

size_t kernel_names_bytes(const struct kernel_names *names)
{
    enum {
        TEXT_BYTES_PER_KERNEL = 64
    };
    size_t bytes = ARRAY_BYTES(&names->files);
    ARRAY_EACH (file, &names->files)
        bytes += ARRAY_BYTES(&file->kernels) + file->kernels.count * TEXT_BYTES_PER_KERNEL +
                 ARRAY_BYTES(&file->tasks);
    return bytes;
}

void kernel_names_free(struct kernel_names *names)
{
    ARRAY_EACH (file, &names->files)
        name_file_free(file);
    ARRAY_FREE(&names->files);
}

const char *name_origin_key(enum name_origin origin)
{
    static const char *const KEYS[NAME_ORIGIN_COUNT] = {"given", "found", "image"};
    return KEYS[origin];
}
