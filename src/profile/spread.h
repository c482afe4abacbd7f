/* Measurements, and how a set of them is spread. A missing one is NAN, and is left out. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/array.h"

#define MISSING ((double)NAN)

typedef ARRAY(double) measurements;

struct spread {
    size_t count; /* of the values that are there; with none, the rest is MISSING */
    double min;
    double p10;
    double median;
    double p90;
    double max;
    double mean;
    double relative; /* (max - min) / median */
};

/* Frees the values. */
struct spread spread_take(measurements *values);

/* MISSING only if both are. */
double measurement_sum(double a, double b);

/* MISSING unless the whole is above zero. */
double measurement_share(double part, double whole);

/* For sorting: the larger first, the missing last. */
int measurement_compare_falling(double a, double b);
