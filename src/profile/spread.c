#include "profile/spread.h"

static int compare_rising(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Interpolates between the two nearest ranks, as numpy and spreadsheets do. */
static double quantile(const double *sorted, size_t count, double fraction)
{
    const double rank = fraction * (double)(count - 1);
    const size_t below = (size_t)rank;
    if (below + 1 == count)
        return sorted[below];
    return sorted[below] + (sorted[below + 1] - sorted[below]) * (rank - (double)below);
}

struct spread spread_take(measurements *values)
{
    struct spread spread = {0, MISSING, MISSING, MISSING, MISSING, MISSING, MISSING, MISSING};
    double *const known = values->items;
    double sum = 0;
    ARRAY_EACH (value, values) {
        if (!isnan(*value)) {
            sum += *value;
            known[spread.count++] = *value;
        }
    }
    if (spread.count > 0) {
        qsort(known, spread.count, sizeof *known, compare_rising);
        spread.min = known[0];
        spread.p10 = quantile(known, spread.count, 0.1);
        spread.median = quantile(known, spread.count, 0.5);
        spread.p90 = quantile(known, spread.count, 0.9);
        spread.max = known[spread.count - 1];
        spread.mean = sum / (double)spread.count;
        spread.relative = measurement_share(spread.max - spread.min, spread.median);
    }
    ARRAY_FREE(values);
    return spread;
}

double measurement_sum(double a, double b)
{
    return isnan(a) ? b : isnan(b) ? a : a + b;
}

double measurement_share(double part, double whole)
{
    return whole > 0 ? part / whole : MISSING;
}

int measurement_compare_falling(double a, double b)
{
    if (isnan(a) || isnan(b))
        return (isnan(a) != 0) - (isnan(b) != 0);
    return (a < b) - (a > b);
}
