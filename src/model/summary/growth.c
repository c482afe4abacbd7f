/*
 * Peaks vary with timing, so a few rising ones prove nothing. A peak counts as growing when a
 * straight line fits it closely, it has set several new highs, and it set one lately.
 */
#include "model/summary/growth.h"

/* The square of the slope's t statistic. Five runs of pure noise pass it once in a thousand. */
static const double LEAST_SIGNIFICANCE = 100;

enum {
    LEAST_NEW_HIGHS = 3
};

/* Which steps to fit: the latest `points` groups of `group` steps, or all if `points` is 0. */
static const struct view {
    size_t group;  /* above 1, for a job that takes turns between large and small programs */
    size_t points; /* for growth that began late */
    size_t least_points;
} VIEWS[] = {{1, 0, 4}, {1, 16, 16}, {1, 8, 8}, {2, 0, 6}, {4, 0, 6}};

struct point {
    int64_t run;
    int64_t time;
    int64_t value;
};

struct points {
    struct point of[TREND_STEP_LIMIT];
    size_t count;
};

static struct points points_of(const trend *steps, enum usage_measure measure, struct pool pool,
                               struct view view)
{
    struct points points = {0};
    size_t count = steps->count;
    if (count > 0 && ARRAY_LAST(steps).runs < steps->items[0].runs)
        count--; /* a step that is still filling may lack the large program's run */
    const size_t groups = count / view.group;
    const size_t wanted = view.points > 0 && view.points < groups ? view.points : groups;
    for (size_t first = count - wanted * view.group; first < count; first += view.group) {
        struct point point = {.value = UNKNOWN};
        for (const struct trend_step *step = steps->items + first;
             step < steps->items + first + view.group; step++) {
            const int64_t value = step->most[measure][pool_index(pool)];
            if (value >= point.value)
                point = (struct point){step->last_run, step->time, value};
        }
        if (figure_known(point.value))
            points.of[points.count++] = point;
    }
    return points;
}

static bool keeps_setting_highs(const struct points *points)
{
    size_t highs = 0;
    size_t highest = 0;
    for (size_t i = 1; i < points->count; i++) {
        if (points->of[i].value > points->of[highest].value) {
            highest = i;
            highs++;
        }
    }
    /* One that has stood still for as long as it usually takes to rise has levelled off. */
    const size_t since = points->count - 1 - highest;
    return highs >= LEAST_NEW_HIGHS && since * highs < highest;
}

struct fit {
    double slope;
    double explained; /* the share of the variance that the line accounts for */
};

static struct fit fit_line(const struct points *points)
{
    double mean_run = 0;
    double mean_value = 0;
    for (size_t i = 0; i < points->count; i++) {
        mean_run += (double)points->of[i].run / (double)points->count;
        mean_value += (double)points->of[i].value / (double)points->count;
    }
    double run_squares = 0;
    double value_squares = 0;
    double products = 0;
    for (size_t i = 0; i < points->count; i++) {
        const double run = (double)points->of[i].run - mean_run;
        const double value = (double)points->of[i].value - mean_value;
        run_squares += run * run;
        value_squares += value * value;
        products += run * value;
    }
    if (products <= 0)
        return (struct fit){0};
    return (struct fit){products / run_squares, products * products / run_squares / value_squares};
}

static bool is_significant(struct fit fit, size_t count)
{
    return fit.explained * (double)(count - 2) >= LEAST_SIGNIFICANCE * (1 - fit.explained);
}

static int64_t whole_number(double value)
{
    return value < (double)(INT64_MAX / 2) ? (int64_t)(value + 0.5) : INT64_MAX / 2;
}

static struct growth extrapolate(const struct points *points, double slope, int64_t highest,
                                 int64_t usable)
{
    const struct point first = points->of[0];
    const struct point last = points->of[points->count - 1];
    const double runs_left = (double)(usable - highest) / slope;
    struct growth growth = {.per_run = slope,
                            .from = first.value,
                            .to = highest,
                            .runs = last.run - first.run + 1,
                            .usable = usable,
                            .runs_left = figure_max(whole_number(runs_left), 1),
                            .time_left = UNKNOWN};
    if (figure_known(first.time) && last.time > first.time && last.run > first.run)
        growth.time_left = whole_number(runs_left * (double)(last.time - first.time) /
                                        (double)(last.run - first.run));
    return growth;
}

static struct growth growth_by(const trend *steps, enum usage_measure measure, struct pool pool,
                               int64_t usable)
{
    struct growth growth = NO_GROWTH;
    double best = 0;
    for (const struct view *view = VIEWS; view < VIEWS + COUNT_OF(VIEWS); view++) {
        const struct points points = points_of(steps, measure, pool, *view);
        if (points.count < view->least_points || !keeps_setting_highs(&points))
            continue;
        const struct fit fit = fit_line(&points);
        int64_t highest = ARRAY_LAST(steps).most[measure][pool_index(pool)];
        for (size_t i = 0; i < points.count; i++)
            highest = figure_max(highest, points.of[i].value);
        /* A later view must fit clearly better, as it rests on fewer points. */
        if (!is_significant(fit, points.count) || fit.explained < best + 0.02 || highest >= usable)
            continue;
        best = fit.explained;
        growth = extrapolate(&points, fit.slope, highest, usable);
        growth.pool = pool;
        growth.pinned = measure == USAGE_PINNED;
    }
    return growth;
}

struct growth growth_of(const trend *steps, struct pool pool, const struct capacities *capacities)
{
    const int64_t usable = capacity_usable(capacities, pool);
    if (pool_index(pool) >= TREND_POOLS)
        return NO_GROWTH;
    const struct growth pinned = growth_by(steps, USAGE_PINNED, pool, usable);
    /* A dep pool's level climbs until it runs short, so only what is pinned in it means much. */
    if (growth_found(&pinned) || pool.resource == RESOURCE_DEP_POOL)
        return pinned;
    return growth_by(steps, USAGE_PEAK, pool, usable);
}
