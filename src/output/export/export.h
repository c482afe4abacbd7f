/*
 * Writes runs in another tool's format as their events go by. It needs no history, so it loses
 * nothing to the history limit and its memory does not grow with the records.
 */
#pragma once

#include "model/run/session.h"

struct export_request {
    const char *format; /* "jsonl", "csv" or "trace" */
    const char *path;   /* NULL or "-" is standard output */
    bool force;         /* runs may replace those that a folder already has */
};

struct exporter;

struct exporter *export_open(const struct export_request *request, const struct session *session,
                             struct error *error);

/* Give it each event after the session. It refuses them once the output has stopped. */
struct sink export_sink(struct exporter *exporter);

/* A write has failed or the reader has left: export_finish() tells which. */
bool export_has_stopped(const struct exporter *exporter);

/* No file appears before this. */
bool export_finish(struct exporter *exporter, struct error *error);
void export_close(struct exporter *exporter);
