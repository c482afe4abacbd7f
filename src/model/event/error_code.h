/* The runtime's error codes, as magnitudes. */
#pragma once

enum error_code {
    CODE_SCOPE_DEADLOCK = 1,
    CODE_HEAP_DEADLOCK = 2,
    CODE_WINDOW_DEADLOCK = 3,
    CODE_DEP_POOL = 4, /* also the fan-in spill pool */
    CODE_TENSOR_WAIT = 8,
    CODE_EXPLICIT_FATAL = 9,
    CODE_TENSORMAP = 11,
    CODE_SCHEDULER_TIMEOUT = 100, /* from here on, the scheduler's */
    CODE_FIRST_OF_DRIVER = 1000,  /* from here on, the driver's, which hide the runtime's */
};
