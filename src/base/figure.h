/*
 * Figures: counts, levels, sizes and times, held as int64_t. None is ever negative, so UNKNOWN
 * stands for a missing one, and figure_max() prefers any known one to it.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define UNKNOWN INT64_C(-1)

static inline bool figure_known(int64_t figure)
{
    return figure >= 0;
}

static inline int64_t figure_or(int64_t figure, int64_t otherwise)
{
    return figure_known(figure) ? figure : otherwise;
}

static inline int64_t figure_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t figure_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Stops at the largest value instead of overflowing, and counts an unknown term as 0. */
static inline int64_t figure_sum(int64_t a, int64_t b)
{
    int64_t sum = 0;
    return __builtin_add_overflow(figure_or(a, 0), figure_or(b, 0), &sum) ? INT64_MAX : sum;
}

/* In percent; negative when either is unknown. */
static inline double figure_percent(int64_t part, int64_t whole)
{
    return figure_known(part) && whole > 0 ? 100.0 * (double)part / (double)whole : -1.0;
}
