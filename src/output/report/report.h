/* The report on a session, as text and as JSON. `fail_over` is negative when there is no limit. */
#pragma once

#include <stdio.h>

#include "model/run/session.h"

void report_text_write(FILE *out, const struct session *session, double fail_over);
void report_json_write(FILE *out, const struct session *session, double fail_over);

/* The same, but `runs` has only this one, or none if it is NULL. */
void report_json_write_run(FILE *out, const struct session *session, const struct run *run);
