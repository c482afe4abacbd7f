/*
 * The figures of a board's CSV files. Several files describe the same blocks and repeat some
 * columns, so their figures are collected here, and become sheets once all are read.
 */
#pragma once

#include "profile/catalog.h"
#include "profile/sheet.h"

struct block_metric {
    int64_t block;    /* its id, or UNKNOWN */
    uint32_t core;    /* in `cores` */
    uint32_t heading; /* in `headings` */
    size_t position;  /* among all the values */
    double value;
};

/* A zeroed one is empty. */
struct block_metrics {
    ARRAY(struct block_metric) values;
    struct catalog cores; /* cube0, vector0 and so on */
    struct catalog headings;
};

struct profile;

/* Fails only past a limit. */
bool block_metrics_add(struct block_metrics *metrics, int64_t block, const char *core,
                       const char *heading, double value, struct error *error);

/* Fills those of the profile's sheets that visualize_data.bin left empty. Frees the metrics. */
void block_metrics_fill(struct block_metrics *metrics, struct profile *profile);
void block_metrics_free(struct block_metrics *metrics);
