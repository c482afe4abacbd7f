/* The report as one page that needs nothing else: no network, and no script to be read. */
#pragma once

#include <stdio.h>

#include "model/run/session.h"

enum {
    REPORT_HTML_LIMIT = 1000 * 1000 /* bytes: the page gives up detail to stay under it */
};

/* The session must be settled. Runs have charts only with RETAIN_HISTORY. */
void report_html_write(FILE *out, const struct session *session, double fail_over);
