/* One file about a program's kernels: a kernel_config.py, a name map or a deps.json. */
#pragma once

#include "base/error.h"
#include "model/event/kernel_names.h"

struct planned_task {
    int64_t id;
    int64_t kernels[UNIT_COUNT];
};

struct planned_edge {
    int64_t producer;
    int64_t consumer;
};

typedef ARRAY(int64_t) task_ids;

struct program_file {
    struct name_file names;           /* if the file can't be used, its `problem` says why */
    ARRAY(struct planned_task) tasks; /* these two are from deps.json */
    ARRAY(struct planned_edge) edges;
};

/* The kind of file is told by its content. */
struct program_file program_file_load(const char *path, enum name_origin origin);
bool program_file_parse(struct program_file *file, const char *text, size_t length,
                        struct error *error);
void program_file_free(struct program_file *file);

/* Adds the file to `names`. Of a deps.json, only the `wanted` tasks and the edges among them. */
void program_file_add_to(const struct program_file *file, const task_ids *wanted,
                         struct kernel_names *names);
