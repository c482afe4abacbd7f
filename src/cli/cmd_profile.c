/* scopetop profile: operator profiles, on the screen or as text or JSON. */
#include <event2/event.h>
#include <poll.h>
#include <unistd.h>

#include "app/screen_loop.h"
#include "base/clock.h"
#include "base/format.h"
#include "cli/commands.h"
#include "output/output_file.h"
#include "output/profile/profile_report.h"
#include "tui/profile/profile_screen.h"

static const int64_t KEY_SLICE = 10 * MILLISECOND;
static const int64_t PROGRESS_SLICE = 200 * MILLISECOND;

static enum loader_state load_for(struct profile_loader *loader, int64_t duration)
{
    const int64_t end = clock_now() + duration;
    enum loader_state state = profile_loader_step(loader);
    while (state == LOADER_BUSY && clock_now() < end)
        state = profile_loader_step(loader);
    return state;
}

static void load_all(struct profile_loader *loader)
{
    const bool has_terminal = isatty(STDERR_FILENO);
    bool has_shown = false;
    for (enum loader_state state; (state = load_for(loader, PROGRESS_SLICE)) != LOADER_DONE;) {
        const double percent = profile_loader_progress(loader).percent;
        if (has_terminal && percent >= 0) {
            fprintf(stderr, "\rloading %3s", format_percent(percent).text);
            has_shown = true;
        }
        if (state == LOADER_WAITING)
            poll(&(struct pollfd){.fd = profile_loader_fd(loader), .events = POLLIN}, 1, -1);
    }
    if (has_shown)
        fputs("\r           \r", stderr);
}

static bool print_profiles(struct profile_loader *loader, bool json, struct error *error)
{
    load_all(loader);
    const profile_list *const profiles = profile_loader_profiles(loader);
    ARRAY_EACH (profile, profiles) {
        ARRAY_EACH (note, &(*profile)->notes)
            fprintf(stderr, "scopetop: %s: %s\n", (*profile)->origin.path, *note);
    }
    if (profiles->count == 0)
        return true;
    struct output_file output;
    if (!output_file_open(&output, NULL, error))
        return false;
    (json ? profile_report_json : profile_report_text)(output.stream, profiles);
    return output_file_commit(&output, error);
}

struct viewer {
    struct profile_loader *loader;
    struct event_base *events;
    struct screen_loop *loop;
};

static void load_slice(evutil_socket_t fd, short what, void *context)
{
    struct viewer *const viewer = context;
    (void)fd, (void)what;
    const enum loader_state state = load_for(viewer->loader, KEY_SLICE);
    screen_loop_hurry(viewer->loop);
    if (state == LOADER_WAITING)
        event_base_once(viewer->events, profile_loader_fd(viewer->loader), EV_READ, load_slice,
                        viewer, NULL);
    else if (state == LOADER_BUSY) /* with no delay at all, libevent would not look for keys */
        event_base_once(viewer->events, -1, EV_TIMEOUT, load_slice, viewer,
                        &(struct timeval){0, 1});
    else if (profile_loader_profiles(viewer->loader)->count == 0)
        screen_loop_stop(viewer->loop);
}

static bool show_profiles(struct profile_loader *loader, const struct options *options,
                          struct error *error)
{
    /* A small file is there for the first frame, and a bad one never takes the screen. */
    if (load_for(loader, KEY_SLICE) == LOADER_DONE && profile_loader_profiles(loader)->count == 0)
        return true;
    const struct screen screen = profile_screen_open(loader);
    struct viewer viewer = {.loader = loader, .events = event_base_new()};
    viewer.loop = screen_loop_new(viewer.events, options, screen, error);
    if (viewer.loop) {
        event_base_once(viewer.events, -1, EV_TIMEOUT, load_slice, &viewer, NULL);
        screen_loop_run(viewer.loop);
        screen_loop_free(viewer.loop);
    }
    event_base_free(viewer.events);
    profile_screen_close(screen);
    return viewer.loop != NULL;
}

/* The last failure is the command's own; any before it are printed here. */
static bool check_failures(const string_list *failures, struct error *error)
{
    for (size_t i = 0; i + 1 < failures->count; i++)
        fprintf(stderr, "scopetop: %s\n", failures->items[i]);
    return failures->count == 0 || error_set(error, "%s", ARRAY_LAST(failures));
}

int cmd_profile(const struct options *options, struct error *error)
{
    struct profile_loader *const loader =
        profile_loader_new(options->paths.items, options->paths.count, error);
    if (!loader)
        return STATUS_ERROR;
    const bool on_screen = !options->json && screen_loop_has_terminal();
    const bool fine = (on_screen ? show_profiles(loader, options, error)
                                 : print_profiles(loader, options->json, error)) &&
                      check_failures(profile_loader_failures(loader), error);
    profile_loader_free(loader);
    return fine ? STATUS_FINE : STATUS_ERROR;
}
