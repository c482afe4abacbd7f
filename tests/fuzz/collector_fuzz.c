/*
 * Drives the collector reader over fake memory. It starts as a healthy stalled run; the input
 * chooses a layout, and then what is overwritten, between any two of the reader's reads.
 * A first byte from 160 to 239 chooses a simulator's tasks instead.
 */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "feed/live/reader.h"
#include "fuzz/fuzz.h"
#include "fuzz/fuzz_tasks.h"
#include "model/intake/intake.h"

enum {
    BASE = 0x10000,
    RECORDS = 8, /* in a buffer, and in the store */
    READ_LIMIT = 2000000,
};

struct fake_record {
    char file[8];
    uint64_t tail, head;
    uint16_t line, phase, depth, ring;
    uint64_t epoch;
};

struct fake_buffer {
    uint64_t count, epoch;
    struct fake_record records[RECORDS];
};

static struct memory {
    struct {
        uint64_t first_word, device, enabled, active, sizes_begin, sizes_end, text, text_length;
        uint64_t host_region, device_region, collected, first_mapping, ranges_begin, ranges_end;
        uint64_t begin, end, size, receipt_epoch;
    } runner;
    struct {
        uint64_t magic, runner, epoch, started, result, phase;
    } context;
    struct {
        uint64_t queues[4][2], heads[2], tails[2], waiting, capacities[4], fatal;
        uint64_t buffer, sequence, dropped, total;
    } region;
    struct {
        uint64_t pointer, header, head, tail_pointer, tail, capacity, code;
    } device;
    uint64_t node[3], range[3], sizes[12], blocks[2];
    char text[8];
    struct fake_buffer buffers[2];
    struct fake_record store[2 * RECORDS];
} memory;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name members
// clang-format off
#define AT(member) (BASE + offsetof(struct memory, member))
#define SIZE(member) sizeof(((struct memory *)0)->member)
#define IN(object, member) {(uint32_t)(AT(object.member) - AT(object)), SIZE(object.member), 0, 0}
#define EACH(object, member, count, stride) {(uint32_t)(AT(object.member) - AT(object)), 8, count, stride}
#define WHOLE(member) {0, SIZE(member), 0, 0}
#define VECTOR(begin, end, stride) {IN(runner, begin), IN(runner, begin), IN(runner, end), stride}
#define WORD(index) {8 * (index), 8, 0, 0}
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(bugprone-sizeof-expression): the macros measure members of every type
static const struct layout VECTOR_LAYOUT =
    {
        .runner = {.whole = WHOLE(runner),
                   .device = IN(runner, device),
                   .stats_enabled = IN(runner, enabled),
                   .prefix = {IN(runner, text), false},
                   .sizes_valid = IN(runner, enabled),
                   .sizes = VECTOR(sizes_begin, sizes_end, 1),
                   .registers = IN(runner, active),
                   .active_run = IN(runner, active)},
        .context = {IN(context, magic), IN(context, runner), IN(context, phase), .running = 1,
                    .complete = 2, .epoch = IN(context, epoch), .started = IN(context, started),
                    .result = IN(context, result)},
        .scope_stats =
            {
                .collector = {IN(runner, host_region),
                              IN(runner, device_region),
                              IN(runner, collected),
                              {IN(runner, first_mapping), 8},
                              VECTOR(ranges_begin, ranges_end, SIZE(range))},
                .range = {WORD(0), WORD(1), WORD(2)},
                .header = {{0, (uint32_t)(AT(region.buffer) - AT(region)), 0, 0},
                           EACH(region, queues[0][0], 4, 16),
                           EACH(region, heads, 2, 8),
                           EACH(region, tails, 2, 8),
                           {IN(region, waiting)},
                           {EACH(region, capacities, 4, 8), EACH(region, capacities, 4, 8)},
                           IN(region, fatal)},
                .state = {{0, 32, 0, 0}, WORD(0), WORD(2), .total = WORD(3)},
                .buffer = {WORD(0), {16, SIZE(store[0]), RECORDS, SIZE(store[0])}, WORD(1)},
            },
        .record = {WHOLE(store[0]),
                   IN(store[0], file),
                   IN(store[0], line),
                   IN(store[0], phase),
                   IN(store[0], depth),
                   IN(store[0], ring),
                   {IN(store[0], tail), IN(store[0], tail)},
                   {IN(store[0], head), IN(store[0], head)},
                   IN(store[0], line)},
        .store = {IN(runner, begin), VECTOR(begin, end, SIZE(store[0])),
                  .element = {.whole = WHOLE(store[0])}},
};

