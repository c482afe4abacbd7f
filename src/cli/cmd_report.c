/* scopetop report: reads its input as it stands, and prints what it found. */
#include "app/app.h"
#include "cli/commands.h"
#include "model/summary/job_list.h"
#include "model/summary/pass_fail.h"
#include "output/html/report_html.h"
#include "output/output_file.h"
#include "output/report/report.h"

static bool write_report(const struct app *app, struct error *error)
{
    struct output_file output;
    if (!output_file_open(&output, app->options->output, error))
        return false;
    if (app->options->json)
        report_json_write(output.stream, app->session, app->options->fail_over);
    else if (app->options->html)
        report_html_write(output.stream, app->session, app->options->fail_over);
    else
        report_text_write(output.stream, app->session, app->options->fail_over);
    return output_file_commit(&output, error);
}

int cmd_report(const struct options *options, struct error *error)
{
    struct app app;
    app_open(&app, options, options->html ? RETAIN_HISTORY : RETAIN_SUMMARIES);
    int status = STATUS_ERROR;
    if (app_add_feeds(&app, APP_AS_IT_STANDS, error) && app_read_all(&app, error) &&
        write_report(&app, error) && app_check_hosts(&app, error))
        status = pass_fail_passes(app.session, options->fail_over) && jobs_pass(app.session)
                     ? STATUS_FINE
                     : STATUS_FOUND_PROBLEM;
    app_close(&app);
    return status;
}
