#include "support/fake_simulator.h"

#include <stdio.h>
#include <string.h>

#include "runtime/read/kernel_images.h"

struct fake_simulator fake;
void (*fake_before_read)(void);

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): the arguments name members
// clang-format off
#define IN(object, member) {offsetof(__typeof__(fake.object), member), sizeof fake.object.member, 0, 0}
#define EACH(object, array, member) {offsetof(__typeof__(fake.object), array[0] member), \
    sizeof fake.object.array[0] member, COUNT_OF(fake.object.array), sizeof fake.object.array[0]}
#define RINGS(member) {offsetof(__typeof__(fake.rings[0]), member), 8, RUNTIME_RINGS, sizeof fake.rings[0]}
// clang-format on

static const struct layout LAYOUT = {
    .parts = {[PART_IMAGES] = PRESENT_WHOLE},
    .images = {.buffers = {IN(runner, first_buffer), 8},
               .program = {0, 8, 0, 0},
               .kernels = {IN(program, count), EACH(program, ids, ), EACH(program, offsets, ),
                           IN(program, images)},
               .kernel = IN(program.images[0], size),
               .image_size = IN(program.images[0], size)},
    .device = {
        .executor = FAKE_BASE,
        .completed = IN(executor, completed),
        .core_slot = EACH(executor, cores, .running),
        .slot_task = IN(slots[0][0], descriptor),
        .task_id = IN(descriptors[0][0], id),
        .tasks = {
            .rings = {RINGS(head), RINGS(tail), RINGS(window), RINGS(slots), RINGS(descriptors)},
            .cores = {IN(executor, count), EACH(executor, cores, .queued),
                      EACH(executor, cores, .unit)},
            .slot = {{0, sizeof(struct fake_slot), 0, 0},
                     IN(slots[0][0], state),
                     IN(slots[0][0], producers_done),
                     IN(slots[0][0], producers),
                     IN(slots[0][0], blocks_done),
                     IN(slots[0][0], blocks),
                     IN(slots[0][0], consumers),
                     IN(slots[0][0], payload)},
            .descriptor = {0, sizeof fake.descriptors[0][0], 0, 0},
            .kernels = EACH(descriptors[0][0], kernels, ),
            .link = {IN(links[0], consumer), IN(links[0], next)},
            .inputs = {IN(payloads[0][0], count), EACH(payloads[0][0], edges, )},
        }}};
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

static bool read_fake(void *context, uint64_t address, void *out, size_t length)
{
    (void)context;
    if (fake_before_read)
        fake_before_read();
    if (address < FAKE_BASE || length > sizeof fake || address - FAKE_BASE > sizeof fake - length)
        return false;
    memcpy(out, (const char *)&fake + (address - FAKE_BASE), length);
    return true;
}

static const struct remote REMOTE = {.read = read_fake};

void fake_reset(void)
{
    memset(&fake, 0, sizeof fake);
    fake_before_read = NULL;
    fake.executor.count = FAKE_CORES;
    for (int ring = 0; ring < RUNTIME_RINGS; ring++) {
        fake.rings[ring].head = fake.rings[ring].tail = FAKE_WINDOW - 2;
        fake.rings[ring].window = FAKE_WINDOW;
        fake.rings[ring].slots = FAKE_AT(fake.slots[ring]);
        fake.rings[ring].descriptors = FAKE_AT(fake.descriptors[ring]);
    }
    fake.runner.first_buffer = FAKE_AT(fake.buffer);
    fake.buffer.program = FAKE_AT(fake.program);
}

void fake_load_kernel(int kernel, const char *source)
{
    const uint32_t index = fake.program.count++;
    const size_t start = offsetof(struct fake_image, header);
    struct fake_image *const image = &fake.program.images[index];
    fake.program.ids[index] = (uint32_t)kernel;
    fake.program.offsets[index] = index * (uint32_t)sizeof *image;
    *image = (struct fake_image){
        .size = sizeof *image - start,
        .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64},
                   .e_shoff = offsetof(struct fake_image, sections) - start,
                   .e_shnum = 2},
        .sections = {{.sh_type = SHT_SYMTAB,
                      .sh_link = 1,
                      .sh_size = sizeof image->symbols,
                      .sh_offset = offsetof(struct fake_image, symbols) - start},
                     {.sh_size = sizeof image->strings,
                      .sh_offset = offsetof(struct fake_image, strings) - start}},
        .symbols = {{.st_info = STT_FILE}, {.st_info = STT_FILE, .st_name = 16}},
        .strings = "crtstuff.c"};
    snprintf(image->strings + 16, sizeof image->strings - 16, "%s", source);
}

#define OF_TASK(array, task) fake.array[task_id_ring(task)][task_id_number(task) % FAKE_WINDOW]

struct fake_slot *fake_slot(int64_t task)
{
    return &OF_TASK(slots, task);
}

int64_t fake_submit(int ring, int kernel)
{
    const int64_t task = task_id_of(ring, (int64_t)fake.rings[ring].head++);
    OF_TASK(descriptors, task).id = (uint64_t)task;
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        OF_TASK(descriptors, task).kernels[unit] = unit == kernel % 2 ? kernel : -1;
    *fake_slot(task) = (struct fake_slot){.payload = FAKE_AT(OF_TASK(payloads, task)),
                                          .descriptor = FAKE_AT(OF_TASK(descriptors, task)),
                                          .producers_done = 1,
                                          .producers = 1,
                                          .blocks = 1};
    return task;
}

void fake_depend(int64_t consumer, int64_t producer)
{
    const uint64_t waits_and_retains = 3;
    __typeof__(fake.payloads[0][0]) *const payload = &OF_TASK(payloads, consumer);
    if (payload->count < COUNT_OF(payload->edges))
        payload->edges[payload->count++] = FAKE_AT(*fake_slot(producer)) | waits_and_retains;
    if (fake_slot(producer)->state != 0)
        return;
    fake_slot(consumer)->producers++;
    fake.links[fake.link_count].consumer = FAKE_AT(*fake_slot(consumer));
    fake.links[fake.link_count].next = fake_slot(producer)->consumers;
    fake_slot(producer)->consumers = FAKE_AT(fake.links[fake.link_count]);
    fake.link_count++;
}

void fake_dispatch(int64_t task, int core)
{
    const int clusters = FAKE_CORES / UNIT_COUNT;
    __typeof__(fake.executor.cores[0]) *const state = &fake.executor.cores[core];
    *(state->running ? &state->queued : &state->running) = FAKE_AT(*fake_slot(task));
    state->unit = core < clusters ? UNIT_AIC : UNIT_AIV0 + (uint64_t)(core - clusters) % 2;
}

bool fake_read_tasks(struct task_state *state, const struct task_state *earlier, int64_t since)
{
    const struct task_state none = task_state_new();
    return tasks_read(state, &REMOTE, (struct device){&LAYOUT.device, 0}, FAKE_AT(fake.rings),
                      earlier ? earlier : &none, since);
}

void fake_read_names(struct kernel_names *names)
{
    const struct runner runner = {
        .remote = REMOTE, .layout = &LAYOUT, .address = FAKE_AT(fake.runner)};
    const struct run_mark mark = run_mark_new();
    kernel_images_name(&runner, &mark, names);
}
