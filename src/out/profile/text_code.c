/* The text of what concerns the kernel's code: its timeline, hot spots and on-chip memory. */
#include "out/profile/text_parts.h"

enum {
    SPOTS_SHOWN = 20
};

static void print_counters(FILE *out, const struct lanes *timeline)
{
    struct lineup lineup = {.alignments = "lrrr"};
    lineup_add_titles(&lineup, "counter|samples|mean|max");
    ARRAY_EACH (counter, &timeline->counters) {
        lineup_add(&lineup, counter->name);
        lineup_add_measure(&lineup, (double)counter->samples, MEASURE_PLAIN);
        lineup_add_measure(&lineup, counter->sum / (double)counter->samples, MEASURE_PLAIN);
        lineup_add_measure(&lineup, counter->max, MEASURE_PLAIN);
    }
    fputc('\n', out);
    lineup_print(&lineup, out);
}

void text_timeline(FILE *out, const struct profile *profile)
{
    const struct lanes *const timeline = &profile->timeline;
    struct lineup lineup = {.alignments = "llrrrrr"};
    fprintf(out, "  %s\n\n", wording_timeline(timeline).text);
    lineup_add_titles(&lineup, "core|pipe|events|busy|share|waiting|share");
    ARRAY_EACH (lane, &timeline->lanes) {
        const struct track *const tracks[] = {&lane->work, &lane->waits};
        lineup_add(&lineup, lane->core);
        lineup_add(&lineup, lane->pipe);
        lineup_add_measure(&lineup, (double)lane_event_count(lane), MEASURE_PLAIN);
        for (size_t i = 0; i < COUNT_OF(tracks); i++) {
            lineup_add_measure(&lineup, tracks[i]->whole.total, MEASURE_MICROSECONDS);
            lineup_add_measure(&lineup, lanes_share(timeline, tracks[i]), MEASURE_FRACTION);
        }
    }
    lineup_print(&lineup, out);
    if (timeline->counters.count > 0)
        print_counters(out, timeline);
}

static void print_spots(FILE *out, const char *title, const struct spot_list *list)
{
    const size_t count = list->spots.count;
    if (count == 0)
        return;
    struct lineup lineup = {.alignments = "rrrlllll"};
    fprintf(out, "  %s, by %s\n", title, wording_cost_title(list->ranked_by));
    lineup_add_titles(&lineup, "share|cycles|executed|||||");
    for (size_t i = 0; i < count && i < SPOTS_SHOWN; i++) {
        const struct hot_spot *const spot = &list->spots.items[i];
        const char *const words[] = {spot->address, spot->pipe, spot->location, spot->text};
        lineup_add_measure(&lineup, spot_share(list, spot), MEASURE_FRACTION);
        lineup_add_measure(&lineup, spot->costs[COST_CYCLES], MEASURE_PLAIN);
        lineup_add_measure(&lineup, spot->costs[COST_EXECUTED], MEASURE_PLAIN);
        for (size_t word = 0; word < COUNT_OF(words); word++)
            lineup_add(&lineup, words[word] ? words[word] : "");
        ARRAY_PUSH(&lineup.cells, wording_spot_extras(list, spot));
    }
    lineup_print(&lineup, out);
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
    struct lineup lineup = {.alignments = "rrl"};
    fputs("  Stall reasons\n", out);
    lineup_add_titles(&lineup, "share|samples|");
    ARRAY_EACH (reason, &hot->stalls) {
        lineup_add_measure(&lineup, stall_share(hot, reason), MEASURE_FRACTION);
        lineup_add_measure(&lineup, reason->samples, MEASURE_PLAIN);
        lineup_add(&lineup, reason->name);
    }
    lineup_print(&lineup, out);
}

static void print_scope(FILE *out, const struct onchip_scope *scope)
{
    fprintf(out, "  %s: %s\n", scope->name, wording_onchip_peak(scope).text);
    if (scope->failed)
        fprintf(out, "  FAILED: %s\n", wording_or_missing(scope->error));
    struct lineup lineup = {.alignments = "lrllll"};
    lineup_add_titles(&lineup, "buffer|size|at|live||");
    ARRAY_EACH (allocation, &scope->allocations) {
        lineup_add(&lineup, allocation->buffer);
        lineup_add(&lineup, format_size(allocation->bytes).text);
        lineup_add(&lineup, wording_offsets(allocation).text);
        lineup_add(&lineup, wording_lifetime(allocation).text);
        lineup_add(&lineup, allocation->temporary ? "temporary" : "");
        lineup_add(&lineup, allocation->location ? allocation->location : "");
    }
    lineup_print(&lineup, out);
}

void text_onchip(FILE *out, const struct profile *profile)
{
    ARRAY_EACH (scope, &profile->onchip.scopes) {
        if (scope != profile->onchip.scopes.items)
            fputc('\n', out);
        print_scope(out, scope);
    }
}
