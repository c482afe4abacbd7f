/* Where the files that name kernels lie. Each function adds the paths that it finds. */
#pragma once

#include "base/string_list.h"

void name_folders_in(const char *folder, string_list *paths);

/* In a run's output prefix, and just above it, where pypto leaves its kernel_config.py. */
void name_folders_near_prefix(const char *prefix, string_list *paths);

/* In the folder, or else below it. A folder with a log or a run of its own is left out. */
void name_folders_below(const char *folder, string_list *paths);

/* The folder that holds `path`. The caller frees it. */
char *name_folders_parent(const char *path);
