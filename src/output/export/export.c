#include "output/export/export.h"

#include <string.h>

#include "output/export/format.h"

struct exporter {
    const struct export_format *format;
    struct export_request request;
    struct tracker tracker; /* its context is the format's own */
    bool has_logged_runs;   /* and the format writes them */
};

static const struct export_format *find_format(const char *name, struct error *error)
{
    static const struct export_format *const FORMATS[] = {&JSONL_EXPORT, &CSV_EXPORT,
                                                          &TRACE_EXPORT};
    for (size_t i = 0; name && i < COUNT_OF(FORMATS); i++)
        if (strcmp(FORMATS[i]->name, name) == 0)
            return FORMATS[i];
    if (name)
        error_format(error, "--to takes jsonl, csv or trace, not '%s'", name);
    else
        error_format(error, "export needs --to jsonl, --to csv or --to trace");
    return NULL;
}

struct exporter *export_open(const struct export_request *request, const struct session *session,
                             struct error *error)
{
    const struct export_format *const format = find_format(request->format, error);
    if (!format)
        return NULL;
    struct exporter *const exporter = memory_new(1, sizeof *exporter);
    *exporter =
        (struct exporter){format, *request, .tracker = {.session = session, .ops = &format->runs}};
    exporter->tracker.context = format->open(&exporter->request, session, error);
    if (exporter->tracker.context)
        return exporter;
    free(exporter);
    return NULL;
}

bool export_has_stopped(const struct exporter *exporter)
{
    return exporter->format->has_stopped(exporter->tracker.context);
}

static bool take_event(void *context, const struct feed_event *event, struct error *error)
{
    struct exporter *const exporter = context;
    if (exporter->format->observe)
        exporter->format->observe(exporter->tracker.context, event);
    exporter->has_logged_runs |= exporter->format->observe && event->kind == EVENT_LOGGED_RUN;
    tracker_take(&exporter->tracker, event);
    return !export_has_stopped(exporter) || error_set(error, "the output has stopped");
}

struct sink export_sink(struct exporter *exporter)
{
    return (struct sink){take_event, exporter};
}

bool export_finish(struct exporter *exporter, struct error *error)
{
    if (exporter->tracker.next_order == 0 && !exporter->has_logged_runs &&
        !export_has_stopped(exporter))
        return error_set(error, "the input has no run to export");
    tracker_close(&exporter->tracker);
    return exporter->format->finish(exporter->tracker.context, error);
}

void export_close(struct exporter *exporter)
{
    if (!exporter)
        return;
    tracker_close(&exporter->tracker);
    exporter->format->close(exporter->tracker.context);
    free(exporter);
}
