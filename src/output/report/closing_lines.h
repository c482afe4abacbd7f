/* What `record -- COMMAND` says when the command has ended. */
#pragma once

#include <stdio.h>

#include "model/run/session.h"

/* `capture` is the file that has the rest, or NULL. */
void closing_lines_write(FILE *out, const struct session *session, const char *capture);