static const struct device_layout DEVICE_LAYOUT = {
    .runtime = AT(device.pointer),
    .executor = AT(device),
    .completed = IN(device, head),
    .core_slot = EACH(device, pointer, 2, 8),
    .slot_task = IN(device, header),
    .task_id = IN(device, head),
    .header = IN(device, header),
    .rings = {EACH(device, head, 4, 0),
              IN(device, tail_pointer),
              IN(device, head),
              IN(device, tail),
              IN(device, head),
              IN(device, tail),
              {IN(device, capacity), IN(device, capacity), IN(device, capacity)}},
    .task_tail = WORD(0),
    .status = {IN(device, code), .stall_class = IN(device, code), .stuck_task = IN(device, head)},
};

/* How a build shows its active run. */
enum {
    BY_POINTER,
    BY_CLAIMS,
    BY_REGISTERS
};

static struct layout choose_layout(bool blocks, int active_run)
{
    struct layout layout = VECTOR_LAYOUT;
    for (enum part part = 0; part < PART_COUNT; part++)
        layout.parts[part] = PRESENT_WHOLE;
    layout.parts[PART_RANK] = layout.parts[PART_RUN_STATS_FLAG] = PRESENT_NOT_AT_ALL;
    capabilities_decide(layout.can, layout.parts);
    layout.dep_gen = layout.scope_stats;
    if (active_run == BY_REGISTERS)
        layout.parts[PART_CONTEXT] = PRESENT_NOT_AT_ALL;
    if (active_run == BY_CLAIMS) {
        layout.runner.active_run = (struct field){0};
        layout.runner.claims = (struct context_list_layout){
            {.whole = IN(runner, active), .stride = 8}, IN(runner, enabled), WORD(0)};
        layout.runner.reservations =
            (struct context_list_layout){VECTOR(ranges_begin, ranges_end, 8), .context = WORD(0)};
        layout.results = (struct results_layout){VECTOR(sizes_begin, sizes_end, 24),
                                                 WORD(0),
                                                 {IN(runner, first_mapping), 8},
                                                 WORD(0),
                                                 WORD(0),
                                                 WORD(0),
                                                 WORD(1),
                                                 WORD(2)};
    }
    if (!blocks)
        return layout;
    layout.store.list.stride = 8;
    layout.store.size = (struct field)IN(runner, size);
    layout.store.block_elements = RECORDS - 2;
    layout.store.element.epoch = (struct field)IN(store[0], epoch);
    layout.store.receipts.list =
        (struct list_field){.whole = WHOLE(runner), .stride = SIZE(runner)};
    layout.store.receipts.epoch = layout.store.receipts.open =
        (struct field)IN(runner, receipt_epoch);
    layout.store.receipts.store = (struct field)IN(runner, begin);
    return layout;
}
// NOLINTEND(bugprone-sizeof-expression)

static void lay_out_memory(bool blocks)
{
    const uint64_t begin = blocks ? AT(blocks) : AT(store);
    const uint64_t end = blocks ? AT(blocks[2]) : AT(store[RECORDS]);
    memory = (struct memory){
        .runner = {16, 0, 1, AT(context), AT(sizes), AT(sizes[12]), AT(text), 4, AT(region),
                   AT(region), RECORDS, AT(node), AT(range), AT(range[3]), begin, end, RECORDS, 1},
        .context = {0x534d504c52554e31, AT(runner), 1, 1000, 0, 1},
        .region =
            {{{AT(buffers[0]), 1}}, {0}, {1}, 0, {16, 16, 16, 16}, 0, AT(buffers[1]), 2, 0, 20},
        .device = {AT(device), AT(device), 5, AT(device.tail), 2, 16, 0},
        .node = {0, AT(buffers[0]), AT(buffers[0])},
        .range = {AT(buffers[1]), AT(buffers[2]), AT(buffers[1])},
        .blocks = {AT(store), AT(store[RECORDS - 2])},
        .text = "/out",
        .buffers = {{RECORDS, 1, {{"", 0, 0, 0, 0, 0, 0, 0}}}, {4, 1, {{"", 0, 0, 0, 0, 0, 0, 0}}}},
    };
    for (size_t i = 0; i < (size_t)3 * RECORDS; i++) {
        const uint16_t depth = i > 0;
        const struct fake_record record = {"a.cpp", i / 2, i, 7, depth && i % 2 == 0,
                                           depth,   depth, 1};
        if (i < COUNT_OF(memory.store))
            memory.store[i] = record;
        if (i >= RECORDS)
            memory.buffers[i / RECORDS - 1].records[i % RECORDS] = record;
    }
}

