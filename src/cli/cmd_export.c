/* scopetop export: the records of captures and files, in another tool's format. */
#include "app/app.h"
#include "cli/commands.h"
#include "output/export/export.h"

static bool read_and_export(struct app *app, struct exporter *exporter, struct error *error)
{
    app_add_sink(app, export_sink(exporter));
    if (!app_add_feeds(app, APP_AS_IT_STANDS, error))
        return false;
    if (!app_read_all(app, error) && !export_has_stopped(exporter))
        return false;
    return export_finish(exporter, error);
}

int cmd_export(const struct options *options, struct error *error)
{
    const struct export_request request = {options->export_format, options->output, options->force};
    struct app app;
    app_open(&app, options, RETAIN_RECENT);
    struct exporter *const exporter = export_open(&request, app.session, error);
    const bool exported = exporter && read_and_export(&app, exporter, error);
    export_close(exporter);
    app_close(&app);
    return exported ? STATUS_FINE : STATUS_ERROR;
}
