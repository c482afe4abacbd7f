/* Joining paths, and asking what is at a path. */
#pragma once

#include <stdbool.h>

/* The caller frees it. */
char *path_join(const char *folder, const char *name);

/* Both follow links, and are false for a path that does not exist. */
bool path_is_folder(const char *path);
bool path_is_same_file(const char *path, const char *other);
