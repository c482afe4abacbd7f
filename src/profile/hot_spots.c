#include "profile/hot_spots.h"

#include <string.h>

#include "base/text.h"

enum {
    QUOTE_LIMIT = 400 /* bytes kept of a line of source */
};

static char *quote_line(const char *start, const char *end)
{
    struct buffer safe = {0};
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (end > start && (end[-1] == '\r' || end[-1] == '\n'))
        end--;
    if (end - start > QUOTE_LIMIT)
        end = start + QUOTE_LIMIT;
    while (start < end) {
        const char *const tab = memchr(start, '\t', (size_t)(end - start));
        text_add_safe(&safe, start, (size_t)((tab ? tab : end) - start));
        buffer_add_text(&safe, tab ? " " : "");
        start = tab ? tab + 1 : end;
    }
    return buffer_release(&safe);
}

static bool lies_in(const struct hot_spot *spot, const char *path)
{
    return spot->location && text_starts_with(spot->location, path) &&
           strrchr(spot->location, ':') == spot->location + strlen(path);
}

static void quote_source(struct spot_list *lines, const struct source_file *source)
{
    const char *const text = buffer_text(&source->text);
    ARRAY(uint32_t) starts = {0};
    for (uint32_t at = 0; at < source->text.length; at++) {
        if (at == 0 || text[at - 1] == '\n')
            ARRAY_PUSH(&starts, at);
    }
    ARRAY_PUSH(&starts, (uint32_t)source->text.length);
    ARRAY_EACH (spot, &lines->spots) {
        const bool in_range = spot->line >= 1 && (size_t)spot->line < starts.count;
        if (in_range && !spot->text && lies_in(spot, source->path))
            spot->text =
                quote_line(text + starts.items[spot->line - 1], text + starts.items[spot->line]);
    }
    ARRAY_FREE(&starts);
}

static int compare_spots(const void *left, const void *right, void *cost)
{
    const struct hot_spot *const a = left;
    const struct hot_spot *const b = right;
    const enum spot_cost by = *(const enum spot_cost *)cost;
    const int order = measurement_compare_falling(a->costs[by], b->costs[by]);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

static void rank(struct spot_list *list)
{
    list->total = MISSING;
    for (enum spot_cost cost = 0; cost < COST_COUNT && !(list->total > 0); cost++) {
        list->ranked_by = cost;
        list->total = MISSING;
        ARRAY_EACH (spot, &list->spots)
            list->total = measurement_sum(list->total, spot->costs[cost]);
    }
    if (list->spots.count > 0)
        qsort_r(list->spots.items, list->spots.count, sizeof(struct hot_spot), compare_spots,
                &list->ranked_by);
}

static int compare_stalls(const void *left, const void *right)
{
    const struct stall_reason *const a = left;
    const struct stall_reason *const b = right;
    const int order = measurement_compare_falling(a->samples, b->samples);
    return order ? order : strcmp(a->name, b->name);
}

static void free_sources(struct hot_spots *hot_spots)
{
    ARRAY_EACH (source, &hot_spots->sources) {
        free(source->path);
        buffer_free(&source->text);
    }
    ARRAY_FREE(&hot_spots->sources);
}

void hot_spots_summarise(struct hot_spots *hot_spots)
{
    ARRAY_EACH (source, &hot_spots->sources)
        quote_source(&hot_spots->lines, source);
    free_sources(hot_spots);
    rank(&hot_spots->instructions);
    rank(&hot_spots->lines);
    if (hot_spots->stalls.count > 0)
        qsort(hot_spots->stalls.items, hot_spots->stalls.count, sizeof(struct stall_reason),
              compare_stalls);
}

void spot_list_free(struct spot_list *list)
{
    ARRAY_EACH (spot, &list->spots) {
        free(spot->location);
        free(spot->text);
        free(spot->address);
        free(spot->pipe);
        ARRAY_FREE(&spot->extras);
    }
    ARRAY_FREE(&list->spots);
    catalog_free(&list->column_names);
}

void hot_spots_free(struct hot_spots *hot_spots)
{
    spot_list_free(&hot_spots->instructions);
    spot_list_free(&hot_spots->lines);
    free_sources(hot_spots);
    ARRAY_EACH (reason, &hot_spots->stalls)
        free(reason->name);
    ARRAY_FREE(&hot_spots->stalls);
}

enum spot_cost spot_length_cost(const struct spot_list *list)
{
    return list->ranked_by == COST_TIME ? COST_TIME : COST_CYCLES;
}

double spot_share(const struct spot_list *list, const struct hot_spot *spot)
{
    return measurement_share(spot->costs[list->ranked_by], list->total);
}

double stall_share(const struct hot_spots *hot_spots, const struct stall_reason *reason)
{
    double total = MISSING;
    ARRAY_EACH (each, &hot_spots->stalls)
        total = measurement_sum(total, each->samples);
    return measurement_share(reason->samples, total);
}
