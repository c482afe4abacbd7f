/* Figures as people read and type them. An unknown one reads "?". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

/* Returned by value, so that a call fits in an argument list: format_count(n).text. */
struct label {
    char text[32];
};

/* What does not fit is cut off. */
struct label label_of(const char *format, ...) PRINTF_LIKE(1);

struct label format_exact(int64_t count);          /* 1,234,567 */
struct label format_count(int64_t count);          /* 9999, 16.5k, 16K for 2^14: 5 columns */
struct label format_bytes(int64_t bytes);          /* 512, 1.3M, 256M: at most 5 columns */
struct label format_size(int64_t bytes);           /* 512 B, 1.3 MiB */
struct label format_percent(double percent);       /* 98%; 0% and 100% only when exact */
struct label format_duration(int64_t nanoseconds); /* 250 ms, 2.5 s, 3 min 20 s */
struct label format_time(int64_t time);            /* 14:03:27, local */

/* "250ms", "2s", "1.5m", "1h"; a bare number is seconds. */
bool parse_duration(const char *text, int64_t *nanoseconds);

/* "4096", "64K", "1.5GiB", "256 MB": all units are powers of 1024. */
bool parse_size(const char *text, int64_t *bytes);

/* "80" or "80%". */
bool parse_percent(const char *text, double *percent);

/* Decimal digits and nothing else. */
bool parse_count(const char *text, int64_t *count);
