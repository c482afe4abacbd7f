/* Roofline charts: how near the kernel came to the limits of bandwidth and of compute. */
#pragma once

#include "profile/spread.h"

struct roofline_point {
    char *bandwidth_name;
    char *compute_name;
    double x;         /* operations per byte */
    double y;         /* TOps/s */
    double bandwidth; /* TB/s */
    double ceiling;   /* TOps/s */
    double ratio;     /* of y to the roof above it */
};

struct roofline_chart {
    char *title;
    ARRAY(struct roofline_point) points;
};

struct roofline {
    ARRAY(struct roofline_chart) charts; /* those of main memory and L2 first */
    char *bound;                         /* the profiler's verdict */
};

/* Sorts the charts. If the profiler gave no verdict, derives one from the best point. */
void roofline_summarise(struct roofline *roofline);
void roofline_free(struct roofline *roofline);

/* The point that is nearest its roof, or NULL. */
const struct roofline_point *roofline_best(const struct roofline *roofline);

/* The x at which the two roofs meet. */
double roofline_knee(const struct roofline_point *point);

/* The height of the point's roof at `x`. */
double roofline_limit(const struct roofline_point *point, double x);

/* The name of the point's side of the knee. NULL if that is unknown. */
const char *roofline_region(const struct roofline_point *point);
