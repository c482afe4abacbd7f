#include "runtime/layout/layout.h"

#include <stdio.h>

#include "base/array.h"
#include "runtime/layout/debug_info.h"

#define VECTOR_BEGIN "_M_impl._M_start"
#define VECTOR_END "_M_impl._M_finish"
#define STRING_BYTES "_M_dataplus._M_p"
#define STRING_LENGTH "_M_string_length"
#define SCOPE_STATS "DeviceRunner.scope_stats_collector_"

// clang-format off
#define NEEDED(member, path) {offsetof(LAYOUT, member), path, false}
#define OPTIONAL(member, path) {offsetof(LAYOUT, member), path, true}
// clang-format on
#define READ(root, table, layout)                                                                  \
    debug_info_fields(info, root, table, COUNT_OF(table), layout, error)

#define LAYOUT struct runner_layout
static const struct wanted_field RUNNER[] = {
    NEEDED(whole, ""),
    NEEDED(device, "device_id_"),
    NEEDED(stats_enabled, "enable_scope_stats_"),
    NEEDED(active_run, "active_native_run_"),
    OPTIONAL(sizes_valid, "prebuilt_runtime_arena_cache_valid_"),
    OPTIONAL(sizes_begin, "prebuilt_runtime_arena_cache_key_." VECTOR_BEGIN),
    OPTIONAL(sizes_end, "prebuilt_runtime_arena_cache_key_." VECTOR_END),
    OPTIONAL(output_prefix.bytes, "output_prefix_." STRING_BYTES),
    OPTIONAL(output_prefix.length, "output_prefix_." STRING_LENGTH),
    OPTIONAL(device_library.bytes, "aicpu_so_path_." STRING_BYTES),
    OPTIONAL(device_library.length, "aicpu_so_path_." STRING_LENGTH),
};
#undef LAYOUT

#define LAYOUT struct context_layout
static const struct wanted_field CONTEXT[] = {
    NEEDED(magic, "magic"),
    NEEDED(runner, "runner"),
    NEEDED(epoch, "descriptor.run_epoch"),
    OPTIONAL(started, "trace_start_ns"),
    NEEDED(result, "completion_rc"),
    NEEDED(phase, "phase"),
};
#undef LAYOUT

#define LAYOUT struct transport_layout
static const struct wanted_field COLLECTOR[] = {
    NEEDED(collector.host_region, "shm_host_"),
    NEEDED(collector.device_region, "shm_dev_"),
    NEEDED(collector.collected, "total_collected_"),
    OPTIONAL(collector.first_mapping, "manager_.dev_to_host_._M_h._M_before_begin._M_nxt"),
    OPTIONAL(collector.ranges_begin, "manager_.block_ranges_." VECTOR_BEGIN),
    OPTIONAL(collector.ranges_end, "manager_.block_ranges_." VECTOR_END),
    OPTIONAL(range.whole, "manager_.block_ranges_." VECTOR_BEGIN ".*"),
    OPTIONAL(range.device_begin, "manager_.block_ranges_." VECTOR_BEGIN ".*.dev_begin"),
    OPTIONAL(range.device_end, "manager_.block_ranges_." VECTOR_BEGIN ".*.dev_end"),
    OPTIONAL(range.host_begin, "manager_.block_ranges_." VECTOR_BEGIN ".*.host_base"),
};

static const struct wanted_field HEADER[] = {
    NEEDED(header.whole, ""),
    NEEDED(header.queued_buffer, "queues.[].buffer_ptr"),
    NEEDED(header.queued_sequence, "queues.[].buffer_seq"),
    NEEDED(header.queue_heads, "queue_heads.[]"),
    NEEDED(header.queue_tails, "queue_tails.[]"),
    OPTIONAL(header.waits[0], "backpressure.rq_contended"),
    OPTIONAL(header.waits[1], "backpressure.rq_freeze_active"),
    OPTIONAL(header.waits[2], "backpressure.fq_contended"),
    OPTIONAL(header.waits[3], "backpressure.fq_freeze_active"),
    OPTIONAL(header.capacities[RESOURCE_TASK_WINDOW], "task_window_cap.[]"),
    OPTIONAL(header.capacities[RESOURCE_HEAP], "heap_cap.[]"),
    OPTIONAL(header.capacities[RESOURCE_DEP_POOL], "dep_pool_cap.[]"),
    OPTIONAL(header.capacities[RESOURCE_TENSORMAP], "tensormap_cap"),
    OPTIONAL(header.fatal, "fatal_latched"),
};

