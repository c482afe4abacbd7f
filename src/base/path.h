/* Paths: joining them, and what they lead to. */
#pragma once

#include <stdbool.h>

/* The caller frees it. */
char *path_join(const char *folder, const char *name);

/* Both follow links, and are false for a path that leads nowhere. */
bool path_is_folder(const char *path);
bool path_is_same_file(const char *path, const char *other);
