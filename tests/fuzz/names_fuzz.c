/* Any bytes as a kernel_config.py, a name map or a deps.json. */
#include "base/buffer.h"
#include "feed/names/program_file.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer text = {0};
    struct program_file file = {.names.path = memory_copy_text("input")};
    struct kernel_names names = {0};
    buffer_add(&text, data, size);
    if (program_file_parse(&file, buffer_text(&text), text.length, &(struct error){""})) {
        program_file_add_to(&file, &(task_ids){(int64_t[]){0, 1, 2}, 3, 3}, &names);
        if (file.names.kernels.count == 0 && file.tasks.count == 0)
            abort();
    }
    kernel_names_free(&names);
    program_file_free(&file);
    buffer_free(&text);
    return 0;
}
