/*
 * What files say about a program's kernels. The runtime knows a kernel only by its `func_id`,
 * which means something else in each program, so each file's names are kept apart.
 */
#pragma once

#include "model/event/tasks.h"

enum {
    KERNEL_LIMIT = 1024, /* in one file: the runtime's own limit on a func_id */
    NAME_FILE_LIMIT = 16,
};

enum name_origin {
    NAMES_GIVEN, /* with --names */
    NAMES_FOUND, /* beside a log, in a folder that was given, or near the run's output prefix */
    NAMES_IMAGE, /* the source file names in the kernels that the process has loaded */
    NAME_ORIGIN_COUNT
};

struct kernel_name {
    int64_t id;
    const char *name;
    const char *source;  /* the base name of its source file, or NULL */
    enum core_unit unit; /* UNIT_AIV0 stands for both vector cores */
};

struct name_file {
    enum name_origin origin;
    const char *path;
    const char *problem; /* why it can't be used, or NULL */
    int64_t programs;    /* of NAMES_IMAGE: how many the process has loaded; else 0 */
    ARRAY(struct kernel_name) kernels;
    ARRAY(struct task) tasks; /* from deps.json: the tasks that a log names, with all producers */
};

/* A zeroed one is empty. What these functions add is a copy, with safe text. */
struct kernel_names {
    ARRAY(struct name_file) files;
};

void name_file_add_kernel(struct name_file *file, struct kernel_name kernel);
const struct kernel_name *name_file_find(const struct name_file *file, int64_t id); /* or NULL */
void name_file_free(struct name_file *file);

/* A file replaces an earlier one with the same path. */
void kernel_names_add(struct kernel_names *names, const struct name_file *file);
void kernel_names_merge(struct kernel_names *names, const struct kernel_names *more);
size_t kernel_names_bytes(const struct kernel_names *names);
void kernel_names_free(struct kernel_names *names);

const char *name_origin_key(enum name_origin origin);
