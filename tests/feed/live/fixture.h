/* What the live tests share: a stand-in, a watcher on it, and their clean-up. */
#pragma once

#include <stdio.h>
#include <string.h>

#include "model/diagnosis/verdict.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/ledger.h"
#include "support/program.h"
#include "support/testing.h"
#include "support/watcher.h"

static struct standin job;
static struct watcher watcher;

/* With 0 for `records`, their values are not checked. */
static inline void watch(uint64_t records)
{
    watcher_open(&watcher, (struct live_options){.pid = job.pid},
                 (struct workload){.records = records});
}

static inline const struct watched_run *run_number(size_t index)
{
    return watcher_run(&watcher, index);
}

static inline const struct source_info *source_number(size_t index)
{
    return &watcher_source(&watcher, index)->info;
}

static inline enum verdict_kind latest_verdict(void)
{
    return verdict_kind_of(watcher_snapshot(&watcher, 0)->run);
}

static inline int clean_up(void **state)
{
    (void)state;
    if (watcher.session)
        watcher_close(&watcher);
    if (*job.directory)
        standin_stop(&job);
    watcher = (struct watcher){0};
    job = (struct standin){0};
    return 0;
}

#define LIVE_TEST(name) cmocka_unit_test_teardown(name, clean_up)
#define UNTIL(condition) WATCH_UNTIL(&watcher, condition)
