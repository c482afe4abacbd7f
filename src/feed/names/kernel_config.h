/* Reads the kernels of a kernel_config.py, or of a scene test, as text. Nothing in it is run. */
#pragma once

#include "base/error.h"
#include "model/event/kernel_names.h"

/* Adds each dict that has a literal `func_id`. Fails if there is none, or one id has two names. */
bool kernel_config_read(const char *text, struct name_file *file, struct error *error);
