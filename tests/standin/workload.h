/* The records that the stand-in writes, as a formula that tests can evaluate too. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * Inside the root scope, each layer is six records: standin.cpp:10 (ring 1), :20 (ring 2) and :30
 * (ring 3) begin and then end. So record 3 + 6n leaves all four scopes open.
 */
enum {
    WORKLOAD_RINGS = 4,
    WORKLOAD_LAYER_RECORDS = 6,
    WORKLOAD_TASK_BYTES = 4096,
    WORKLOAD_HEAP_CAPACITY = 1 << 20,
    WORKLOAD_DEP_POOL_CAPACITY = 1024,
    WORKLOAD_TENSORMAP_CAPACITY = 65536,
    WORKLOAD_RECLAIM_LAYERS = 8,
    WORKLOAD_LAYERS_TO_FILL = 42, /* at 3 tasks a layer, 126 of ring 3's 128 slots */
};

struct workload {
    uint64_t epoch;
    uint64_t records;     /* even, and at least 2 */
    uint64_t deadlock_at; /* ring 3's window is full at this many records; 0 for never */
};

struct workload_record {
    const char *file;
    int32_t line;
    bool is_end;
    int16_t depth; /* and ring */
    int32_t task_tail;
    int32_t task_head;
    int32_t tensormap; /* differs between neighbouring epochs, so that mixed runs show */
};

static inline int32_t workload_window(int ring)
{
    static const int32_t windows[WORKLOAD_RINGS] = {16, 64, 256, 128};
    return windows[ring];
}

static inline uint64_t workload_reclaimed_layers(const struct workload *workload, uint64_t layer,
                                                 int ring)
{
    const uint64_t reclaimed = layer - layer % WORKLOAD_RECLAIM_LAYERS;
    if (workload->deadlock_at == 0 || ring != WORKLOAD_RINGS - 1)
        return reclaimed;
    const uint64_t last = workload->deadlock_at / WORKLOAD_LAYER_RECORDS;
    const uint64_t stuck = last > WORKLOAD_LAYERS_TO_FILL ? last - WORKLOAD_LAYERS_TO_FILL : 0;
    return reclaimed < stuck ? reclaimed : stuck;
}

static inline struct workload_record workload_record_at(const struct workload *workload,
                                                        uint64_t index)
{
    struct workload_record record = {"(unknown)", 0, index != 0, 0, 0, 0, 0};
    record.tensormap = (int32_t)(workload->epoch % 1000 + index % 47);
    if (index == 0 || index == workload->records - 1)
        return record;

    const uint64_t layer = (index - 1) / WORKLOAD_LAYER_RECORDS;
    const uint64_t step = (index - 1) % WORKLOAD_LAYER_RECORDS;
    const uint64_t left = workload->records - 2 - layer * WORKLOAD_LAYER_RECORDS;
    const uint64_t length = left < WORKLOAD_LAYER_RECORDS ? left : (uint64_t)WORKLOAD_LAYER_RECORDS;
    record.file = "standin.cpp";
    record.is_end = step >= length / 2;
    record.depth = (int16_t)(record.is_end ? length - step : step + 1);
    record.line = 10 * record.depth;
    record.task_head = (int32_t)(layer + (record.is_end ? 1 : 0)) * record.depth;
    record.task_tail =
        (int32_t)workload_reclaimed_layers(workload, layer, record.depth) * record.depth;
    return record;
}
