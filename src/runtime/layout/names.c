/* When the runtime renames a member, add the new path to its row. docs/live.md has an example. */
#include "runtime/layout/names.h"

#include <string.h>

#include "base/array.h"
#include "runtime/layout/layout.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name members, and pieces of text
#define ROW(kind, in, key, member, paths) {key, (enum part)(in), kind, offsetof(struct layout, member), paths}
#define PREFIX(in, key, paths) {key, (enum part)(in), NAME_PREFIX, 0, paths}
#define OBJECT(...)   ROW(NAME_OBJECT, __VA_ARGS__)
#define NUMBER(...)   ROW(NAME_NUMBER, __VA_ARGS__)
#define TEXT(...)     ROW(NAME_TEXT, __VA_ARGS__)
#define LIST(...)     ROW(NAME_LIST, __VA_ARGS__)
#define MAP(...)      ROW(NAME_MAP, __VA_ARGS__)
#define VALUE(...)    ROW(NAME_VALUE, __VA_ARGS__)
#define VARIABLE(...) ROW(NAME_VARIABLE, __VA_ARGS__)
#define SYMBOL(...)   ROW(NAME_SYMBOL, __VA_ARGS__)

/* The rows that both collectors have: `P` is its first part, `K` its key and `T` its types' stem. */
#define TRANSPORT(P, K, T) \
    PREFIX(P + TRANSPORT_COLLECTOR, #K, "{runner}." #K "_collector_"), \
    NUMBER(P + TRANSPORT_COLLECTOR, #K ".host_region", K.collector.host_region, "{" #K "}.shm_host_"), \
    NUMBER(P + TRANSPORT_COLLECTOR, #K ".device_region", K.collector.device_region, "{" #K "}.shm_dev_"), \
    NUMBER(P + TRANSPORT_COLLECTOR, #K ".collected", K.collector.collected, "{" #K "}.total_collected_"), \
    MAP(P + TRANSPORT_ADDRESS_MAP, #K ".addresses", K.collector.addresses, "{" #K "}.manager_.dev_to_host_"), \
    LIST(P + TRANSPORT_ADDRESS_RANGES, #K ".ranges", K.collector.ranges, "{" #K "}.manager_.block_ranges_"), \
    NUMBER(P + TRANSPORT_ADDRESS_RANGES, #K ".range.begin", K.range.device_begin, "{" #K ".ranges}.*.dev_begin"), \
    NUMBER(P + TRANSPORT_ADDRESS_RANGES, #K ".range.end", K.range.device_end, "{" #K ".ranges}.*.dev_end"), \
    NUMBER(P + TRANSPORT_ADDRESS_RANGES, #K ".range.host", K.range.host_begin, "{" #K ".ranges}.*.host_base"), \
    OBJECT(P + TRANSPORT_REGION, #K ".header", K.header.whole, T "DataHeader"), \
    NUMBER(P + TRANSPORT_REGION, #K ".queued_buffer", K.header.queued_buffer, "{" #K ".header}.queues.[].buffer_ptr"), \
    NUMBER(P + TRANSPORT_REGION, #K ".queue_heads", K.header.queue_heads, "{" #K ".header}.queue_heads.[]"), \
    NUMBER(P + TRANSPORT_REGION, #K ".queue_tails", K.header.queue_tails, "{" #K ".header}.queue_tails.[]"), \
    NUMBER(P + TRANSPORT_WAIT_FLAGS, #K ".ready_queue_full", K.header.waits[0], "{" #K ".header}.backpressure.rq_contended"), \
    NUMBER(P + TRANSPORT_WAIT_FLAGS, #K ".ready_queue_frozen", K.header.waits[1], "{" #K ".header}.backpressure.rq_freeze_active"), \
    NUMBER(P + TRANSPORT_WAIT_FLAGS, #K ".free_queue_empty", K.header.waits[2], "{" #K ".header}.backpressure.fq_contended"), \
    NUMBER(P + TRANSPORT_WAIT_FLAGS, #K ".free_queue_frozen", K.header.waits[3], "{" #K ".header}.backpressure.fq_freeze_active"), \
    OBJECT(P + TRANSPORT_REGION, #K ".state", K.state.whole, T "BufferState"), \
    NUMBER(P + TRANSPORT_REGION, #K ".current_buffer", K.state.buffer, "{" #K ".state}.current_buf_ptr"), \
    NUMBER(P + TRANSPORT_REGION, #K ".dropped", K.state.dropped, "{" #K ".state}.dropped_record_count"), \
    NUMBER(P + TRANSPORT_REGION, #K ".total", K.state.total, "{" #K ".state}.total_record_count"), \
    NUMBER(P + TRANSPORT_FREE_QUEUE, #K ".free_head", K.state.free_head, "{" #K ".state}.free_queue.head"), \
    NUMBER(P + TRANSPORT_FREE_QUEUE, #K ".free_tail", K.state.free_tail, "{" #K ".state}.free_queue.tail"), \
    PREFIX(P + TRANSPORT_REGION, #K ".buffer", T "Buffer"), \
    NUMBER(P + TRANSPORT_REGION, #K ".buffer.count", K.buffer.count, "{" #K ".buffer}.count"), \
    OBJECT(P + TRANSPORT_REGION, #K ".buffer.records", K.buffer.records, "{" #K ".buffer}.records.[]"), \
    NUMBER(P + TRANSPORT_BUFFER_EPOCH, #K ".buffer.epoch", K.buffer.epoch, "{" #K ".buffer}.run_epoch")
// NOLINTEND(bugprone-macro-parentheses)

const struct name NAMES[] = {
    /* The runner: the object that drives one device. */
    OBJECT(PART_RUNNER, "runner", runner.whole, "DeviceRunner"),
    SYMBOL(PART_RUNNER, "runner.vtable", runner.vtable, "_ZTV12DeviceRunner | _ZTVN*12DeviceRunnerE"),
    NUMBER(PART_RUNNER, "runner.device", runner.device, "{runner}.device_id_"),
    TEXT(PART_DEVICE_LIBRARY, "runner.device_library", runner.device_library, "{runner}.aicpu_so_path_"),
    NUMBER(PART_RUNNER_STATS_FLAG, "runner.stats_enabled", runner.stats_enabled, "{runner}.enable_scope_stats_"),
    TEXT(PART_RUNNER_PREFIX, "runner.prefix", runner.prefix, "{runner}.output_prefix_"),
    NUMBER(PART_SIZES, "sizes.valid", runner.sizes_valid, "{runner}.prebuilt_runtime_arena_cache_valid_ | {runner}.prebuilt_runtime_arena_cache_.valid_"),
    LIST(PART_SIZES, "sizes", runner.sizes, "{runner}.prebuilt_runtime_arena_cache_key_ | {runner}.prebuilt_runtime_arena_cache_.key_"),
    NUMBER(PART_TIMEOUTS, "timeout.kernel", runner.timeouts.kernel_us, "{runner}.timeout_config_.op_execute_timeout_us"),
    NUMBER(PART_TIMEOUTS, "timeout.stream", runner.timeouts.stream_ms, "{runner}.timeout_config_.stream_sync_timeout_ms"),
    NUMBER(PART_TIMEOUTS, "timeout.scheduler", runner.timeouts.scheduler_ms, "{runner}.timeout_config_.scheduler_timeout_ms"),

    /* The log's latest lines. */
    SYMBOL(PART_HOST_LOG, "log", host_log.logger, "_ZZN10HostLogger12get_instanceEvE8instance"),
    NUMBER(PART_HOST_LOG, "log.state", host_log.state, "HostLogger.state_"),
    NUMBER(PART_HOST_LOG, "log.queue", host_log.queue, "SimplerHostLogState.sink_context"),
    NUMBER(PART_HOST_LOG, "log.pid", host_log.pid, "HostLogAsyncSink.pid"),
    NUMBER(PART_HOST_LOG, "log.end", host_log.end, "HostLogAsyncSink.enqueue_position"),
    LIST(PART_HOST_LOG, "log.slots", host_log.slots, "HostLogAsyncSink.queue"),
    NUMBER(PART_HOST_LOG, "log.sequence", host_log.sequence, "{log.slots}.*.sequence"),
    NUMBER(PART_HOST_LOG, "log.size", host_log.size, "{log.slots}.*.record.size"),
    OBJECT(PART_HOST_LOG, "log.text", host_log.text, "{log.slots}.*.record.data"),

    /* Which run it is on. */
    SYMBOL(PART_RUN_COUNTER, "run_counter", run_counter, "_ZZN*11StraceScope*10global_inv"),
    NUMBER(PART_REGISTERS, "runner.registers", runner.registers, "{runner}.kernel_args_.regs | {runner}.kernel_args_.args.regs"),
    NUMBER(PART_DEVICE_TIME, "runner.device_time", runner.device_time, "{runner}.device_wall_ns_"),
    NUMBER(PART_ACTIVE_RUN, "runner.active_run", runner.active_run, "{runner}.active_native_run_"),
    LIST(PART_CLAIMS, "claims", runner.claims.list, "{runner}.active_native_runs_.slots_ | {runner}.active_native_runs_"),
    NUMBER(PART_CLAIMS, "claims.count", runner.claims.count, "{runner}.active_native_run_count_"),
    NUMBER(PART_CLAIMS, "claim.context", runner.claims.context, "{claims}.*.owner"),
    LIST(PART_RESERVATIONS, "reservations", runner.reservations.list, "{runner}.native_run_reservations_.slots_ | {runner}.native_run_reservations_"),
    NUMBER(PART_RESERVATIONS, "reservation.context", runner.reservations.context, "{reservations}.*.owner"),

    /* A run's context. */
    PREFIX(PART_CONTEXT, "context", "NativeRunContext<*> | NativeRunState<*>"),
    NUMBER(PART_CONTEXT, "context.magic", context.magic, "{context}.magic"),
    NUMBER(PART_CONTEXT, "context.runner", context.runner, "{context}.runner"),
    NUMBER(PART_CONTEXT, "context.phase", context.phase, "{context}.phase"),
    VALUE(PART_CONTEXT, "phase.running", context.running, "NativeRunPhase.Running"),
    VALUE(PART_CONTEXT, "phase.complete", context.complete, "NativeRunPhase.Complete"),
    NUMBER(PART_EPOCH, "context.epoch", context.epoch, "{context}.descriptor.run_epoch"),
    NUMBER(PART_RUN_NUMBER, "context.number", context.number, "{context}.trace_inv"),
    NUMBER(PART_STARTED, "context.started", context.started, "{context}.trace_start_ns"),
    NUMBER(PART_LAUNCHED, "context.launched", context.launched, "{context}.runner_trace_start_ns"),
    NUMBER(PART_RESULT, "context.result", context.result, "{context}.completion_rc | {context}.execution_rc"),
    NUMBER(PART_PROGRAM, "context.program", context.program, "{context}.trace_hid"),
    NUMBER(PART_DISPATCH, "context.dispatch", context.dispatch, "{context}.descriptor.dispatch_id | {context}.dispatch_id"),
    NUMBER(PART_RANK, "context.rank", context.rank, "{context}.descriptor.provenance.chip_rank"),
    OBJECT(PART_RANK, "context.rank_owner", context.rank_owner, "{context}.descriptor.provenance.owner_instance_id"),
    NUMBER(PART_CALLERS_STREAM, "context.on_callers_stream", context.on_callers_stream, "{context}.caller_owns_submission"),
    NUMBER(PART_RUN_STATS_FLAG, "context.stats_enabled", context.stats_enabled, "{context}.config.enable_scope_stats"),
    TEXT(PART_RUN_PREFIX, "context.prefix", context.prefix, "{context}.config.output_prefix"),

    /* What the device itself says of how a run ended. */
    LIST(PART_RESULT_SLOTS, "results", results.slots, "{runner}.device_run_results_.slots_ | {runner}.device_run_results_"),
    OBJECT(PART_RESULT_SLOTS, "results.region", results.in_slot, "{results}.*.result | {results}.*"),
    MAP(PART_RESULT_MAP, "open_calls", results.by_epoch, "{runner}.run_result_storage_"),
    OBJECT(PART_RESULT_MAP, "open_calls.region", results.in_map, "{open_calls}.*.region"),
    OBJECT(PART_RESULT_REGION, "result", results.whole, "DeviceRunResultRegion"),
    NUMBER(PART_RESULT_REGION, "result.epoch", results.epoch, "{result}.published"),
    NUMBER(PART_RESULT_REGION, "result.verdict", results.verdict, "{result}.verdict"),
    NUMBER(PART_RESULT_REGION, "result.code", results.code, "{result}.completion_code"),

    /* The programs that a simulator has loaded, with their kernels' images. */
    MAP(PART_PROGRAM_BUFFER, "programs", images.programs, "{runner}.callables_"),
    NUMBER(PART_PROGRAM_BUFFER, "programs.buffer", images.buffer_key, "{programs}.*.chip_buffer_hash"),
    MAP(PART_IMAGES, "buffers", images.buffers, "{runner}.chip_callable_buffers_"),
    NUMBER(PART_IMAGES, "buffers.program", images.program, "{buffers}.*.host_scratch"),
    PREFIX(PART_IMAGES, "program", "ChipCallable"),
    NUMBER(PART_IMAGES, "program.count", images.kernels.count, "{program}.child_count_"),
    NUMBER(PART_IMAGES, "program.ids", images.kernels.ids, "{program}.child_func_ids_.[]"),
    NUMBER(PART_IMAGES, "program.offsets", images.kernels.offsets, "{program}.child_offsets_.[]"),
    NUMBER(PART_IMAGES, "program.storage", images.kernels.storage, "{program}.storage_.[]"),
    OBJECT(PART_IMAGES, "kernel", images.kernel, "CoreCallable"),
    NUMBER(PART_IMAGES, "kernel.image_size", images.image_size, "{kernel}.binary_size_"),

    /* The collectors, and the memory that each shares with the device. */
    TRANSPORT(PART_SCOPE_STATS, scope_stats, "ScopeStats"),
    NUMBER(PART_CAPACITIES, "capacity.task_window", scope_stats.header.capacities[RESOURCE_TASK_WINDOW], "{scope_stats.header}.task_window_cap.[]"),
    NUMBER(PART_CAPACITIES, "capacity.heap", scope_stats.header.capacities[RESOURCE_HEAP], "{scope_stats.header}.heap_cap.[]"),
    NUMBER(PART_CAPACITIES, "capacity.tensormap", scope_stats.header.capacities[RESOURCE_TENSORMAP], "{scope_stats.header}.tensormap_cap"),
    NUMBER(PART_DEP_POOL_CAPACITY, "capacity.dep_pool", scope_stats.header.capacities[RESOURCE_DEP_POOL], "{scope_stats.header}.dep_pool_cap.[]"),
    NUMBER(PART_FATAL_FLAG, "scope_stats.fatal", scope_stats.header.fatal, "{scope_stats.header}.fatal_latched"),
    TRANSPORT(PART_DEP_GEN, dep_gen, "DepGen"),
    NUMBER(PART_DEP_GEN + TRANSPORT_REGION, "dep_gen.overflow", dep_gen.state.overflow, "{dep_gen.state}.total_overflow_record_count"),

    /* A record. */
    OBJECT(PART_RECORD, "record", record.whole, "ScopeStatsRecord"),
    OBJECT(PART_RECORD, "record.file", record.file, "{record}.site_file_basename"),
    NUMBER(PART_RECORD, "record.line", record.line, "{record}.site_line"),
    NUMBER(PART_RECORD, "record.phase", record.phase, "{record}.phase"),
    NUMBER(PART_RECORD, "record.depth", record.depth, "{record}.depth"),
    NUMBER(PART_RECORD, "record.ring", record.ring, "{record}.ring_id"),
    NUMBER(PART_RECORD, "record.task_tail", record.tails[RESOURCE_TASK_WINDOW], "{record}.task_start"),
    NUMBER(PART_RECORD, "record.task_head", record.heads[RESOURCE_TASK_WINDOW], "{record}.task_end"),
    NUMBER(PART_RECORD, "record.heap_tail", record.tails[RESOURCE_HEAP], "{record}.heap_start"),
    NUMBER(PART_RECORD, "record.heap_head", record.heads[RESOURCE_HEAP], "{record}.heap_end"),
    NUMBER(PART_RECORD, "record.tensormap", record.tensormap, "{record}.tensormap_used"),
    NUMBER(PART_DEP_POOL, "record.dep_pool_tail", record.tails[RESOURCE_DEP_POOL], "{record}.dep_pool_start"),
    NUMBER(PART_DEP_POOL, "record.dep_pool_head", record.heads[RESOURCE_DEP_POOL], "{record}.dep_pool_end"),

    /* The host's store of records. */
    OBJECT(PART_STORE, "store", store.whole, "{scope_stats}.records_"),
    NUMBER(PART_BLOCKS, "store.size", store.size, "{store}.size_"),
    LIST(PART_STORE, "store.list", store.list, "{store}.blocks_ | {store}"),
    OBJECT(PART_STORE, "element", store.element.whole, "{store.list}.*.* | {store.list}.*"),
    OBJECT(PART_ELEMENT_RECORD, "element.record", store.element.record, "{element}.record"),
    NUMBER(PART_ELEMENT_EPOCH, "element.epoch", store.element.epoch, "{element}.run_epoch"),
    VALUE(PART_BLOCK_LENGTH, "store.block_length", store.block_elements, "kRecordsPerBlock"),
    LIST(PART_RECEIPTS, "receipts", store.receipts.list, "{scope_stats}.run_receipts_"),
    NUMBER(PART_RECEIPTS, "receipt.epoch", store.receipts.epoch, "{receipts}.*.run_epoch"),
    NUMBER(PART_RECEIPTS, "receipt.open", store.receipts.open, "{receipts}.*.open"),
    OBJECT(PART_RECEIPTS, "receipt.store", store.receipts.store, "{receipts}.*.records"),

    /* The simulated device: its rings. */
    VARIABLE(PART_RINGS, "device", device.runtime, "rt"),
    PREFIX(PART_RINGS, "orchestrator", "{device}.*.orchestrator"),
    NUMBER(PART_RINGS, "shared", device.header, "{orchestrator}.sm_header"),
    PREFIX(PART_RINGS, "ring", "{orchestrator}.rings.[].task_allocator"),
    NUMBER(PART_RINGS, "ring.task_head", device.rings.task_head, "{ring}.local_task_id_"),
    NUMBER(PART_RINGS, "ring.task_tail_pointer", device.rings.task_tail_pointer, "{ring}.last_alive_ptr_"),
    NUMBER(PART_RINGS, "ring.task_tail", device.task_tail, "{ring.task_tail_pointer}.*"),
    NUMBER(PART_RINGS, "ring.heap_head", device.rings.heap_head, "{ring}.heap_top_"),
    NUMBER(PART_RINGS, "ring.heap_tail", device.rings.heap_tail, "{ring}.heap_tail_"),
    NUMBER(PART_RINGS, "ring.task_capacity", device.rings.capacities[RESOURCE_TASK_WINDOW], "{ring}.window_size_"),
    NUMBER(PART_RINGS, "ring.heap_capacity", device.rings.capacities[RESOURCE_HEAP], "{ring}.heap_size_"),
    PREFIX(PART_DEVICE_DEP_POOL, "dep_pool", "{device}.*.scheduler.ring_sched_states.[].dep_pool"),
    NUMBER(PART_DEVICE_DEP_POOL, "dep_pool.head", device.rings.deps_head, "{dep_pool}.top"),
    NUMBER(PART_DEVICE_DEP_POOL, "dep_pool.tail", device.rings.deps_tail, "{dep_pool}.tail"),
    NUMBER(PART_DEVICE_DEP_POOL, "dep_pool.capacity", device.rings.capacities[RESOURCE_DEP_POOL], "{dep_pool}.capacity"),
    NUMBER(PART_TENSORMAP, "tensormap.made", device.entries_made, "{orchestrator}.tensor_map.next_entry_idx"),
    NUMBER(PART_TENSORMAP, "tensormap.free", device.entries_free, "{orchestrator}.tensor_map.free_num"),
    NUMBER(PART_TENSORMAP, "tensormap.capacity", device.entries_capacity, "{orchestrator}.tensor_map.pool_size"),

    /* Its error codes, and its scheduler. */
    NUMBER(PART_STATUS, "status.code", device.status.code, "{shared}.*.orch_error_code"),
    NUMBER(PART_STATUS, "status.scheduler_code", device.status.scheduler_code, "{shared}.*.sched_error_code"),
    NUMBER(PART_STATUS, "status.orchestrated", device.status.orchestrated, "{shared}.*.orchestrator_done"),
    NUMBER(PART_STALL_DETAIL, "status.stall_class", device.status.stall_class, "{shared}.*.sched_stall_detail"),
    NUMBER(PART_STALL_DETAIL, "status.stuck_task", device.status.stuck_task, "{shared}.*.sched_stall_task_id"),
    VARIABLE(PART_SCHEDULER, "executor", device.executor, "g_aicpu_executor"),
    PREFIX(PART_SCHEDULER, "scheduler", "{executor}.sched_ctx_"),
    NUMBER(PART_SCHEDULER, "scheduler.completed", device.completed, "{scheduler}.completed_tasks_"),
    NUMBER(PART_CORES, "core.slot", device.core_slot, "{scheduler}.core_exec_states_.[].running_slot_state"),
    NUMBER(PART_CORES, "slot.task", device.slot_task, "{core.slot}.*.task"),
    NUMBER(PART_CORES, "task.id", device.task_id, "{slot.task}.*.task_id"),

    /* Its unfinished tasks, and who waits for whom. */
    PREFIX(PART_TASKS, "tasks", "{shared}.*.rings.[]"),
    NUMBER(PART_TASKS, "tasks.head", device.tasks.rings.head, "{tasks}.fc.current_task_index"),
    NUMBER(PART_TASKS, "tasks.tail", device.tasks.rings.tail, "{tasks}.fc.last_task_alive"),
    NUMBER(PART_TASKS, "tasks.window", device.tasks.rings.window, "{tasks}.task_window_size"),
    NUMBER(PART_TASKS, "tasks.slots", device.tasks.rings.slots, "{tasks}.slot_states"),
    NUMBER(PART_TASKS, "tasks.descriptors", device.tasks.rings.descriptors, "{tasks}.task_descriptors"),
    NUMBER(PART_TASKS, "core.count", device.tasks.cores.count, "{scheduler}.cores_total_num_"),
    NUMBER(PART_TASKS, "core.queued_slot", device.tasks.cores.queued_slot, "{scheduler}.core_exec_states_.[].pending_slot_state"),
    NUMBER(PART_TASKS, "core.unit", device.tasks.cores.unit, "{scheduler}.core_exec_states_.[].running_subslot"),
    OBJECT(PART_TASKS, "slot", device.tasks.slot.whole, "{core.slot}.*"),
    NUMBER(PART_TASKS, "slot.state", device.tasks.slot.state, "{slot}.task_state"),
    NUMBER(PART_TASKS, "slot.producers_done", device.tasks.slot.producers_done, "{slot}.fanin_refcount"),
    NUMBER(PART_TASKS, "slot.producers", device.tasks.slot.producers, "{slot}.fanin_count"),
    OBJECT(PART_TASKS, "task", device.tasks.descriptor, "{slot.task}.*"),
    NUMBER(PART_TASKS, "task.kernels", device.tasks.kernels, "{slot.task}.*.kernel_id.[]"),
    NUMBER(PART_BLOCK_COUNTS, "slot.blocks_done", device.tasks.slot.blocks_done, "{slot}.completed_subtasks"),
    NUMBER(PART_BLOCK_COUNTS, "slot.blocks", device.tasks.slot.blocks, "{slot}.total_required_subtasks"),
    NUMBER(PART_CONSUMERS, "slot.consumers", device.tasks.slot.consumers, "{slot}.fanout_head"),
    NUMBER(PART_CONSUMERS, "link.consumer", device.tasks.link.consumer, "{slot.consumers}.*.slot_state"),
    NUMBER(PART_CONSUMERS, "link.next", device.tasks.link.next, "{slot.consumers}.*.next"),
    NUMBER(PART_INPUTS, "slot.payload", device.tasks.slot.payload, "{slot}.payload"),
    NUMBER(PART_INPUTS, "inputs.count", device.tasks.inputs.count, "{slot.payload}.*.fanin_actual_count"),
    NUMBER(PART_INPUTS, "inputs.edges", device.tasks.inputs.edges, "{slot.payload}.*.fanin_inline_edges.[].packed | {slot.payload}.*.fanin_inline_slot_states.[]"),
};
// clang-format on

const size_t NAME_COUNT = COUNT_OF(NAMES);

const struct name *name_find(const char *key, size_t length)
{
    for (const struct name *name = NAMES; name < NAMES + NAME_COUNT; name++)
        if (strncmp(name->key, key, length) == 0 && name->key[length] == '\0')
            return name;
    return NULL;
}
