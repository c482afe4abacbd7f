#include "profile/roofline.h"

#include <string.h>

static const double RIDGE_WIDTH = 0.02;
static const double BOUND_RATIO = 0.8; /* the profiler's own threshold */

double roofline_knee(const struct roofline_point *point)
{
    return measurement_share(point->ceiling, point->bandwidth);
}

double roofline_limit(const struct roofline_point *point, double x)
{
    const double slope = point->bandwidth * x;
    return isnan(slope + point->ceiling) ? MISSING : fmin(slope, point->ceiling);
}

const char *roofline_region(const struct roofline_point *point)
{
    const double share_of_knee = measurement_share(point->x, roofline_knee(point));
    if (isnan(share_of_knee))
        return NULL;
    if (fabs(share_of_knee - 1) <= RIDGE_WIDTH)
        return "ridge region";
    return share_of_knee < 1 ? "bandwidth-bound region" : "compute-bound region";
}

const struct roofline_point *roofline_best(const struct roofline *roofline)
{
    const struct roofline_point *best = NULL;
    ARRAY_EACH (chart, &roofline->charts) {
        ARRAY_EACH (point, &chart->points) {
            if (!isnan(point->ratio) && (!best || point->ratio > best->ratio))
                best = point;
        }
    }
    return best;
}

static const char *bound_of(const struct roofline_point *best)
{
    if (!best)
        return NULL;
    if (best->ratio <= BOUND_RATIO)
        return "latency bound";
    if (!roofline_region(best))
        return NULL;
    return best->x < roofline_knee(best) ? "memory bound" : "compute bound";
}

static bool shows_memory_hierarchy(const struct roofline_chart *chart)
{
    return strstr(chart->title, "HBM") || strstr(chart->title, "GM") || strstr(chart->title, "L2");
}

void roofline_summarise(struct roofline *roofline)
{
    struct roofline_chart *const charts = roofline->charts.items;
    for (size_t i = 0, moved = 0; i < roofline->charts.count; i++) {
        const struct roofline_chart chart = charts[i];
        if (shows_memory_hierarchy(&chart)) {
            memmove(&charts[moved + 1], &charts[moved], (i - moved) * sizeof chart);
            charts[moved++] = chart;
        }
    }
    if (!roofline->bound)
        roofline->bound = memory_copy_text(bound_of(roofline_best(roofline)));
}

void roofline_free(struct roofline *roofline)
{
    ARRAY_EACH (chart, &roofline->charts) {
        ARRAY_EACH (point, &chart->points) {
            free(point->bandwidth_name);
            free(point->compute_name);
        }
        ARRAY_FREE(&chart->points);
        free(chart->title);
    }
    ARRAY_FREE(&roofline->charts);
    free(roofline->bound);
    roofline->bound = NULL;
}
