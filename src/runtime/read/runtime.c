#include "runtime/read/runtime.h"

#include <string.h>

#include "base/clock.h"

#define LEAST_COST (2 * MILLISECOND)

enum {
    FIRST_REST = 2,
    HASTY_REST = 32,
    LONGEST_REST = 1024, /* so that searching takes a thousandth of a core */
};

static const char *last_of(const char *path, const char *part)
{
    const char *last = NULL;
    for (const char *at = path; (at = strstr(at, part)); at++)
        last = at;
    return last;
}

const char *runtime_platform(const char *path)
{
    static const char *const folders[][2] = {{"/a2a3/sim/", "a2a3sim"},
                                             {"/a5/sim/", "a5sim"},
                                             {"/a2a3/onboard/", "a2a3"},
                                             {"/a5/onboard/", "a5"}};
    const char *platform = NULL;
    const char *nearest = NULL;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *at = last_of(path, folders[i][0]);
        if (at && (!nearest || at > nearest)) {
            nearest = at;
            platform = folders[i][1];
        }
    }
    return platform;
}

/* Hardware that we can't name might be a5, whose stale copy must never pass for live. */
static enum region_access access_on(const char *platform, const struct layout *layout)
{
    if (platform ? strstr(platform, "sim") != NULL : layout_has(layout, PART_DEVICE_LIBRARY))
        return ACCESS_DEVICE_ADDRESS;
    return platform && strcmp(platform, "a2a3") == 0 ? ACCESS_HOST_ADDRESS : ACCESS_NONE;
}

bool runtime_load(struct runtime *runtime, struct library_cache *cache, struct process *process,
                  const struct mapping *mapping, struct remote remote, struct error *error)
{
    uint64_t bias = 0;
    const struct library *library =
        library_load(cache, LIBRARY_HOST, process, mapping, &bias, error);
    if (!library)
        return false;
    runtime->library = library;
    if (!library->layout.can[CAN_DEVICE])
        return error_set(error, "%s", library->problem);
    runtime->model = (struct runner){
        .remote = remote,
        .layout = &library->layout,
        .bias = bias,
        .access = access_on(runtime->platform, &library->layout),
    };
    runtime->rest_factor = FIRST_REST;
    return true;
}

void runtime_free(struct runtime *runtime)
{
    search_free(runtime->search);
    free(runtime->path);
    free(runtime);
}

static bool consider(void *context, uint64_t address)
{
    struct runtime *runtime = context;
    struct runner runner = runtime->model;
    runner.address = address;
    if (!runner_is_plausible(&runner))
        return false;
    runtime->found |= runtime->meet(runtime->context, runtime, runner);
    return true;
}

static void start_search(struct runtime *runtime, struct process *process)
{
    struct mappings mappings = {0};
    process_read_mappings(process, &mappings);
    const struct search_goal goal = {runner_first_word(&runtime->model),
                                     runtime->model.layout->runner.whole.size, consider, runtime};
    runtime->search = search_new(process, &mappings, goal);
    runtime->search_cost = 0;
    runtime->found = false;
    mappings_free(&mappings);
}

static void rest(struct runtime *runtime)
{
    runtime->search_due =
        clock_now() + runtime->rest_factor * figure_max(runtime->search_cost, LEAST_COST);
}

bool runtime_search(struct runtime *runtime, struct process *process, int64_t deadline)
{
    if (!runtime->model.layout || (!runtime->search && clock_now() < runtime->search_due))
        return false;
    const int64_t before = clock_read(CLOCK_THREAD_CPUTIME_ID);
    if (!runtime->search)
        start_search(runtime, process);
    const bool over = search_step(runtime->search, deadline);
    runtime->search_cost += clock_read(CLOCK_THREAD_CPUTIME_ID) - before;
    if (!over)
        return true;

    /* A runner is made soon after the library is loaded; a second one is rare. */
    search_free(runtime->search);
    runtime->search = NULL;
    runtime->searched = true;
    runtime->rest_factor = figure_min(runtime->rest_factor * 2, LONGEST_REST);
    if (runtime->found)
        runtime->rest_factor = figure_max(runtime->rest_factor, LONGEST_REST / 4);
    rest(runtime);
    return false;
}

void runtime_search_afresh(struct runtime *runtime)
{
    runtime->rest_factor = FIRST_REST;
    rest(runtime);
}

void runtime_search_soon(struct runtime *runtime)
{
    const int64_t soon = clock_now() + HASTY_REST * figure_max(runtime->search_cost, LEAST_COST);
    runtime->search_due = figure_min(runtime->search_due, soon);
}
