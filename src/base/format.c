#include "base/format.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/figure.h"

struct label label_of(const char *format, ...)
{
    struct label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

struct label format_exact(int64_t count)
{
    if (!figure_known(count))
        return label_of("?");
    const struct label digits = label_of("%" PRId64, count);
    struct label grouped = {{0}};
    char *out = grouped.text;
    for (size_t i = 0, length = strlen(digits.text); i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits.text[i];
    }
    return grouped;
}

static struct label scaled(int64_t figure, double step, const char *const *units)
{
    double value = (double)figure / step;
    for (; value >= 999.5 && units[1]; units++)
        value /= step;
    const bool whole = value >= 99.95 || value == (double)(int64_t)value;
    return label_of("%.*f%s", whole ? 0 : 1, value, *units);
}

static const char *const BINARY_UNITS[] = {"K", "M", "G", "T", "P", "E", NULL};

struct label format_count(int64_t count)
{
    static const char *const UNITS[] = {"k", "M", "G", "T", "P", "E", NULL};
    if (!figure_known(count))
        return label_of("?");
    if (count < 10000)
        return label_of("%" PRId64, count);
    const bool is_power_of_two = (count & (count - 1)) == 0; /* as the sizes of rings are */
    return is_power_of_two ? scaled(count, 1024, BINARY_UNITS) : scaled(count, 1000, UNITS);
}

struct label format_bytes(int64_t bytes)
{
    return bytes < 1024 ? format_count(bytes) : scaled(bytes, 1024, BINARY_UNITS);
}

struct label format_size(int64_t bytes)
{
    static const char *const UNITS[] = {" KiB", " MiB", " GiB", " TiB", " PiB", " EiB", NULL};
    if (!figure_known(bytes))
        return label_of("?");
    return bytes < 1024 ? label_of("%" PRId64 " B", bytes) : scaled(bytes, 1024, UNITS);
}

struct label format_percent(double percent)
{
    if (percent < 0)
        return label_of("?");
    if (percent > 0 && percent < 1)
        return label_of("<1%%");
    return label_of("%.0f%%", percent > 99 && percent < 100 ? 99 : percent);
}

struct label format_duration(int64_t nanoseconds)
{
    const int64_t seconds = nanoseconds / SECOND;
    if (!figure_known(nanoseconds))
        return label_of("?");
    if (nanoseconds > 0 && nanoseconds < MILLISECOND)
        return label_of("%" PRId64 " us", (nanoseconds + MICROSECOND - 1) / MICROSECOND);
    if (nanoseconds > 0 && nanoseconds < 10 * MILLISECOND)
        return label_of("%" PRId64 ".%" PRId64 " ms", nanoseconds / MILLISECOND,
                        nanoseconds / (MILLISECOND / 10) % 10);
    if (nanoseconds < SECOND)
        return label_of("%" PRId64 " ms", nanoseconds / MILLISECOND);
    if (seconds < 60)
        return label_of("%" PRId64 ".%" PRId64 " s", seconds, nanoseconds / (SECOND / 10) % 10);
    if (seconds < 3600)
        return label_of("%" PRId64 " min %" PRId64 " s", seconds / 60, seconds % 60);
    return label_of("%" PRId64 " h %" PRId64 " min", seconds / 3600, seconds / 60 % 60);
}

struct label format_time(int64_t time)
{
    const time_t seconds = (time_t)(time / SECOND);
    struct tm local;
    if (!figure_known(time) || !localtime_r(&seconds, &local))
        return label_of("?");
    return label_of("%02d:%02d:%02d", local.tm_hour, local.tm_min, local.tm_sec);
}

struct unit {
    const char *name;
    double factor;
};

static bool parse_with_unit(const char *text, const struct unit *units, size_t count, double *value)
{
    const size_t digits = strspn(text, "0123456789.");
    char *end = NULL;
    const double number = strtod(text, &end);
    if (digits == 0 || end != text + digits)
        return false;
    end += strspn(end, " ");
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(end, units[i].name) == 0) {
            *value = number * units[i].factor;
            return *value < 0x1p62;
        }
    }
    return false;
}

static bool parse_figure(const char *text, const struct unit *units, size_t count, int64_t *figure)
{
    double value = 0;
    if (!parse_with_unit(text, units, count, &value))
        return false;
    *figure = (int64_t)value;
    return true;
}

bool parse_duration(const char *text, int64_t *nanoseconds)
{
    static const struct unit UNITS[] = {{"", 1e9},   {"us", 1e3},   {"ms", 1e6},   {"s", 1e9},
                                        {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}, {"d", 86400e9}};
    return parse_figure(text, UNITS, COUNT_OF(UNITS), nanoseconds);
}

bool parse_size(const char *text, int64_t *bytes)
{
    static const struct unit UNITS[] = {{"", 1},        {"B", 1},        {"K", 0x1p10},
                                        {"KB", 0x1p10}, {"KiB", 0x1p10}, {"M", 0x1p20},
                                        {"MB", 0x1p20}, {"MiB", 0x1p20}, {"G", 0x1p30},
                                        {"GB", 0x1p30}, {"GiB", 0x1p30}};
    return parse_figure(text, UNITS, COUNT_OF(UNITS), bytes);
}

bool parse_percent(const char *text, double *percent)
{
    static const struct unit UNITS[] = {{"", 1}, {"%", 1}};
    return parse_with_unit(text, UNITS, COUNT_OF(UNITS), percent);
}

bool parse_count(const char *text, int64_t *count)
{
    if (!*text || text[strspn(text, "0123456789")])
        return false;
    errno = 0;
    *count = strtoll(text, NULL, 10);
    return errno == 0;
}
