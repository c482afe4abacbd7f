#include "support/job_log.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "support/testing.h"

struct job_log *job_log_new(int parent, int ranks, int first_device)
{
    struct job_log *const log = memory_new(1, sizeof *log);
    *log = (struct job_log){.parent = parent, .ranks = ranks, .now = 5000};
    for (int rank = 0; rank < ranks; rank++)
        buffer_format(&log->text, "[chip_process pid=%d dev=%d] ready\n", parent + 1 + rank,
                      first_device + ranks - 1 - rank);
    return log;
}

static void add_prefix(struct job_log *log, int64_t time, const char *level)
{
    buffer_format(&log->text, "[mono_ns=%" PRId64 "][T0x7f3a][%s] f: ", time * MILLISECOND, level);
}

static void add_span(struct job_log *log, int pid, int number, const char *name, int64_t start,
                     int64_t duration, const char *attributes)
{
    add_prefix(log, start + duration, "TIMING");
    buffer_format(&log->text,
                  "[STRACE] v=1 pid=%d tid=%d inv=%d hid=0 depth=0 name=%s ts=%" PRId64
                  " dur=%" PRId64 " %s\n",
                  pid, pid, number, name, start * MILLISECOND, duration * MILLISECOND, attributes);
}

static void add_run(struct job_log *log, int rank, char fate)
{
    const int pid = log->parent + 1 + rank;
    const int64_t start = log->now + (fate == 'l' ? 3000 : 0);
    const int64_t duration = fate == 't' ? 10000 : fate == 'w' ? 3030 : fate == 's' ? 120 : 30;
    if (fate == 'f') {
        add_prefix(log, start + duration, "ERROR");
        buffer_add_text(&log->text, "PTO2 runtime failed: orch_error_code=9 sched_error_code=0 "
                                    "runtime_status=-9\n");
    } else if (fate == 't') {
        add_prefix(log, start + duration, "ERROR");
        buffer_add_text(&log->text, "PTO2 runtime failed: orch_error_code=0 sched_error_code=100 "
                                    "runtime_status=-100\n");
        add_prefix(log, start + duration, "ERROR");
        buffer_add_text(
            &log->text,
            "PTO2 scheduler timeout sub_class=S1:running-stalled (detail=1) completed=5/6 "
            "running=1 ready=0 waiting=0 orch_done=1 stuck_task_id=5 stuck_core=8\n");
    } else {
        add_span(log, pid, log->runs[rank], "chip.run.runner_run.device_wall", 0, duration,
                 "clk=dev");
    }
    add_span(log, pid, log->runs[rank], "chip.run", start, duration, "");
}

void job_log_dispatch(struct job_log *log, char rest, int odd, char fate)
{
    log->dispatches++;
    for (int rank = 0; rank < log->ranks; rank++) {
        if ((rank == odd ? fate : rest) == '-')
            continue;
        char *const attributes = memory_format("run_id=%d task_slot=0 worker_id=%d dispatch_id=%d",
                                               log->dispatches, rank, ++log->runs[rank]);
        add_span(log, log->parent, log->dispatches, "node.dispatch", log->now, 0, attributes);
        free(attributes);
    }
    if (fate != '-' && fate != 't')
        add_run(log, odd, fate);
    for (int rank = 0; rank < log->ranks && rest != '-'; rank++)
        if (rank != odd)
            add_run(log, rank, rest);
    if (fate == 't')
        add_run(log, odd, fate);
    log->now += rest == 't' || fate == 't' ? 10100 : rest == 'w' ? 3100 : 130;
}

void job_log_healthy(struct job_log *log, int dispatches)
{
    for (int i = 0; i < dispatches; i++)
        job_log_dispatch(log, '.', 0, '.');
}

void job_log_save(struct job_log *log, const char *path)
{
    FILE *const file = fopen(path, "a");
    assert_non_null(file);
    fputs(buffer_text(&log->text), file);
    assert_int_equal(fclose(file), 0);
    buffer_free(&log->text);
    free(log);
}
