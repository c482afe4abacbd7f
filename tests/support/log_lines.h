/* Lines as the runtime's and the driver's loggers write them, for tests to build logs from. */
#pragma once

#define HOST(message) "[mono_ns=5000000][T0x7f3a][ERROR] check: [runner.cpp:12] " message "\n"
#define HOST_WARNS(message) "[mono_ns=5000000][T0x7f3a][WARN] check: [runner.cpp:12] " message "\n"
#define HOST_AT(time, message)                                                                     \
    "[2026-07-01 " time ".000100][T0x7f3a][ERROR] check: [runner.cpp:12] " message "\n"
#define SIMULATOR(message) "[ERROR] report: [ring.h:40] " message "\n"
#define DEVICE_AT(time, message)                                                                   \
    "[ERROR] AICPU(41,aicpu_scheduler):2026-07-01-" time ".000.050 [device_log.cpp:84]47 report "  \
    "\"[ring.h:40] " message "\"\n"
#define DRIVER_AT(time, message)                                                                   \
    "[ERROR] RUNTIME(900,python):2026-07-01-" time ".000.070 [task.cc:17]905 Check:" message "\n"
#define RAISED(call, code) "RuntimeError: " call " failed with code " code "\n"

#define SYNC_FAILED(code) "aclrtSynchronizeStreamWithTimeout (AICPU) failed: " code
#define STATUS(orchestrator, scheduler)                                                            \
    "PTO2 runtime failed: orch_error_code=" orchestrator " sched_error_code=" scheduler            \
    " runtime_status=-1"
#define STALL(task)                                                                                \
    "sub_class=S1:running-stalled completed=3/6 running=1 ready=0 waiting=2 orch_done=1 "          \
    "stuck_task_id=" task " stuck_core=4"
#define HANG HOST(STATUS("0", "100")) HOST(STALL("7")) RAISED("finalize_native_run", "-100")

#define SPAN(pid, run, depth, name)                                                                \
    "[mono_ns=6000000][T0x7f3a][TIMING] emit: [STRACE] v=1 pid=" pid " tid=1 inv=" run             \
    " hid=ab depth=" depth " name=chip.run" name " ts=4000000 dur=2000000 \n"
#define FAILED_RUN_ENDS(pid, run) SPAN(pid, run, "1", ".validate") SPAN(pid, run, "0", "")
#define GOOD_RUN(pid, run) SPAN(pid, run, "2", ".runner_run.device_wall") FAILED_RUN_ENDS(pid, run)
