#include "model/diagnosis/ring_variables.h"

#include <string.h>

#include "model/run/source.h"

const char *ring_knob_name(enum resource resource)
{
    static const char *const NAMES[RING_RESOURCES] = {"ring_task_window", "ring_heap",
                                                      "ring_dep_pool"};
    return NAMES[resource];
}

/* `value` is one size for all rings, or a list. Returns the first ring that got another. */
static int find_other_size(const struct run *run, enum resource resource, const char *value)
{
    for (int ring = 0; ring < RUNTIME_RINGS; ring++) {
        char *end = NULL;
        const int64_t wanted = strtoll(value, &end, 10);
        const int64_t capacity = capacity_of(&run->capacities, (struct pool){resource, ring});
        if (figure_known(capacity) && capacity != wanted)
            return ring;
        if (*end == ',')
            value = end + 1;
    }
    return NO_RING;
}

static bool check_assignment(string_list *warnings, const struct run *run, enum resource resource,
                             const char *text)
{
    const char *const name = ring_variable_name(resource);
    const char *const found = text ? strstr(text, name) : NULL;
    if (!found || found[strlen(name)] != '=')
        return false;
    const char *const value = found + strlen(name) + 1;
    const int ring = find_other_size(run, resource, value);
    if (ring == NO_RING)
        return false;
    string_list_add(warnings,
                    "%s=%.*s is set, but the run got %s on ring %d. Set %s in its configuration.",
                    name, (int)strcspn(value, " "), value,
                    format_exact(capacity_of(&run->capacities, (struct pool){resource, ring})).text,
                    ring, ring_knob_name(resource));
    return true;
}

static void check_logs(string_list *warnings, const struct snapshot *snapshot,
                       enum resource resource)
{
    struct log_cursor at = {0};
    for (const struct log_entry *entry; (entry = snapshot_next_entry(snapshot, &at));) {
        if (entry->kind != LOG_IGNORED_SETTING || entry->fields[FIELD_RESOURCE] != resource)
            continue;
        if (!figure_known(entry->fields[FIELD_SIZE])) {
            string_list_add(
                warnings,
                "%s is set, but this runtime no longer reads it. Set %s in its configuration.",
                ring_variable_name(resource), ring_knob_name(resource));
            return;
        }
        if (check_assignment(warnings, snapshot->run, resource, entry->text))
            return;
    }
}

void ring_variables_check(string_list *warnings, const struct snapshot *snapshot)
{
    const struct run *const run = snapshot->run;
    for (enum resource resource = 0; resource < RING_RESOURCES; resource++)
        if (!check_assignment(warnings, run, resource, run->source->info.settings))
            check_logs(warnings, snapshot, resource);
}
