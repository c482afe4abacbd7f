/* The text that `profile` prints when it is not on a terminal: the index and the summaries. */
#include "output/profile/profile_report.h"
#include "output/profile/text_parts.h"

static text_part *const PARTS[SECTION_COUNT] = {
    [SECTION_OCCUPANCY] = text_occupancy, [SECTION_COMPUTE] = text_compute,
    [SECTION_MEMORY] = text_memory,       [SECTION_CACHE] = text_cache,
    [SECTION_ROOFLINE] = text_roofline,   [SECTION_TIMELINE] = text_timeline,
    [SECTION_HOT_SPOTS] = text_hot_spots, [SECTION_ONCHIP] = text_onchip,
};

static void print_index(FILE *out, const profile_list *profiles)
{
    struct text_table table = {.alignments = "rrrll"};
    fprintf(out, "%zu profiles, the longest first\n", profiles->count);
    text_table_add_titles(&table, "duration|device|launch|kernel|path");
    ARRAY_EACH (entry, profiles) {
        const struct profile *const profile = *entry;
        text_table_add_measure(&table, profile_duration(profile), MEASURE_MICROSECONDS);
        text_table_add(&table, wording_id(profile_device(profile)).text);
        text_table_add(&table, wording_id(profile->origin.launch).text);
        text_table_add(&table, profile_name(profile));
        text_table_add(&table, profile->origin.path);
    }
    text_table_print(&table, out);
}

static void print_summary(FILE *out, const struct profile *profile)
{
    summary_lines lines = wording_summary(profile);
    fprintf(out, "%s\n", profile->origin.path);
    ARRAY_EACH (line, &lines)
        fprintf(out, "  %-10s %s\n", line->label, line->text);
    summary_lines_free(&lines);
    ARRAY_EACH (note, &profile->notes)
        fprintf(out, "  %-10s %s\n", "note", *note);
    if (profile->advice.count > 0)
        fputs("\nThe profiler's advice\n", out);
    ARRAY_EACH (line, &profile->advice)
        fprintf(out, "  - %s\n", *line);
}

static void print_profile(FILE *out, const struct profile *profile)
{
    print_summary(out, profile);
    text_block_durations(out, profile);
    const char *gap = "\n";
    for (enum profile_section section = 0; section < SECTION_COUNT; section++) {
        if (!profile_has(profile, section)) {
            fprintf(out, "%s%s\n", gap, wording_section_hint(section));
            gap = "";
        } else if (PARTS[section]) {
            fprintf(out, "\n%s\n", wording_section_title(section));
            PARTS[section](out, profile);
            gap = "\n";
        }
    }
    text_by_block(out, profile);
}

void profile_report_text(FILE *out, const profile_list *profiles)
{
    if (profiles->count > 1)
        print_index(out, profiles);
    ARRAY_EACH (profile, profiles) {
        if (profiles->count > 1)
            fputs("\n\n", out);
        print_profile(out, *profile);
    }
}