static const struct wanted_field STATE[] = {
    NEEDED(state.whole, ""),
    NEEDED(state.buffer, "current_buf_ptr"),
    NEEDED(state.sequence, "current_buf_seq"),
    NEEDED(state.dropped, "dropped_record_count"),
    NEEDED(state.total, "total_record_count"),
    OPTIONAL(state.overflow, "total_overflow_record_count"),
    OPTIONAL(state.free_head, "free_queue.head"),
    OPTIONAL(state.free_tail, "free_queue.tail"),
};

static const struct wanted_field BUFFER[] = {
    NEEDED(buffer.count, "count"),
    NEEDED(buffer.records, "records.[]"),
    OPTIONAL(buffer.epoch, "run_epoch"),
};
#undef LAYOUT

#define LAYOUT struct record_layout
static const struct wanted_field RECORD[] = {
    NEEDED(whole, ""),
    NEEDED(file, "site_file_basename"),
    NEEDED(line, "site_line"),
    NEEDED(phase, "phase"),
    NEEDED(depth, "depth"),
    NEEDED(ring, "ring_id"),
    NEEDED(tails[RESOURCE_TASK_WINDOW], "task_start"),
    NEEDED(heads[RESOURCE_TASK_WINDOW], "task_end"),
    NEEDED(tails[RESOURCE_HEAP], "heap_start"),
    NEEDED(heads[RESOURCE_HEAP], "heap_end"),
    OPTIONAL(tails[RESOURCE_DEP_POOL], "dep_pool_start"),
    OPTIONAL(heads[RESOURCE_DEP_POOL], "dep_pool_end"),
    NEEDED(tensormap, "tensormap_used"),
};
#undef LAYOUT

#define LAYOUT struct store_layout
static const struct wanted_field STORE[] = {
    NEEDED(place, "records_"),
    OPTIONAL(receipts.epoch, "run_receipts_._M_elems.[].run_epoch"),
    OPTIONAL(receipts.open, "run_receipts_._M_elems.[].open"),
    OPTIONAL(receipts.store, "run_receipts_._M_elems.[].records"),
};

static const struct wanted_field VECTOR[] = {
    NEEDED(begin, VECTOR_BEGIN),
    NEEDED(end, VECTOR_END),
};

static const struct wanted_field BLOCKS[] = {
    NEEDED(begin, "blocks_." VECTOR_BEGIN),
    NEEDED(end, "blocks_." VECTOR_END),
    NEEDED(size, "size_"),
};

static const struct wanted_field ELEMENT[] = {
    NEEDED(element.whole, ""),
    OPTIONAL(element.record, "record"),
    OPTIONAL(element.epoch, "run_epoch"),
};
#undef LAYOUT

static bool has(struct debug_info *info, const char *path)
{
    struct field field;
    return debug_info_field(info, path, &field);
}

static bool read_context(struct layout *layout, struct debug_info *info, struct error *error)
{
    static const char simulated[] = "NativeRunContext<SimDeviceRunnerBase>";
    struct context_layout *context = &layout->context;
    layout->simulator = has(info, simulated);
    if (!READ(layout->simulator ? simulated : "NativeRunContext<DeviceRunnerBase>", CONTEXT,
              context))
        return false;
    return (debug_info_enumerator(info, "NativeRunPhase", "Prepared", &context->prepared) &&
            debug_info_enumerator(info, "NativeRunPhase", "Complete", &context->complete)) ||
           error_set(error, "this build of the runtime has no NativeRunPhase with Prepared and "
                            "Complete; use a newer scopetop");
}

