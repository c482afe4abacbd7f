/* A live recording on a clock that the test moves, for tests of parts, gaps and selections. */
#pragma once

#include "base/clock.h"
#include "capture/tape.h"

#define TAPE_START (INT64_C(1767225600) * SECOND) /* 2026-01-01 00:00:00 UTC */

extern int64_t tape_now;

/* Sets the options' clock, and their path to a.cap if they have none. */
struct capture_writer *tape_open_live(struct capture_options options);

/*
 * Run `number` of source 1, from `tape_now` on: a frame each second, each with `records_each`
 * records. A run that `fails` ends with a deadlock's code.
 */
struct timed_run_plan {
    uint64_t number;
    int64_t seconds;
    int64_t records_each;
    bool fails;
};

void tape_record_run(struct capture_writer *writer, struct timed_run_plan plan);

/* What a.cap and its parts take, in whole blocks of 4 KiB. */
int64_t tape_disk_use(void);
