/* Points in time, as people type and read them. Times are those of base/clock.h. */
#pragma once

#include "base/format.h"

/* What a time of day with no date refers to. */
struct time_span {
    int64_t first;
    int64_t last;
};

/*
 * "03:10", "03:10:20.5", "2026-12-26 03:10", with T or a zone ("Z", "+08:00") if wanted,
 * "2026-12-26", "yesterday 03:10", "today", "now", "-2h", "2h ago", or Unix time ("@1798210000").
 * A time of day is the latest one within `span`, or else the nearest to it.
 */
bool parse_moment(const char *text, int64_t now, struct time_span span, int64_t *time);

struct label format_moment(int64_t time); /* 2026-12-26 03:10:20, local */