static bool read_transport(struct transport_layout *transport, struct debug_info *info,
                           const char *collector, const char *stem, struct error *error)
{
    char header[64];
    char state[64];
    char buffer[64];
    snprintf(header, sizeof header, "%sDataHeader", stem);
    snprintf(state, sizeof state, "%sBufferState", stem);
    snprintf(buffer, sizeof buffer, "%sBuffer", stem);
    if (!READ(collector, COLLECTOR, transport) || !READ(header, HEADER, transport) ||
        !READ(state, STATE, transport) || !READ(buffer, BUFFER, transport))
        return false;
    const uint32_t queues = transport->header.queue_heads.count;
    return (transport->header.whole.size + transport->state.whole.size <= REGION_SIZE_LIMIT &&
            queues > 0 && transport->header.queued_buffer.count >= queues) ||
           error_set(error, "%s has a shape that scopetop can't read", header);
}

static const char *element_path(struct debug_info *info, bool blocks)
{
    static const char owned[] = SCOPE_STATS ".records_.blocks_." VECTOR_BEGIN ".*.<>.[]";
    if (!blocks)
        return SCOPE_STATS ".records_." VECTOR_BEGIN ".*";
    return has(info, owned) ? owned : SCOPE_STATS ".records_.blocks_." VECTOR_BEGIN ".*.*";
}

static bool read_store(struct store_layout *store, struct debug_info *info, struct error *error)
{
    const bool blocks = has(info, SCOPE_STATS ".records_.blocks_");
    if (!READ(SCOPE_STATS, STORE, store) ||
        !(blocks ? READ(SCOPE_STATS ".records_", BLOCKS, store)
                 : READ(SCOPE_STATS ".records_", VECTOR, store)) ||
        !READ(element_path(info, blocks), ELEMENT, store))
        return false;

    /* Receipts hold stores of the same type, so count from the store and not from the runner. */
    store->begin.offset -= store->place.offset;
    store->end.offset -= store->place.offset;
    if (!blocks)
        return true;
    store->size.offset -= store->place.offset;
    /* The compiler may leave the constant out; it is as many as fit in 64 KiB. */
    if (!debug_info_constant(info, "kRecordsPerBlock", &store->block_elements))
        store->block_elements = 65536 / store->element.whole.size;
    return true;
}

static bool check_sizes(const struct layout *layout, struct error *error)
{
    const struct record_layout *record = &layout->record;
    const struct store_layout *store = &layout->store;
    return (store->element.whole.size <= ELEMENT_SIZE_LIMIT &&
            store->element.record.offset + record->whole.size <= store->element.whole.size &&
            record->file.offset + record->file.size <= record->whole.size &&
            layout->scope_stats.buffer.records.size == record->whole.size &&
            (!field_exists(store->size) || store->block_elements > 0)) ||
           error_set(error, "ScopeStatsRecord has a shape that scopetop can't read");
}

bool layout_read(struct layout *layout, struct debug_info *info, struct error *error)
{
    *layout = (struct layout){0};
    if (!READ("DeviceRunner", RUNNER, &layout->runner) || !read_context(layout, info, error) ||
        !read_transport(&layout->scope_stats, info, SCOPE_STATS, "ScopeStats", error) ||
        !READ("ScopeStatsRecord", RECORD, &layout->record) ||
        !read_store(&layout->store, info, error) || !check_sizes(layout, error))
        return false;

    struct error unimportant;
    if (!read_transport(&layout->dep_gen, info, "DeviceRunner.dep_gen_collector_", "DepGen",
                        &unimportant))
        layout->dep_gen = (struct transport_layout){0};

    if (!debug_info_symbol(info, "_ZTV12DeviceRunner", &layout->runner_vtable))
        return error_set(error, "it has no symbol _ZTV12DeviceRunner; don't strip the runtime");
    /* By the C++ ABI, objects point past the table's offset-to-top and type information. */
    layout->runner_vtable += 2 * sizeof(uint64_t);
    return true;
}
