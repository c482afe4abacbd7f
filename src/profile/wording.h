/* The words and number formats that the screen and the text report share. Missing reads "?". */
#pragma once

#include "base/format.h"
#include "profile/profile.h"

/* With its unit: 25.9%, 301.04 us, 1.9 MiB, 44,068. At most 11 columns. */
struct label wording_measure(double value, enum measure measure);
struct label wording_number(double value);
struct label wording_id(int64_t id);

/* "Cube0" for "Cube0 Duration (us)". */
struct label wording_core_kind(const char *heading);

const char *wording_or_missing(const char *text);
const char *wording_section_title(enum profile_section section);

/* One line on how to collect a section that a profile lacks. */
const char *wording_section_hint(enum profile_section section);

const char *wording_cost_title(enum spot_cost cost);
enum measure wording_cost_measure(enum spot_cost cost);

struct summary_line {
    const char *label;
    char *text;
    bool warns;
};

typedef ARRAY(struct summary_line) summary_lines;

/* The kernel, its chip, its duration, what bounds it, and so on. */
summary_lines wording_summary(const struct profile *profile);
void summary_lines_free(summary_lines *lines);

/* Like a label, but long enough for a line. */
struct phrase {
    char text[128];
};

struct phrase wording_timeline(const struct lanes *timeline);
struct phrase wording_onchip_peak(const struct onchip_scope *scope);
struct phrase wording_offsets(const struct allocation *allocation);
struct label wording_lifetime(const struct allocation *allocation);

/* The caller frees both. */
char *wording_bound(const struct roofline *roofline);
char *wording_spot_extras(const struct spot_list *list, const struct hot_spot *spot);
