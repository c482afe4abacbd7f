#include "model/event/error_code.h"

#include "base/array.h"

#define REPORT_BUG "This is a bug in the runtime: report it to its maintainers, with this log."
#define CHECK_DEVICE "Check the device with npu-smi info, and run again on another one."
#define READ_FAULT                                                                                 \
    "Find the errorStr: line in the driver's log. It names the fault, unless it says \"timeout "   \
    "or "                                                                                          \
    "trap\": then a watchdog stopped the core, and an earlier error is the cause."
#define READ_FIRST_ERROR "Start with the first error in the evidence: it says what went wrong."

// clang-format off
static const struct code_info RUNTIME_CODES[] = {
    {1, "SCOPE_DEADLOCK", "one scope's tasks filled a task window", NULL, 0},
    {2, "HEAP_RING_DEADLOCK", "a task's outputs found no room in the heap", NULL, 0},
    {3, "FLOW_CONTROL_DEADLOCK", "a task found no free slot in the task window", NULL, 0},
    {4, "DEP_POOL_OVERFLOW", "a task's dependencies found no room", NULL, 0},
    {5, "INVALID_ARGS", "the orchestration misused a call of the runtime",
     "Correct the call that the FATAL(code=5) line names.", 0},
    {7, "REQUIRE_SYNC_START_INVALID", "a task wants more blocks to start together than there are cores",
     "Lower that task's block_num, or drop its require_sync_start.", 0},
    {8, "TENSOR_WAIT_TIMEOUT", "the orchestrator gave up waiting for a tensor", NULL, 0},
    {9, "EXPLICIT_ORCH_FATAL", "the orchestration reported a fatal error itself",
     "Its FATAL(code=9) line says why. Look for that text in the orchestration's source.", 0},
    {10, "SCOPE_TASKS_OVERFLOW", "the runtime's list of scope tasks is full", REPORT_BUG, 0},
    {11, "TENSORMAP_OVERFLOW", "the tensormap has no free entry", NULL, 0},
    {12, "SUBMIT_CAPACITY_EXCEEDED",
     "a submission needs more task slots, heap, argument space or graph definitions than the run has",
     "The FATAL(code=12) line says which ran out. If it is task slots, raise ring_task_window.", 0},
    {100, "SCHEDULER_TIMEOUT", "no task completed within the scheduler's time limit", NULL, 0},
    {101, "ASYNC_COMPLETION_INVALID", "a kernel registered a malformed completion condition",
     "Check the address, engine and type that the kernel passes when it defers its completion.", 0},
    {102, "ASYNC_WAIT_OVERFLOW", "a task has over 64 deferred completions outstanding",
     "Have the kernel wait for some transfers before it starts more, or split the task.", 0},
    {103, "ASYNC_REGISTRATION_FAILED", "the scheduler got a completion message of an unknown kind",
     REPORT_BUG, 0},
    {104, "READY_QUEUE_OVERFLOW", "a ready queue of host_build_graph has no free slot",
     "Split the graph, so that one queue gets at most 32,768 tasks.", 0},
    {105, "KERNEL_INVALID_OUTPUT", "a kernel's own check rejected its output",
     "Look at the kernel that makes this check, and at its inputs.", 0},
    {106, "KERNEL_INDEX_OUT_OF_RANGE", "a kernel's own check found an index out of range",
     "Look at the indexes that the job passes to the kernel that makes this check.", 0},
    {107, "KERNEL_NON_FINITE_VALUE", "a kernel's own check found a NaN or an infinity",
     "Trace the value back from the kernel that makes this check, through its inputs.", 0},
};

static const struct code_info HOST_CODES[] = {
    {1, NULL, "a general failure on the host or in the AICPU's executor", READ_FIRST_ERROR, 0},
    {1000, "PTO_RUNTIME_ERR_INTERNAL", "the host failed, and the device reported nothing",
     READ_FIRST_ERROR, 0},
    {1001, "PTO_RUNTIME_ERR_UNSUPPORTED", "this platform or runtime lacks what was asked for",
     "Turn that feature off, or choose a platform and runtime that have it.", 0},
    {1002, "PTO_RUNTIME_ERR_PREPARED_INCOMPATIBLE", "a prepared run was found to be incompatible",
     "Prepare the run again, after the one before it has ended.", 0},
    {1003, "PTO_RUNTIME_ERR_INVALID_STATE", "a call came out of order",
     "Check the order of the job's calls: initialise, register, run, close.", 0},
    {1004, "PTO_RUNTIME_ERR_INVALID_ARGUMENT", "a call was given a bad pointer, id or size",
     READ_FIRST_ERROR, 0},
};

