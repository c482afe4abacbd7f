#include "output/report/diff.h"
#include "output/report/run_text.h"
#include "output/report/text_wrap.h"

enum {
    SITES_SHOWN = 12
};

static void write_change(FILE *out, struct label before, struct label after, bool changed)
{
    if (changed)
        fprintf(out, " %9s > %-9s", before.text, after.text);
    else
        fprintf(out, " %9s %11s", before.text, "");
}

static void write_amounts(FILE *out, enum resource resource, int64_t before, int64_t after)
{
    write_change(out, resource_format(resource, before), resource_format(resource, after),
                 before != after);
}

static void write_pools(FILE *out, const struct comparison *comparison)
{
    if (comparison->pools.count > 0)
        fprintf(out, "\n%-15s %9s %21s %16s\n", "Rings", "capacity", "peak", "use");
    ARRAY_EACH (change, &comparison->pools) {
        const struct gauge *const sides = change->sides;
        fprintf(out, "  %-13s", pool_label(change->pool).text);
        write_amounts(out, change->pool.resource, sides[BEFORE].capacity, sides[AFTER].capacity);
        write_amounts(out, change->pool.resource, sides[BEFORE].peak, sides[AFTER].peak);
        fprintf(out, " %4s", format_percent(sides[BEFORE].peak_percent).text);
        if (sides[BEFORE].peak_percent != sides[AFTER].peak_percent)
            fprintf(out, " > %s", format_percent(sides[AFTER].peak_percent).text);
        fputs("\n", out);
    }
}

static void write_sites(FILE *out, const struct comparison *comparison)
{
    const size_t count = comparison->sites.count;
    if (count > 0)
        fprintf(out, "\n%-15s %9s %21s %11s site\n", "Sites", "one scope", "peak", "");
    for (size_t i = 0; i < count && i < SITES_SHOWN; i++) {
        const struct site_change *const change = &comparison->sites.items[i];
        fprintf(out, "  %-13s", pool_label(change->pool).text);
        write_amounts(out, change->pool.resource, change->largest[BEFORE], change->largest[AFTER]);
        write_amounts(out, change->pool.resource, change->peak[BEFORE], change->peak[AFTER]);
        fprintf(out, " %s\n", change->site);
    }
    if (count > SITES_SHOWN)
        fprintf(out, "  and %zu smaller changes; --json has them all\n", count - SITES_SHOWN);
}

static void write_durations(FILE *out, int64_t before, int64_t after)
{
    write_change(out, format_duration(before), format_duration(after), true);
}

static void write_times(FILE *out, const struct comparison *comparison)
{
    if (comparison->times.count > 0)
        fprintf(out, "\n%-15s %9s %21s %17s\n", "Run times", "median", "p99", "runs");
    ARRAY_EACH (change, &comparison->times) {
        const struct program_summary *const named =
            change->after.count > 0 ? &change->after : &change->before;
        fprintf(out, "  program %-5.5s", named->name.text);
        write_durations(out, change->before.median, change->after.median);
        write_durations(out, change->before.p99, change->after.p99);
        fprintf(out, " %5s > %s\n", format_count(change->before.count).text,
                format_count(change->after.count).text);
    }
}

static void write_comparison(FILE *out, const struct comparison *comparison)
{
    text_wrap(out, "", comparison->conclusion);
    for (int side = 0; side < SIDES; side++) {
        const struct verdict *const verdict = &comparison->verdicts[side];
        fputs(side == BEFORE ? "\nBefore  " : "After   ", out);
        run_text_write_name(out, comparison->snapshots[side].run);
        fprintf(out, "        %s (%s), %s records\n", verdict_kind_key(verdict->kind),
                confidence_key(verdict->confidence),
                format_exact(comparison->snapshots[side].totals.records).text);
        text_wrap(out, "        ", verdict->summary);
    }
    write_times(out, comparison);
    write_pools(out, comparison);
    write_sites(out, comparison);
}

void diff_text_write(FILE *out, struct comparison *const *comparisons, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            text_write_rule(out);
        write_comparison(out, comparisons[i]);
    }
}
