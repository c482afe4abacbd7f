/* How task states and kernel names are spelt in a capture. Every name is part of the format. */
#pragma once

#include "capture/value.h"
#include "model/event/kernel_names.h"

/* What these build, in either direction, lies in the zone. */
msgpack_object schema_tasks_value(const struct task_state *state, msgpack_zone *zone);
msgpack_object schema_names_value(const struct kernel_names *names, msgpack_zone *zone);
const struct task_state *schema_tasks_read(const msgpack_object *map, msgpack_zone *zone);
const struct kernel_names *schema_names_read(const msgpack_object *list, msgpack_zone *zone);
