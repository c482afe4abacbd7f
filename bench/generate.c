/*
 * generate RECORDS SEED: writes the scope_stats.jsonl of a healthy, made-up run to standard output.
 *
 * Scopes nest five deep over four rings. Each submits a few tasks, which are reclaimed in order,
 * in bursts, once their scope has closed. Dep pools climb until they are short, and then drop.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    RINGS = 4,
    DEPTHS = 5,
    WINDOW = 2048,
    HEAP = 256 << 20,
    DEP_POOL = 16384,
    TENSORMAP = 65536,
    MOST_TASKS_AT_ONCE = 12,
    SITES_PER_DEPTH = 6,
};

struct position {
    uint64_t tasks;
    uint64_t heap;
    uint64_t deps;
};

struct ring {
    struct position head;
    struct position tail;
    struct position before_task[WINDOW];
};

struct scope {
    unsigned line;
    uint64_t first_task;
};

struct run {
    uint64_t random;
    struct ring rings[RINGS];
    struct scope open[DEPTHS];
    unsigned open_count;
};

/* SplitMix64, so that a seed gives the same file with any libc. */
static uint64_t random_below(struct run *run, uint64_t limit)
{
    uint64_t bits = run->random += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return (bits ^ (bits >> 31)) % limit;
}

static unsigned ring_of(unsigned depth)
{
    return depth < RINGS ? depth : RINGS - 1;
}

/* Moves the tail towards the first task that an open scope holds. */
static void reclaim(struct run *run, unsigned index)
{
    struct ring *ring = &run->rings[index];
    const uint64_t limit = index < run->open_count ? run->open[index].first_task : ring->head.tasks;
    ring->tail.tasks += random_below(run, limit - ring->tail.tasks + 1);

    const struct position *oldest = ring->tail.tasks == ring->head.tasks
                                        ? &ring->head
                                        : &ring->before_task[ring->tail.tasks % WINDOW];
    ring->tail.heap = oldest->heap;
    if (ring->head.deps - ring->tail.deps > DEP_POOL - DEP_POOL / 16)
        ring->tail.deps = oldest->deps;
}

static bool has_room(const struct ring *ring)
{
    return ring->head.tasks - ring->tail.tasks < WINDOW - 1 &&
           ring->head.deps - ring->tail.deps < DEP_POOL - 4;
}

static void submit_tasks(struct run *run)
{
    const unsigned index = ring_of(run->open_count - 1);
    struct ring *ring = &run->rings[index];
    if (!has_room(ring) || random_below(run, 48) == 0)
        reclaim(run, index);

    /* The root's tasks stay to the end, so it submits few. */
    if (index == 0 && ring->head.tasks >= WINDOW / 8)
        return;
    for (uint64_t left = random_below(run, MOST_TASKS_AT_ONCE); left && has_room(ring); left--) {
        ring->before_task[ring->head.tasks++ % WINDOW] = ring->head;
        ring->head.heap += 1024 * random_below(run, 48);
        ring->head.deps += random_below(run, 4);
    }
}

static void print_record(const struct run *run, const char *phase)
{
    const unsigned depth = run->open_count - 1;
    const struct ring *ring = &run->rings[ring_of(depth)];
    uint64_t tensors = 0;
    for (unsigned index = 0; index < RINGS; index++)
        tensors += run->rings[index].head.tasks - run->rings[index].tail.tasks;

    printf("{\"site\": \"%s:%u\", \"phase\": \"%s\", \"depth\": %u, \"ring\": %u, "
           "\"task_window_start\": %" PRIu64 ", \"task_window_end\": %" PRIu64
           ", \"heap_start\": %" PRIu64 ", \"heap_end\": %" PRIu64 ", \"dep_pool_start\": %" PRIu64
           ", \"dep_pool_end\": %" PRIu64 ", \"tensormap\": %" PRIu64 "}\n",
           depth ? "model_orch.cpp" : "(unknown)", run->open[depth].line, phase, depth,
           ring_of(depth), ring->tail.tasks, ring->head.tasks, ring->tail.heap, ring->head.heap,
           ring->tail.deps + 1, ring->head.deps + 1, tensors);
}

static void begin_scope(struct run *run)
{
    const unsigned depth = run->open_count++;
    run->open[depth] = (struct scope){
        .line = depth ? 40 * depth + 5 * (unsigned)random_below(run, SITES_PER_DEPTH) : 0,
        .first_task = run->rings[ring_of(depth)].head.tasks,
    };
    print_record(run, "begin");
}

static void end_scope(struct run *run)
{
    print_record(run, "end");
    run->open_count--;
}

static void print_run(struct run *run, uint64_t total)
{
    /* The chance that the next record opens a scope, by the depth that it would have. */
    static const unsigned PERCENT_OPENING[DEPTHS + 1] = {100, 100, 85, 80, 25, 0};

    printf("{\"version\": 6, \"fatal\": false, \"dropped\": 0, \"total\": %" PRIu64
           ", \"task_window_max\": [%d, %d, %d, %d], \"heap_max\": [%d, %d, %d, %d], "
           "\"dep_pool_max\": [%d, %d, %d, %d], \"tensormap_max\": %d}\n",
           total, WINDOW, WINDOW, WINDOW, WINDOW, HEAP, HEAP, HEAP, HEAP, DEP_POOL, DEP_POOL,
           DEP_POOL, DEP_POOL, TENSORMAP);
    for (uint64_t left = total; left > 0; left--) {
        if (run->open_count > 0)
            submit_tasks(run);
        if (left > run->open_count && random_below(run, 100) < PERCENT_OPENING[run->open_count])
            begin_scope(run);
        else
            end_scope(run);
    }
}

int main(int argc, char **argv)
{
    static struct run run;
    const uint64_t total = argc == 3 ? strtoull(argv[1], NULL, 10) : 0;
    if (total == 0 || total % 2 != 0) {
        fputs("usage: generate RECORDS SEED, with an even number of records\n", stderr);
        return EXIT_FAILURE;
    }
    run.random = strtoull(argv[2], NULL, 10);
    print_run(&run, total);
    if (ferror(stdout) || fclose(stdout) != 0) {
        perror("generate");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
