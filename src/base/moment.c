#include "base/moment.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/figure.h"
#include "base/text.h"

enum {
    LAST_YEAR = 2200 /* nanoseconds since 1970 overflow in 2262 */
};

static struct tm local_day(int64_t time, int days_later)
{
    struct tm day = {0};
    localtime_r(&(time_t){time / SECOND}, &day);
    return (struct tm){
        .tm_year = day.tm_year, .tm_mon = day.tm_mon, .tm_mday = day.tm_mday + days_later};
}

/* Reads what follows a date: perhaps a time of day, and then perhaps a zone. */
static bool parse_on_day(const char *text, struct tm day, int64_t *time)
{
    int64_t fraction = 0;
    if (*text && !(text = strptime(text, "%H:%M", &day)))
        return false;
    if (*text == ':' && !(text = strptime(text, ":%S", &day)))
        return false;
    if (*text == '.')
        for (int64_t unit = SECOND / 10; isdigit((unsigned char)*++text); unit /= 10)
            fraction += (*text - '0') * unit;
    struct tm zone = {0};
    const bool has_zone = *text;
    if (has_zone && strcmp(text, " UTC") != 0 && (!(text = strptime(text, " %z", &zone)) || *text))
        return false;
    day.tm_isdst = -1;
    if (day.tm_year + 1900 > LAST_YEAR || day.tm_year + 1900 < 1970)
        return false;
    *time =
        figure_max(has_zone ? timegm(&day) - zone.tm_gmtoff : mktime(&day), 0) * SECOND + fraction;
    return true;
}

static bool parse_time_of_day(const char *text, struct time_span span, int64_t *time)
{
    int64_t least = INT64_MAX;
    for (int days_later = 1; days_later >= -1; days_later--) {
        int64_t candidate = 0;
        if (!parse_on_day(text, local_day(span.last, days_later), &candidate))
            return false;
        const int64_t distance =
            figure_max(figure_max(span.first - candidate, candidate - span.last), 0);
        if (distance < least) {
            least = distance;
            *time = candidate;
        }
    }
    return true;
}

/* strptime() takes the 31st of any month. */
static bool is_real_day(struct tm day)
{
    const int typed = day.tm_mday;
    timegm(&day);
    return day.tm_mday == typed;
}

static bool parse_ago(const char *text, int64_t now, int64_t *time)
{
    int64_t ago = 0;
    const bool is_duration = parse_duration(text, &ago);
    *time = figure_max(now - ago, 0);
    return is_duration;
}

bool parse_moment(const char *text, int64_t now, struct time_span span, int64_t *time)
{
    static const char *const DAYS[] = {"today", "yesterday"};
    for (int ago = 0; ago < 2; ago++) {
        const char *const rest = text + strnlen(text, strlen(DAYS[ago]));
        if (text_starts_with(text, DAYS[ago]))
            return parse_on_day(rest + (*rest == ' '), local_day(now, -ago), time);
    }
    if (strcmp(text, "now") == 0)
        return parse_ago("0", now, time);
    if (text[0] == '-')
        return parse_ago(text + 1, now, time);
    if (text_ends_with(text, " ago"))
        return parse_ago(label_of("%.*s", (int)(strlen(text) - strlen(" ago")), text).text, now,
                         time);

    struct tm day = {0};
    const char *const rest = strptime(text, "%Y-%m-%d", &day);
    if (rest)
        return is_real_day(day) && parse_on_day(rest + (*rest == ' ' || *rest == 'T'), day, time);
    if (strchr(text, ':'))
        return parse_time_of_day(text, span, time);

    /* Ten digits need no @: that is how the JSON report gives a time. */
    const char *const number = text + (text[0] == '@');
    char *end = NULL;
    const double seconds = strtod(number, &end);
    if (*end || !isdigit((unsigned char)*number) || seconds > 7e9 ||
        (number == text && seconds < 1e9))
        return false;
    *time = (int64_t)(seconds * (double)SECOND);
    return true;
}

struct label format_moment(int64_t time)
{
    struct label label = {"?"};
    struct tm local;
    if (figure_known(time) && localtime_r(&(time_t){time / SECOND}, &local))
        strftime(label.text, sizeof label.text, "%Y-%m-%d %H:%M:%S", &local);
    return label;
}
