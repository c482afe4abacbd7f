/* Bounds on plain ints, such as rows and columns. base/figure.h has the same for figures. */
#pragma once

static inline int int_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int int_max(int a, int b)
{
    return a > b ? a : b;
}

/* If `low` is above `high`, the result is `low`. */
static inline int int_clamp(int value, int low, int high)
{
    return int_max(low, int_min(value, high));
}
