#include "profile/lanes.h"

#include <string.h>
#include <strings.h>

#include "profile/read/scan.h"

static size_t pipe_rank(const char *pipe)
{
    /* The empty name stands for any pipe that is not listed. */
    static const char *const ORDER[] = {"MTE2",       "MTE1",     "RVECLD",    "CUBE",   "VECTOR",
                                        "PUSHQ",      "RVECEX",   "RVECSU",    "RVECLP", "RVECST",
                                        "FIXP",       "FIXPIPE",  "MTE3",      "",       "SCALAR",
                                        "SCALARLDST", "FLOWCTRL", "CACHEMISS", "ALL"};
    size_t others = 0;
    for (size_t i = 0; i < COUNT_OF(ORDER); i++) {
        if (strcasecmp(ORDER[i], pipe) == 0)
            return i;
        if (!*ORDER[i])
            others = i;
    }
    return others;
}

static int compare_lanes(const void *left, const void *right)
{
    const struct lane *const a = left;
    const struct lane *const b = right;
    int order = strverscmp(a->core, b->core);
    if (order == 0)
        order = (int)pipe_rank(a->pipe) - (int)pipe_rank(b->pipe);
    return order ? order : strverscmp(a->pipe, b->pipe);
}

void lanes_sort(struct lanes *lanes)
{
    if (lanes->lanes.count > 0)
        qsort(lanes->lanes.items, lanes->lanes.count, sizeof(struct lane), compare_lanes);
}

void lanes_free(struct lanes *lanes)
{
    ARRAY_EACH (lane, &lanes->lanes) {
        free(lane->core);
        free(lane->pipe);
        track_free(&lane->work);
        track_free(&lane->waits);
    }
    ARRAY_EACH (counter, &lanes->counters)
        free(counter->name);
    ARRAY_FREE(&lanes->lanes);
    ARRAY_FREE(&lanes->counters);
    catalog_free(&lanes->labels);
    catalog_free(&lanes->details);
    *lanes = (struct lanes){0};
}

double lanes_length(const struct lanes *lanes)
{
    return lanes->event_count > 0 ? lanes->end - lanes->start : MISSING;
}

double lanes_share(const struct lanes *lanes, const struct track *track)
{
    return measurement_share(track->whole.total, lanes_length(lanes));
}

size_t lane_event_count(const struct lane *lane)
{
    return lane->work.intervals.count + lane->waits.intervals.count;
}

/* Decodes the string at `*at`, and moves past it. */
static char *next_string(const char **at, const char *end)
{
    const struct json_slice string = {*at, *at < end ? strlen(*at) : 0};
    if (*at < end)
        *at += string.length + 1;
    return scan_decode(string);
}

struct interval_text lanes_describe(const struct lanes *lanes, const struct interval *interval)
{
    const char *at = catalog_text(&lanes->labels, interval->label);
    const char *const end = at + catalog_length(&lanes->labels, interval->label);
    struct interval_text text = {.detail =
                                     scan_decode(scan_entry(&lanes->details, interval->detail))};
    text.name = next_string(&at, end);
    text.address = next_string(&at, end);
    text.code = next_string(&at, end);

    return text;
}

void interval_text_free(struct interval_text *text)
{
    free(text->name);
    free(text->address);
    free(text->code);
    free(text->detail);
}
