/* Reads a process's log from its memory, for as long as it goes nowhere that can be read. */
#pragma once

#include "feed/live/event_sender.h"
#include "feed/live/job_logs.h"
#include "runtime/read/host_log.h"

/* A zeroed one has read nothing. */
struct memory_log {
    struct event_sender *sender;
    struct host_log_cursor cursor;
    void *decoder;
    bool is_news; /* what is read now has just happened */
};

/* `is_relayed`: a wrapper reads the job's output. True if more is waiting. */
bool memory_log_poll(struct memory_log *log, const struct runner *runner,
                     const struct log_search *search, bool is_relayed);

/* The process has gone. */
void memory_log_finish(struct memory_log *log);
void memory_log_free(struct memory_log *log);
