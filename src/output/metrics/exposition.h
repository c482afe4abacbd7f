/* The metrics in Prometheus's text format. What is unknown has no sample. */
#pragma once

#include "base/buffer.h"
#include "output/metrics/metrics.h"

#define EXPOSITION_CONTENT_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* Call metrics_refresh() first. */
void exposition_write(struct buffer *out, const struct metrics *metrics);
