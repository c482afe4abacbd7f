/* What the page calls sources and runs. The folder that all paths share is said only once. */
#pragma once

#include "base/buffer.h"
#include "model/run/session.h"

/* With its final slash; empty if there is none, or only one source. The caller frees it. */
char *names_shared_folder(const struct session *session);

/* A copy of `text` in which no path starts with `folder`. The caller frees it. */
char *names_shorten(const char *folder, const char *text);

void names_add_source(struct buffer *page, const char *folder, const struct source *source);

/* "run 14", or its folder: "d13". */
void names_add_run_in_source(struct buffer *page, const struct run *run);

/* "pid 15290 dev 0, run 14"; the second part only if the source has several runs. */
void names_add_run(struct buffer *page, const char *folder, const struct run *run);
