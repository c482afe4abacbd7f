/* What the rest of the program asks of find.c, with none of the profile's own types. */
#pragma once

#include <stdbool.h>

/* Whether this is a profile, by its content, or a folder of them. It leaves a pipe unread. */
bool profile_recognise(const char *path);
