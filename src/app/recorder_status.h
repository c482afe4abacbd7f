/* What a recorder says on standard error. A live one says nothing while nobody reads there. */
#pragma once

#include "base/error.h"

struct recorder;

/* A line of its own, which starts with "scopetop: ". */
void recorder_say(const struct recorder *recorder, const char *format, ...) PRINTF_LIKE(2);

/* These do nothing unless it shows a status line. */
void recorder_show_status(const struct recorder *recorder);
void recorder_clear_status(const struct recorder *recorder);

/* "3 runs (1 FAILED), 700 records, 2.1 KiB". The caller frees it. */
char *recorder_describe(const struct recorder *recorder);
