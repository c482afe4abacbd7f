/* The part of find.c that the rest of the program uses. It needs none of the profile's types. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether a file's first bytes are those of some kind of file. */
typedef bool file_test(const char *bytes, size_t length);

/*
 * Whether this is a profile, by its content, or a folder with profiles and no runs. It leaves a
 * pipe unread.
 */
bool profile_recognise(const char *path, file_test *is_run);
