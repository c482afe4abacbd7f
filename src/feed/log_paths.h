/* Which files and folders hold the runtime's or the driver's logs, going by their names. */
#pragma once

#include <stdbool.h>

bool log_path_is_log(const char *path);

/* It has a name that only they give, or lies in a folder that only they make: d7/, device-3/. */
bool log_path_is_of_runtime(const char *path);
