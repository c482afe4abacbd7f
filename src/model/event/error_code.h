/* The runtime's and the driver's error codes, as magnitudes, and what each means. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum error_code {
    CODE_SCOPE_DEADLOCK = 1,
    CODE_HEAP_DEADLOCK = 2,
    CODE_WINDOW_DEADLOCK = 3,
    CODE_DEP_POOL = 4, /* also the fan-in spill pool */
    CODE_TENSOR_WAIT = 8,
    CODE_EXPLICIT_FATAL = 9,
    CODE_TENSORMAP = 11,
    CODE_SUBMIT_CAPACITY = 12,
    CODE_SCHEDULER_TIMEOUT = 100, /* from here on, the scheduler's */
    CODE_FIRST_OF_HOST = 1000,    /* from here on, the host's: nothing was latched on the device */
    CODE_FIRST_OF_DRIVER = 100000,

    CODE_HOST_FAILED = 1, /* as a call's result, -1 is any failure, and only sometimes code 1 */
    CODE_OUT_OF_MEMORY = 207001,
    CODE_AICPU_EXCEPTION = 507018,
    CODE_STREAM_TIMEOUT = 507046,
};

/* What a driver's code says when it is the first error on a device. */
enum code_role {
    CODE_IS_CAUSE,
    CODE_HIDES_CAUSE, /* a wrapper or a watchdog: any deadlock, stall or fault can end in it */
    CODE_FOLLOWS,     /* every call returns it once the device has failed */
};

struct code_info {
    int64_t code;
    const char *name;    /* its makers' own, or NULL */
    const char *meaning; /* a clause with no capital and no full stop; NULL for an unknown code */
    const char *next;    /* what to do, as sentences; or NULL */
    enum code_role role;
};

struct code_info runtime_code_info(int64_t code); /* latched on the device */
struct code_info host_code_info(int64_t code);
struct code_info driver_code_info(int64_t code);

/* Is this call's result, as a magnitude, one of the codes that the device latches? */
static inline bool result_is_latched_code(int64_t result)
{
    return result > CODE_HOST_FAILED && result < CODE_FIRST_OF_HOST;
}

/* The driver's codes have six digits, and start with 107, 207 or 507. */
bool code_is_of_driver(int64_t code);
