/* Names a simulator's kernels after the source files in their images' symbol tables. */
#pragma once

#include "model/event/kernel_names.h"
#include "runtime/read/run_mark.h"

/* Adds a file of NAMES_IMAGE for the run's program, unless it would say nothing. */
void kernel_images_name(const struct runner *runner, const struct run_mark *mark,
                        struct kernel_names *names);
