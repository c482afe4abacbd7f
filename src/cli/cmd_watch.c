/* scopetop with no command: the dashboard, or whatever suits the input and the output better. */
#include <string.h>
#include <unistd.h>

#include "app/screen_loop.h"
#include "app/watch_screen.h"
#include "cli/commands.h"
#include "feed/sniff.h"
#include "profile/recognise.h"

static bool has_only_profiles(const words *paths)
{
    ARRAY_EACH (path, paths) {
        if (!profile_recognise(*path, sniff_has_records))
            return false;
    }
    return paths->count > 0;
}

static bool would_read_the_keyboard(const words *paths)
{
    ARRAY_EACH (path, paths) {
        if (strcmp(*path, "-") == 0)
            return isatty(STDIN_FILENO);
    }
    return false;
}

int cmd_watch(const struct options *options, struct error *error)
{
    if (has_only_profiles(&options->paths))
        return cmd_profile(options, error);
    if (!screen_loop_has_terminal())
        return cmd_report(options, error);
    if (would_read_the_keyboard(&options->paths)) {
        error_format(error, "'-' reads standard input, which is the terminal: pipe a file into it");
        return STATUS_ERROR;
    }

    struct app app;
    app_open(&app, options, RETAIN_HISTORY);
    app.has_screen = true;
    const bool fine = app_add_feeds(&app, APP_AS_IT_GOES, error) && watch_screen_run(&app, error);
    app_close(&app);
    return fine ? STATUS_FINE : STATUS_ERROR;
}
