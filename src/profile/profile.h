/*
 * One launch of one kernel, as `msprof op` measured it. Text in here is safe to show. What the
 * file does not give is NULL for text, UNKNOWN for a count and MISSING for a measurement.
 */
#pragma once

#include "base/figure.h"
#include "base/string_list.h"
#include "profile/block_metrics.h"
#include "profile/cache.h"
#include "profile/hot_spots.h"
#include "profile/lanes.h"
#include "profile/occupancy.h"
#include "profile/onchip.h"
#include "profile/roofline.h"
#include "profile/sheet.h"
#include "profile/spot_totals.h"

/* Where a folder of profiles keeps this one. */
struct profile_origin {
    char *path;
    char *kernel;
    char *core; /* of a trace of one core */
    int64_t device;
    int64_t launch;
};

/* A block of visualize_data.bin, as its header gives it. */
struct block_header {
    uint64_t offset;
    uint64_t length;
    uint8_t type;
    uint8_t padding;
    uint8_t version;
};

struct kernel_details {
    bool present;
    char *name;
    char *soc;
    char *op_type;
    double duration; /* microseconds */
    int64_t block_dim;
    int64_t mix_block_dim;
    int64_t device;
    int64_t pid;
    double frequency; /* MHz */
    double rated_frequency;
    struct sheet_set durations; /* at most one sheet, with a row for each kind of core */
};

/* The columns of the sheets in `paths`. */
#define PATHS_SHEET "Paths"
#define PATHS_REQUESTS "requests"
#define PATHS_BANDWIDTH "GiB/s"
#define PATHS_PEAK "of peak(%)"
#define ACTIVITY_SHEET "Activity"
#define L2_SHEET "L2 cache"

/* A column of the pipe tables in `memory_tables`. */
#define PIPE_ACTIVE_RATE "active rate(%)"

/* What the CSV files hold. After a profile's last file, this fills the sections that are empty. */
struct csv_figures {
    struct block_metrics metrics;
    struct spot_totals instructions;
    struct spot_totals lines;
};

struct profile {
    struct profile_origin origin;
    ARRAY(struct block_header) blocks;
    int64_t cut_at;    /* the length of a file that ends too soon */
    string_list notes; /* on what was cut, damaged or skipped */
    bool has_advice;   /* the file has the key, even if with no advice */
    string_list advice;

    struct kernel_details kernel;
    struct occupancy occupancy;
    struct sheet_set pipe_use;    /* a sheet for each kind of block, with one column */
    struct sheet_set pipe_counts; /* the same */
    struct sheet_set paths;
    struct sheet_set memory_tables;
    struct cache cache;
    struct roofline roofline;
    struct lanes timeline;
    struct hot_spots hot_spots;
    struct onchip onchip;
    struct csv_figures csv;
};

typedef ARRAY(struct profile *) profile_list;

enum profile_section {
    SECTION_BASIC,
    SECTION_OCCUPANCY,
    SECTION_COMPUTE,
    SECTION_MEMORY,
    SECTION_CACHE,
    SECTION_ROOFLINE,
    SECTION_TIMELINE,
    SECTION_HOT_SPOTS,
    SECTION_ONCHIP,
    SECTION_COUNT
};

/* Takes ownership of the origin. */
struct profile *profile_new(struct profile_origin origin);
void profile_free(struct profile *profile);
void profile_list_free(profile_list *profiles);
void profile_origin_free(struct profile_origin *origin);

void profile_note(struct profile *profile, const char *format, ...) PRINTF_LIKE(2);

bool profile_has(const struct profile *profile, enum profile_section section);
bool profile_is_empty(const struct profile *profile);

/* From the file, or else from the path of its folder. */
const char *profile_name(const struct profile *profile);
int64_t profile_device(const struct profile *profile);

/* The kernel's duration, or else the length of its timeline. */
double profile_duration(const struct profile *profile);
int64_t profile_block_count(const struct profile *profile);

/* A row for each kind of core, with one cell. NULL if the file has no block durations. */
const struct sheet *profile_block_durations(const struct profile *profile);
