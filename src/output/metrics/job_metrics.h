/* The metrics about the ranks of jobs that are running. */
#pragma once

#include "model/run/session.h"

void job_metrics_write(struct buffer *out, const struct session *session);