/* Each step is five bytes: reads to let pass first, a word's number (2), a manner, a value. */
static struct script {
    const uint8_t *next;
    const uint8_t *end;
    unsigned reads_since_step;
    long reads;
} script;

static void take_due_steps(void)
{
    for (; script.end - script.next >= 5 && script.next[0] <= script.reads_since_step;
         script.next += 5, script.reads_since_step = 0) {
        const size_t index = (size_t)(script.next[1] | script.next[2] << 8) % (sizeof memory / 8);
        const uint64_t value = script.next[4];
        uint64_t word = 0;
        memcpy(&word, (char *)&memory + 8 * index, sizeof word);
        const uint64_t words[] = {value,
                                  word + value,
                                  word - value,
                                  BASE + 8 * value,
                                  ~value,
                                  value << 56,
                                  word + (value << 8),
                                  word ^ value << 16,
                                  word ^ value << 32,
                                  word ^ value << 48};
        memcpy((char *)&memory + 8 * index, &words[script.next[3] % COUNT_OF(words)], sizeof word);
    }
}

static bool read_memory(void *context, uint64_t address, void *out, size_t length)
{
    (void)context;
    if (++script.reads > READ_LIMIT)
        abort();
    script.reads_since_step++;
    take_due_steps();
    if (address < BASE || length > sizeof memory || address - BASE > sizeof memory - length)
        return false;
    memcpy(out, (char *)&memory + (address - BASE), length);
    return true;
}

static int64_t records_sent;

static bool take(void *session, const struct feed_event *event, struct error *error)
{
    if (event->kind == EVENT_RUN_BEGAN)
        records_sent = 0;
    if (event->kind == EVENT_RECORDS && event->batch->first != records_sent)
        abort();
    if (event->kind == EVENT_RECORDS)
        records_sent += (int64_t)event->batch->count;
    if (!session_take(session, event, error))
        abort();
    return true;
}

static struct device find_device(void *context, const char *path)
{
    (void)context, (void)path;
    return (struct device){&DEVICE_LAYOUT, 0};
}

// NOLINTNEXTLINE(readability-non-const-parameter): the interface's own signature
static void resolve(void *context, char path[PATH_MAX])
{
    (void)context, (void)path;
}

static bool is_alive(void *context)
{
    (void)context;
    return script.reads % 2 == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || size > 1000)
        return 0;
    if (data[0] >= 160 && data[0] < 240) {
        fuzz_tasks(data + 1, size - 1);
        return 0;
    }
    const bool blocks = data[0] & 1;
    const enum region_access access = (enum region_access)(data[0] / 2 % 3);
    const struct layout layout = choose_layout(blocks, data[0] / 6 % 3);
    lay_out_memory(blocks);
    script = (struct script){data + 1, data + size, 0, 0};
    records_sent = 0;

    struct session *session = session_new(SETTINGS_DEFAULT);
    struct event_sender sender = {.sink = {take, session}, .now = SECOND};
    const struct source_info info = source_info_new(SOURCE_PROCESS, "fake");
    const struct runner runner = {{.read = read_memory}, &layout, AT(runner), 0, access};
    const struct reader_host host = {
        .find_device = find_device, .resolve = resolve, .is_alive = is_alive, .root = -1};
    struct reader *reader = reader_new(runner, host, &sender, 1, &info);
    const struct process no_process = {.directory = -1, .memory = -1};
    const struct run_clock_host clock_host = {&no_process, -1, UNKNOWN, UNKNOWN};
    reader->clock_host = &clock_host;
    enum reader_state state = READER_BUSY;
    /* Once the memory stands still, the reader must come to rest. */
    for (int rests = 0; state != READER_DONE && rests < 3; sender.now += 30 * MILLISECOND) {
        state = reader_poll(reader);
        rests += state == READER_WAITING && script.end - script.next < 5;
    }
    if (size == 1 && records_sent != (access == ACCESS_NONE ? RECORDS : 20))
        abort();
    reader_free(reader);
    session_free(session);
    return 0;
}
