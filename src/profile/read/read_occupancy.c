/* Block type 12: the load on each core. */
#include <string.h>

#include "profile/read/section.h"

enum {
    ENGINE_LIMIT = 16
};

static size_t engine_of(struct occupancy *occupancy, const json_object *detail)
{
    char *const name = field_line(detail, "subcore_type", "?");
    for (size_t i = 0; i < occupancy->engines.count; i++) {
        if (strcmp(occupancy->engines.items[i].name, name) == 0) {
            free(name);
            return i;
        }
    }
    ARRAY_PUSH(&occupancy->engines, (struct engine){.name = name});
    return occupancy->engines.count - 1;
}

static bool read_core(struct profile *profile, json_object *core, struct error *error)
{
    struct occupancy *const occupancy = &profile->occupancy;
    LIST_EACH (detail, field_of(core, "core_detail")) {
        const json_object *const simt = field_of(detail, "simt_vf_instructions");
        struct subcore subcore = {
            .core_id = field_count(core, "core_id"),
            .subcore_id = field_count(detail, "subcore_id"),
            .engine = engine_of(occupancy, detail),
            .position = occupancy->subcores.count,
            .values = {
                [OCCUPANCY_CYCLES] = field_number(detail, "cycles"),
                [OCCUPANCY_BYTES] = field_number(detail, "throughput"),
                [OCCUPANCY_HIT_RATE] = field_number(detail, "L2cache_hit_rate"),
                [OCCUPANCY_SIMT_INSTRUCTIONS] = field_number(simt, "instructions"),
                [OCCUPANCY_SIMT_RATE] = field_number(simt, "instruction_per_cycle"),
            }};
        if (subcore.engine >= ENGINE_LIMIT)
            return error_set(error, "over the limit of %d kinds of core", ENGINE_LIMIT);
        subcore.core = subcore.core_id;
        subcore.lane = subcore.subcore_id;
        ARRAY_PUSH(&occupancy->subcores, subcore);
    }
    return true;
}

static bool finish(struct profile *profile, json_object *rest, struct error *error)
{
    (void)error;
    char *const soc = field_line(rest, "soc", profile->kernel.soc);
    occupancy_summarise(&profile->occupancy, soc);
    free(soc);
    return true;
}

static void discard(struct profile *profile)
{
    occupancy_free(&profile->occupancy);
}

const struct section_reader OCCUPANCY_READER = {"occupancy", "op_detail", read_core, finish,
                                                discard};
