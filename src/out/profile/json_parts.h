/* The parts of a profile's JSON. Each section's function is called only if the section is there. */
#pragma once

#include <json.h>

#include "profile/profile.h"

/* What is missing becomes null. */
json_object *part_number(double value);
void part_put_number(json_object *object, const char *key, double value);
void part_put_count(json_object *object, const char *key, int64_t count);
void part_put_text(json_object *object, const char *key, const char *text);
void part_put_spread(json_object *object, const struct spread *spread);

/* Each of these adds an empty container, and returns it. */
json_object *part_put_object(json_object *object, const char *key);
json_object *part_put_list(json_object *object, const char *key);
json_object *part_append_object(json_object *list);

typedef void part_function(json_object *section, const struct profile *profile);

/* Measured on a board. */
part_function part_basic;
part_function part_occupancy;
part_function part_compute;
part_function part_memory;
part_function part_cache;
part_function part_roofline;

/* Of the kernel's code. */
part_function part_timeline;
part_function part_hot_spots;
part_function part_onchip;
