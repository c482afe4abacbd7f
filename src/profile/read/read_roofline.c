/* Block type 13: roofline charts. */
#include "profile/read/section.h"

static struct roofline_point read_point(const json_object *line)
{
    const json_object *const coordinates = field_of(line, "point");
    return (struct roofline_point){
        .bandwidth_name = field_line(line, "bw_name", "?"),
        .compute_name = field_line(line, "computility_name", "?"),
        .x = number_from_json(list_item(coordinates, 0)),
        .y = number_from_json(list_item(coordinates, 1)),
        .bandwidth = field_number(line, "bw"),
        .ceiling = field_number(line, "computility"),
        .ratio = field_number(line, "ratio"),
    };
}

static bool read_chart(struct profile *profile, json_object *json, struct error *error)
{
    json_object *const lines = field_of(json, "rooflines");
    if (profile->roofline.charts.count == SHEET_LIMIT || list_length(lines) > SHEET_LIMIT)
        return error_set(error, "over the limit of %d charts, or points in one", SHEET_LIMIT);
    struct roofline_chart chart = {.title = field_line(json, "title", "?")};
    LIST_EACH (line, lines)
        ARRAY_PUSH(&chart.points, read_point(line));
    ARRAY_PUSH(&profile->roofline.charts, chart);
    return true;
}

static bool finish(struct profile *profile, json_object *rest, struct error *error)
{
    (void)error;
    profile->roofline.bound = field_line(rest, "advice", NULL);
    roofline_summarise(&profile->roofline);
    return true;
}

static void discard(struct profile *profile)
{
    roofline_free(&profile->roofline);
}

const struct section_reader ROOFLINE_READER = {"roofline", "multiple_rooflines", read_chart, finish,
                                               discard};
