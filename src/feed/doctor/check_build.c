#include "feed/doctor/check_build.h"

#include <string.h>

#include "base/text.h"
#include "runtime/layout/missing.h"

static const char FIX_BY_LAYOUT[] =
    "if the runtime has renamed one of these, write \"KEY = NEW_PATH\" in a file and pass it with "
    "--layout; if this build never had it, update the runtime";
static const char FIX_BY_DEVICE_LIBRARY[] = "keep the simulator's libaicpu_kernel.so beside "
                                            "libhost_runtime.so, built with -g and unstripped";

struct build {
    const struct library *host;
    const struct library *device;
    const char *platform;
    bool is_simulator;
    bool has_rings; /* the host_build_graph runtime has none */
};

static void add_name(missing_name_list *list, const struct name *name, const struct lookup *lookups)
{
    const struct lookup *lookup = &lookups[name - NAMES];
    struct missing_name missing = {.key = name->key, .is_misshapen = lookup->misshapen};
    ARRAY_EACH (path, &lookup->tried)
        ARRAY_PUSH(&missing.looked_for, text_copy_safe(*path));
    ARRAY_PUSH(list, missing);
}

/* Returns what the user can do about it, "" if nothing, or NULL if the platform allows it. */
static const char *platform_limit(const struct build *build, enum capability capability)
{
    const enum platforms platforms = CAPABILITIES[capability].platforms;
    if (platforms == (build->is_simulator ? ON_HARDWARE : ON_SIMULATORS) ||
        (capability == CAN_DIRECT_READINGS && !build->has_rings))
        return "";
    if (capability != CAN_CURRENT_BUFFER || build->is_simulator)
        return NULL;
    if (!build->platform || strcmp(build->platform, "a2a3") != 0)
        return "";
    return build->host->layout.can[capability]
               ? "start the job under scopetop record --tap, which reads it from inside"
               : NULL;
}

static struct capability_check check_capability(const struct build *build,
                                                enum capability capability)
{
    const struct capability_row *row = &CAPABILITIES[capability];
    const struct library *library =
        part_library(row->ways[0].needs[0]) == LIBRARY_HOST ? build->host : build->device;
    const char *limit = platform_limit(build, capability);
    struct capability_check check = {.key = row->key, .label = row->label};
    if (!limit && library && library->layout.can[capability])
        return check;

    check.loss = row->loss;
    check.availability = limit ? NOT_ON_THIS_PLATFORM : UNAVAILABLE;
    if (limit || !library) {
        check.fix = !limit ? FIX_BY_DEVICE_LIBRARY : *limit ? limit : NULL;
        return check;
    }
    if (row->builds_on != capability && !library->layout.can[row->builds_on]) {
        check.needs = CAPABILITIES[row->builds_on].label;
        return check;
    }
    name_list names = {0};
    missing_names(&names, &library->layout, library->lookups, capability);
    ARRAY_EACH (name, &names)
        add_name(&check.names, *name, library->lookups);
    ARRAY_FREE(&names);
    check.fix = FIX_BY_LAYOUT;
    return check;
}

static bool is_reported(const struct subject *subject, const struct name *name)
{
    ARRAY_EACH (capability, &subject->capabilities)
        ARRAY_EACH (missing, &capability->names)
            if (missing->key == name->key)
                return true;
    return false;
}

static void add_other_names(struct subject *subject, const struct library *library)
{
    for (size_t i = 0; library && i < NAME_COUNT; i++)
        if (!library->lookups[i].found && library->lookups[i].tried.count > 0 &&
            !is_reported(subject, &NAMES[i]))
            add_name(&subject->other_names, &NAMES[i], library->lookups);
}

void check_build(struct subject *subject, const struct library *host, const struct library *device)
{
    const struct build build = {
        .host = host,
        .device = device,
        .platform = subject->platform,
        .is_simulator = subject->platform ? strstr(subject->platform, "sim") != NULL
                                          : layout_has(&host->layout, PART_DEVICE_LIBRARY),
        .has_rings = !strstr(subject->library, "/host_build_graph/"),
    };
    subject->build_id = *host->build_id ? memory_copy_text(host->build_id) : NULL;
    subject->is_readable |= host->layout.can[CAN_DEVICE];
    for (enum capability capability = 0; capability < CAPABILITY_COUNT; capability++)
        ARRAY_PUSH(&subject->capabilities, check_capability(&build, capability));
    add_other_names(subject, host);
    add_other_names(subject, build.is_simulator && build.has_rings ? device : NULL);
}
