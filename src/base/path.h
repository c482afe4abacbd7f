/* Paths: their parts, and what they lead to. */
#pragma once

#include <stdbool.h>

/* What follows the last slash, so "" for "a/"; all of it if there is no slash. */
const char *path_last_part(const char *path);

/* The caller frees it. */
char *path_join(const char *folder, const char *name);

/* Both follow links, and are false for a path that leads nowhere. */
bool path_is_folder(const char *path);
bool path_is_same_file(const char *path, const char *other);
