#include "runtime/layout/missing.h"

#include "base/buffer.h"

static bool is_listed(const name_list *names, const struct name *name)
{
    ARRAY_EACH (listed, names)
        if (*listed == name)
            return true;
    return false;
}

static void add_part(name_list *names, const struct lookup *lookups, enum part part)
{
    for (size_t i = 0; i < NAME_COUNT; i++)
        if (NAMES[i].part == part && !lookups[i].found && lookups[i].tried.count > 0 &&
            !is_listed(names, &NAMES[i]))
            ARRAY_PUSH(names, &NAMES[i]);
}

/* How far the build is from providing it in this way: a renamed part is nearer than an absent one.
 */
static int distance(const struct layout *layout, const struct capability_way *way)
{
    int sum = 0;
    for (const enum part *part = way->needs; *part != PART_NONE; part++)
        sum += (int)PRESENT_WHOLE - (int)layout->parts[*part];
    return sum;
}

void missing_names(name_list *names, const struct layout *layout, const struct lookup *lookups,
                   enum capability capability)
{
    const struct capability_way *ways = CAPABILITIES[capability].ways;
    for (int wanted = 1; wanted <= (int)PRESENT_WHOLE * WAY_PART_LIMIT; wanted++)
        for (const struct capability_way *way = ways; way < ways + WAY_LIMIT; way++) {
            if (distance(layout, way) != wanted || capability_way_is_ruled_out(way, layout->parts))
                continue;
            for (const enum part *part = way->needs; *part != PART_NONE; part++)
                add_part(names, lookups, *part);
        }
}

char *missing_summary(const struct layout *layout, const struct lookup *lookups)
{
    static const enum capability GRAVEST_FIRST[] = {
        CAN_DEVICE,         CAN_RUNS,     CAN_STATS_FLAG, CAN_RECORD_STORE,
        CAN_CURRENT_BUFFER, CAN_DEP_POOL, CAN_OUTCOME,    CAN_START_TIME};
    char *summary = NULL;
    for (size_t i = 0; i < COUNT_OF(GRAVEST_FIRST) && !summary; i++) {
        const enum capability capability = GRAVEST_FIRST[i];
        name_list names = {0};
        if (!layout->can[capability])
            missing_names(&names, layout, lookups, capability);
        const struct name *name = names.count ? names.items[0] : NULL;
        const bool is_old = (capability == CAN_DEP_POOL && layout->is_before_dep_pool) ||
                            (capability != CAN_RUNS && name && name->part == PART_CONTEXT);
        if (name && !is_old) {
            const struct lookup *lookup = &lookups[name - NAMES];
            summary =
                memory_format("this build of the runtime has no %s%s, so %s; see scopetop doctor",
                              lookup->misshapen ? "readable " : "", lookup->tried.items[0],
                              CAPABILITIES[capability].loss);
        }
        ARRAY_FREE(&names);
    }
    return summary;
}

char *missing_describe_build(const struct layout *layout, const char *build_id)
{
    struct buffer text = {0};
    const char *separator = ", without: ";
    buffer_add_text(&text, *build_id ? build_id : "no build id");
    for (enum capability capability = 0; capability < CAPABILITY_COUNT; capability++) {
        if (layout->can[capability] || CAPABILITIES[capability].platforms != ON_ANY)
            continue;
        buffer_format(&text, "%s%s", separator, CAPABILITIES[capability].label);
        separator = ", ";
    }
    return buffer_release(&text);
}
