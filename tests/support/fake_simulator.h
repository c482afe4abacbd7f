/* A simulator's tasks, cores and kernel images in our own memory, for the readers of those. */
#pragma once

#include <elf.h>

#include "runtime/read/run_mark.h"
#include "runtime/read/tasks.h"

enum {
    FAKE_BASE = 0x100000, /* the address at which readers see struct fake_simulator */
    FAKE_WINDOW = 512,
    FAKE_CORES = 6,
    FAKE_KERNELS = 4,
    FAKE_LINKS = 4 * FAKE_WINDOW,
};

struct fake_slot {
    uint64_t consumers, payload, descriptor;
    int32_t state, producers_done, producers;
    int16_t blocks_done, blocks;
};

struct fake_image {
    uint64_t size, unused[7];
    Elf64_Ehdr header;
    Elf64_Shdr sections[2];
    Elf64_Sym symbols[2];
    char strings[48];
};

/* Every pointer in it is an address from FAKE_AT(). */
struct fake_simulator {
    struct {
        uint64_t completed, count;
        struct {
            uint64_t running, queued, unit;
        } cores[FAKE_CORES];
    } executor;
    struct {
        uint64_t head, tail, window, slots, descriptors;
    } rings[RUNTIME_RINGS];
    struct {
        uint64_t first_buffer;
    } runner;
    struct {
        uint64_t next, key, program;
    } buffer;
    struct {
        uint32_t count, unused, ids[FAKE_KERNELS], offsets[FAKE_KERNELS];
        struct fake_image images[FAKE_KERNELS];
    } program;
    struct fake_slot slots[RUNTIME_RINGS][FAKE_WINDOW];
    struct {
        uint64_t consumer, next;
    } links[FAKE_LINKS];
    struct {
        uint64_t count, edges[2];
    } payloads[RUNTIME_RINGS][FAKE_WINDOW];
    struct {
        uint64_t id;
        int32_t kernels[4];
    } descriptors[RUNTIME_RINGS][FAKE_WINDOW];
    size_t link_count;
    char rest_of_page[4096];
};

extern struct fake_simulator fake;

/* If set, it is called before each read, and may change anything. */
extern void (*fake_before_read)(void);

#define FAKE_AT(lvalue) (FAKE_BASE + (uint64_t)((const char *)&(lvalue) - (const char *)&fake))

/* Idle cores and empty rings, which start close to the end of their windows. */
void fake_reset(void);
void fake_load_kernel(int kernel, const char *source);

/* Tasks are known by the runtime's ids. Even kernels are for cube cores, and odd ones for vector.
 */
int64_t fake_submit(int ring, int kernel);
void fake_depend(int64_t consumer, int64_t producer);
void fake_dispatch(int64_t task, int core); /* on a busy core it is queued */
struct fake_slot *fake_slot(int64_t task);

bool fake_read_tasks(struct task_state *state, const struct task_state *earlier, int64_t since);
void fake_read_names(struct kernel_names *names);
