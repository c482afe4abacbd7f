/* The parts of a profile's JSON. Each section's function is called only if the section is there. */
#pragma once

#include "output/report/json_values.h"
#include "profile/profile.h"

/* What is missing becomes null. */
void json_put_number(json_object *object, const char *key, double value);
void json_put_spread(json_object *object, const struct spread *spread);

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
