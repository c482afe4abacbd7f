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

enum label_part {
    LABEL_NAME,
    LABEL_ADDRESS,
    LABEL_CODE,
};

/* Empty if the label was shortened, and lacks that part. */
static struct json_slice label_part(const struct lanes *lanes, uint32_t label, enum label_part part)
{
    const char *at = catalog_text(&lanes->labels, label);
    const char *const end = at + catalog_length(&lanes->labels, label);
    for (enum label_part skipped = 0; skipped < part && at < end; skipped++)
        at += strlen(at) + 1;
    return at < end ? (struct json_slice){at, strlen(at)} : (struct json_slice){"", 0};
}

struct interval_text lanes_describe(const struct lanes *lanes, const struct interval *interval)
{
    return (struct interval_text){
        .name = scan_decode(label_part(lanes, interval->label, LABEL_NAME)),
        .address = scan_decode(label_part(lanes, interval->label, LABEL_ADDRESS)),
        .code = scan_decode(label_part(lanes, interval->label, LABEL_CODE)),
        .detail = scan_decode(scan_entry(&lanes->details, interval->detail)),
    };
}

/* The length of the first line of a JSON string that is not yet decoded. */
static size_t first_line_length(struct json_slice text)
{
    size_t length = 0;
    while (length + 1 < text.length && memcmp(text.start + length, "\\n", 2) != 0)
        length += text.start[length] == '\\' ? 2 : 1;
    return length + 1 < text.length ? length : text.length;
}

string_list lanes_call_stack(const struct lanes *lanes, uint32_t label, size_t limit)
{
    const struct json_slice code = label_part(lanes, label, LABEL_CODE);
    string_list calls = {0};
    for (size_t at = 0; at < code.length && calls.count < limit;) {
        const size_t length =
            first_line_length((struct json_slice){code.start + at, code.length - at});
        if (length > 0)
            ARRAY_PUSH(&calls, scan_decode((struct json_slice){code.start + at, length}));
        at += length + strlen("\\n");
    }
    return calls;
}

void interval_text_free(struct interval_text *text)
{
    free(text->name);
    free(text->address);
    free(text->code);
    free(text->detail);
}