static const struct code_info DRIVER_CODES[] = {
    {13, "EACCES", "the driver denied access to the cores' registers",
     "Run again after a few seconds. It happens when neighbouring devices start at once, or when a "
     "device is reused too soon or after a fault.", CODE_IS_CAUSE},
    {62, NULL, "the cores' registers could not be mapped, as happens on a5 after a fault",
     "Look for an earlier failure on this device, and start a new process.", CODE_FOLLOWS},
    {107000, "PARAM_INVALID", "the driver was given an invalid argument", READ_FIRST_ERROR, CODE_IS_CAUSE},
    {107001, "INVALID_DEVICEID", "there is no device of that number",
     "Compare the job's device list with npu-smi info and ASCEND_RT_VISIBLE_DEVICES.", CODE_IS_CAUSE},
    {107002, "CONTEXT_NULL", "the thread has no device open",
     "Look for an earlier failure to open the device.", CODE_FOLLOWS},
    {107022, "DEVICE_TASK_ABORT", "the device's tasks are being aborted", NULL, CODE_FOLLOWS},
    {207001, "MEMORY_ALLOCATION", "memory could not be allocated", NULL, CODE_IS_CAUSE},
    {207004, "NO_DEVICE", "the driver finds no device", CHECK_DEVICE, CODE_IS_CAUSE},
    {207008, "NO_STREAM_RESOURCE", "the device has no stream left",
     "Close workers that are no longer used, and see who else holds the device with npu-smi info.",
     CODE_IS_CAUSE},
    {507000, "INTERNAL_ERROR", "an error inside the driver; on a5, also an AICPU timeout", NULL,
     CODE_HIDES_CAUSE},
    {507010, "LOST_HEARTBEAT", "the device stopped answering the host", CHECK_DEVICE, CODE_IS_CAUSE},
    {507014, "AICORE_TIMEOUT", "a core ran past its time limit", NULL, CODE_HIDES_CAUSE},
    {507015, "AICORE_EXCEPTION", "a core stopped with an exception", READ_FAULT, CODE_HIDES_CAUSE},
    {507017, "AICPU_TIMEOUT", "the runtime's program on the AICPU ran past its time limit", NULL,
     CODE_HIDES_CAUSE},
    {507018, "AICPU_EXCEPTION", "the runtime's program on the AICPU ended badly", NULL, CODE_HIDES_CAUSE},
    {507033, "DEV_SETUP_ERROR", "the device could not be opened",
     "The cause is outside the job's program. See the device's health, and who else holds it, with "
     "npu-smi info; or run on another device.", CODE_IS_CAUSE},
    {507034, "VECTOR_CORE_TIMEOUT", "a vector core ran past its time limit", NULL, CODE_HIDES_CAUSE},
    {507035, "VECTOR_CORE_EXCEPTION", "a vector core stopped with an exception", READ_FAULT,
     CODE_HIDES_CAUSE},
    {507046, "STREAM_SYNC_TIMEOUT", "the host stopped waiting for the device",
     "If the run is only long, raise the runtime's timeout for a stream.", CODE_HIDES_CAUSE},
    {507053, "DEVICE_MEM_ERROR", "the device's memory has a fault", CHECK_DEVICE, CODE_IS_CAUSE},
    {507054, "HBM_MULTI_BIT_ECC_ERROR", "the device's memory has an error that can't be corrected",
     CHECK_DEVICE, CODE_IS_CAUSE},
    {507056, "LINK_ERROR", "a link between devices failed", CHECK_DEVICE, CODE_IS_CAUSE},
    {507057, "SUSPECT_REMOTE_ERROR", "an access to another device's memory failed",
     "See whether another rank failed first. If none did, check the addresses and sizes of the "
     "kernel's remote accesses.", CODE_IS_CAUSE},
    {507899, "DRV_INTERNAL_ERROR", "an error inside the driver", NULL, CODE_FOLLOWS},
    {507901, "SOCKET_CLOSE", "the link between the host and the device closed", NULL, CODE_FOLLOWS},
};
// clang-format on

static struct code_info find(const struct code_info *table, size_t count, int64_t code)
{
    for (size_t i = 0; i < count; i++)
        if (table[i].code == code)
            return table[i];
    return (struct code_info){.code = code};
}

struct code_info runtime_code_info(int64_t code)
{
    return find(RUNTIME_CODES, COUNT_OF(RUNTIME_CODES), code);
}

struct code_info host_code_info(int64_t code)
{
    return find(HOST_CODES, COUNT_OF(HOST_CODES), code);
}

struct code_info driver_code_info(int64_t code)
{
    return find(DRIVER_CODES, COUNT_OF(DRIVER_CODES), code);
}

bool code_is_of_driver(int64_t code)
{
    return code / 1000 == 107 || code / 1000 == 207 || code / 1000 == 507;
}
