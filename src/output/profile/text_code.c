/* Text for the sections on the kernel's code: its timeline, hot spots and on-chip memory. */
#include "output/profile/text_parts.h"

enum {
    SPOTS_SHOWN = 20
};

static void print_counters(FILE *out, const struct lanes *timeline)
{
    struct text_table table = {.alignments = "lrrr"};
    text_table_add_titles(&table, "counter|samples|mean|max");
    ARRAY_EACH (counter, &timeline->counters) {
        text_table_add(&table, counter->name);
        text_table_add_measure(&table, (double)counter->samples, MEASURE_PLAIN);
        text_table_add_measure(&table, counter->sum / (double)counter->samples, MEASURE_PLAIN);
        text_table_add_measure(&table, counter->max, MEASURE_PLAIN);
    }
    fputc('\n', out);
    text_table_print(&table, out);
}

void text_timeline(FILE *out, const struct profile *profile)
{
    const struct lanes *const timeline = &profile->timeline;
    struct text_table table = {.alignments = "llrrrrr"};
    fprintf(out, "  %s\n\n", wording_timeline(timeline).text);
    text_table_add_titles(&table, "core|pipe|events|busy|share|waiting|share");
    ARRAY_EACH (lane, &timeline->lanes) {
        const struct track *const tracks[] = {&lane->work, &lane->waits};
        text_table_add(&table, lane->core);
        text_table_add(&table, lane->pipe);
        text_table_add_measure(&table, (double)lane_event_count(lane), MEASURE_PLAIN);
        for (size_t i = 0; i < COUNT_OF(tracks); i++) {
            text_table_add_measure(&table, tracks[i]->whole.total, MEASURE_MICROSECONDS);
            text_table_add_measure(&table, lanes_share(timeline, tracks[i]), MEASURE_FRACTION);
        }
    }
    text_table_print(&table, out);
    if (timeline->counters.count > 0)
        print_counters(out, timeline);
}

static void print_spots(FILE *out, const char *title, const struct spot_list *list)
{
    const size_t count = list->spots.count;
    if (count == 0)
        return;
    const enum spot_cost length = spot_length_cost(list);
    struct text_table table = {.alignments = "rrrlllll"};
    fprintf(out, "  %s, by %s\n", title, wording_cost_title(list->ranked_by));
    text_table_add(&table, "share");
    text_table_add(&table, wording_cost_title(length));
    text_table_add_titles(&table, "executed|||||");
    for (size_t i = 0; i < count && i < SPOTS_SHOWN; i++) {
        const struct hot_spot *const spot = &list->spots.items[i];
        const char *const texts[] = {spot->address, spot->pipe, spot->location, spot->text};
        text_table_add_measure(&table, spot_share(list, spot), MEASURE_FRACTION);
        text_table_add_measure(&table, spot->costs[length], wording_cost_measure(length));
        text_table_add_measure(&table, spot->costs[COST_EXECUTED], MEASURE_PLAIN);
        for (size_t column = 0; column < COUNT_OF(texts); column++)
            text_table_add(&table, texts[column] ? texts[column] : "");
        ARRAY_PUSH(&table.cells, wording_spot_extras(list, spot));
    }
    text_table_print(&table, out);
    if (count > SPOTS_SHOWN)
        fprintf(out, "  and %s more, which --json lists\n",
                format_exact((int64_t)(count - SPOTS_SHOWN)).text);
}

void text_hot_spots(FILE *out, const struct profile *profile)
{
    const struct hot_spots *const hot = &profile->hot_spots;
    print_spots(out, "Instructions", &hot->instructions);
    print_spots(out, "Source lines", &hot->lines);
    if (hot->stalls.count == 0)
        return;
    struct text_table table = {.alignments = "rrl"};
    fputs("  Stall reasons\n", out);
    text_table_add_titles(&table, "share|samples|");
    ARRAY_EACH (reason, &hot->stalls) {
        text_table_add_measure(&table, stall_share(hot, reason), MEASURE_FRACTION);
        text_table_add_measure(&table, reason->samples, MEASURE_PLAIN);
        text_table_add(&table, reason->name);
    }
    text_table_print(&table, out);
}

static void print_scope(FILE *out, const struct onchip_scope *scope)
{
    fprintf(out, "  %s: %s\n", scope->name, wording_onchip_peak(scope).text);
    if (scope->failed)
        fprintf(out, "  FAILED: %s\n", wording_or_missing(scope->error));
    struct text_table table = {.alignments = "lrllll"};
    text_table_add_titles(&table, "buffer|size|at|live||");
    ARRAY_EACH (allocation, &scope->allocations) {
        text_table_add(&table, allocation->buffer);
        text_table_add(&table, format_size(allocation->bytes).text);
        text_table_add(&table, wording_offsets(allocation).text);
        text_table_add(&table, wording_lifetime(allocation).text);
        text_table_add(&table, allocation->temporary ? "temporary" : "");
        text_table_add(&table, allocation->location ? allocation->location : "");
    }
    text_table_print(&table, out);
}

void text_onchip(FILE *out, const struct profile *profile)
{
    ARRAY_EACH (scope, &profile->onchip.scopes) {
        if (scope != profile->onchip.scopes.items)
            fputc('\n', out);
        print_scope(out, scope);
    }
}
