#include "profile/profile.h"

#include "base/text.h"

enum {
    NOTE_LIMIT = 32
};

static void kernel_details_clear(struct kernel_details *kernel)
{
    free(kernel->name);
    free(kernel->soc);
    free(kernel->op_type);
    sheets_free(&kernel->durations);
    *kernel = (struct kernel_details){
        .duration = MISSING,
        .block_dim = UNKNOWN,
        .mix_block_dim = UNKNOWN,
        .device = UNKNOWN,
        .pid = UNKNOWN,
        .frequency = MISSING,
        .rated_frequency = MISSING,
    };
}

struct profile *profile_new(struct profile_origin origin)
{
    struct profile *const profile = memory_new(1, sizeof *profile);
    profile->origin = origin;
    profile->cut_at = UNKNOWN;
    kernel_details_clear(&profile->kernel);
    return profile;
}

void profile_origin_free(struct profile_origin *origin)
{
    free(origin->path);
    free(origin->kernel);
    free(origin->core);
    *origin = (struct profile_origin){0};
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    profile_origin_free(&profile->origin);
    ARRAY_FREE(&profile->blocks);
    string_list_free(&profile->notes);
    string_list_free(&profile->advice);
    kernel_details_clear(&profile->kernel);
    occupancy_free(&profile->occupancy);
    sheets_free(&profile->pipe_use);
    sheets_free(&profile->pipe_counts);
    sheets_free(&profile->paths);
    sheets_free(&profile->memory_tables);
    cache_free(&profile->cache);
    roofline_free(&profile->roofline);
    lanes_free(&profile->timeline);
    hot_spots_free(&profile->hot_spots);
    onchip_free(&profile->onchip);
    block_metrics_free(&profile->csv.metrics);
    spot_totals_free(&profile->csv.instructions);
    spot_totals_free(&profile->csv.lines);
    free(profile);
}

void profile_list_free(profile_list *profiles)
{
    ARRAY_EACH (profile, profiles)
        profile_free(*profile);
    ARRAY_FREE(profiles);
}

void profile_note(struct profile *profile, const char *format, ...)
{
    if (profile->notes.count == NOTE_LIMIT)
        ARRAY_PUSH(&profile->notes, memory_copy_text("further notes are left out"));
    if (profile->notes.count > NOTE_LIMIT)
        return;
    struct buffer note = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&note, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(&profile->notes, text_copy_safe(buffer_text(&note)));
    buffer_free(&note);
}

bool profile_has(const struct profile *profile, enum profile_section section)
{
    const struct hot_spots *const spots = &profile->hot_spots;
    switch (section) {
    case SECTION_BASIC:
        return profile->kernel.present;
    case SECTION_OCCUPANCY:
        return profile->occupancy.subcores.count > 0;
    case SECTION_COMPUTE:
        return profile->pipe_use.sheets.count + profile->pipe_counts.sheets.count > 0;
    case SECTION_MEMORY:
        return profile->paths.sheets.count + profile->memory_tables.sheets.count > 0;
    case SECTION_CACHE:
        return profile->cache.rows.count + profile->cache.lines.cells.count > 0;
    case SECTION_ROOFLINE:
        return profile->roofline.charts.count > 0;
    case SECTION_TIMELINE:
        return profile->timeline.lanes.count + profile->timeline.counters.count > 0;
    case SECTION_HOT_SPOTS:
        return spots->instructions.spots.count + spots->lines.spots.count + spots->stalls.count > 0;
    case SECTION_ONCHIP:
        return profile->onchip.scopes.count > 0;
    default:
        return false;
    }
}

bool profile_is_empty(const struct profile *profile)
{
    for (enum profile_section section = 0; section < SECTION_COUNT; section++) {
        if (profile_has(profile, section))
            return false;
    }
    return true;
}

const char *profile_name(const struct profile *profile)
{
    if (profile->kernel.name)
        return profile->kernel.name;
    return profile->origin.kernel ? profile->origin.kernel : profile->onchip.kernel;
}

int64_t profile_device(const struct profile *profile)
{
    return figure_or(profile->origin.device, profile->kernel.device);
}

double profile_duration(const struct profile *profile)
{
    const double duration = profile->kernel.duration;
    return isnan(duration) ? lanes_length(&profile->timeline) : duration;
}

int64_t profile_block_count(const struct profile *profile)
{
    const size_t listed = profile->kernel.durations.blocks.count;
    return listed > 0 ? (int64_t)listed : profile->kernel.block_dim;
}

const struct sheet *profile_block_durations(const struct profile *profile)
{
    const struct sheet_set *const durations = &profile->kernel.durations;
    return durations->sheets.count > 0 ? durations->sheets.items : NULL;
}
