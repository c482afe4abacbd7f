/* Parses the command line, runs one command, and prints its error if it has one. */
#include <locale.h>
#include <signal.h>

#include "base/text.h"
#include "cli/command_line.h"
#include "cli/commands.h"
#include "config.h"
#include "feed/job/signals.h"

static command_function *const COMMANDS[COMMAND_COUNT] = {
    [COMMAND_WATCH] = cmd_watch,     [COMMAND_RECORD] = cmd_record, [COMMAND_REPORT] = cmd_report,
    [COMMAND_DIFF] = cmd_diff,       [COMMAND_EXPORT] = cmd_export, [COMMAND_SERVE] = cmd_serve,
    [COMMAND_PROFILE] = cmd_profile, [COMMAND_DOCTOR] = cmd_doctor,
};

static int run(const struct options *options, struct error *error)
{
    if (options->version)
        puts(PACKAGE_STRING);
    else if (options->help)
        options_print_help(stdout, options->command);
    else
        return COMMANDS[options->command](options, error);
    return STATUS_FINE;
}

int main(int argc, char **argv)
{
    /* Not LC_NUMERIC: reports and options always have a decimal point. */
    setlocale(LC_CTYPE, "");
    signals_disarm(SIGPIPE); /* a closed pipe becomes EPIPE */

    struct options options;
    struct error error = {""};
    const bool parsed = options_parse(&options, argc, argv, &error);
    const int status = parsed ? run(&options, &error) : STATUS_ERROR;
    if ((status == STATUS_ERROR || options.job) && error.text[0]) {
        char *const cause = text_copy_safe(error.text);
        fprintf(stderr, "scopetop: %s\n%s", cause, parsed ? "" : "Try 'scopetop --help'.\n");
        free(cause);
    }
    options_free(&options);
    return status;
}
