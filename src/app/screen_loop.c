#include "app/screen_loop.h"

#include <event2/event.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/figure.h"
#include "tui/term/display.h"
#include "tui/term/input.h"
#include "tui/term/paste.h"

/* How long a lone escape byte may wait to turn out to be the start of another key. */
static const int64_t ESCAPE_TIMEOUT = 15 * MILLISECOND;
static const int64_t HURRIED_DELAY = 20 * MILLISECOND;
static const int64_t SLICE_DELAY = MILLISECOND; /* between frames that each do some work */
static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGTSTP, SIGCONT, SIGWINCH};

struct screen_loop {
    struct event_base *events;
    struct screen screen;
    struct tty *tty;
    struct display *display;
    struct buffer typed;
    struct paste_state paste;
    int64_t delay;
    int64_t drawn_at;
    int64_t sent_at;
    int64_t due_at; /* of the next frame, or UNKNOWN */
    bool skipped;   /* draw a frame once the link is no longer backed up */
    bool bell;
    bool stopped;
    struct event *readable;
    struct event *writable;
    struct event *frame_timer;
    struct event *escape_timer;
    struct event *signals[COUNT_OF(SIGNALS)];
};

static void start_timer(struct event *timer, int64_t delay)
{
    const struct timeval wait = clock_timeval(delay);
    event_add(timer, &wait);
}

static void draw_after(struct screen_loop *loop, int64_t delay)
{
    const int64_t due_at = loop->drawn_at + delay;
    if (figure_known(loop->due_at) && loop->due_at <= due_at)
        return;
    loop->due_at = due_at;
    start_timer(loop->frame_timer, due_at - clock_now());
}

void screen_loop_touch(struct screen_loop *loop)
{
    draw_after(loop, loop->delay);
}

void screen_loop_hurry(struct screen_loop *loop)
{
    draw_after(loop, figure_min(loop->delay, HURRIED_DELAY));
}

void screen_loop_stop(struct screen_loop *loop)
{
    loop->stopped = true;
    event_base_loopbreak(loop->events);
}

static void send_output(struct screen_loop *loop)
{
    if (!tty_flush(loop->tty))
        screen_loop_stop(loop);
    else if (tty_output(loop->tty)->length > 0)
        event_add(loop->writable, NULL);
    else if (loop->skipped)
        screen_loop_hurry(loop);
}

enum occasion {
    ON_TIMER,
    ON_DEMAND,    /* for a key or a signal */
    BETWEEN_KEYS, /* that came together: only the frame after the last one is sent */
};

/* Drawn in memory even when it isn't sent, since keys act on what was last laid out. */
static void draw_frame(struct screen_loop *loop, enum occasion occasion)
{
    struct frame frame = {.canvas = display_begin(loop->display, tty_size(loop->tty)),
                          .now = clock_now()};
    loop->screen.ops->draw(loop->screen.self, &frame);
    loop->bell |= frame.bell;
    loop->drawn_at = frame.now;
    loop->due_at = UNKNOWN;
    event_del(loop->frame_timer);
    if (frame.unfinished)
        draw_after(loop, SLICE_DELAY);
    else if (frame.moving)
        screen_loop_touch(loop);

    /* A view that works in slices is drawn for each, which is far more often than it is read. */
    const bool too_soon =
        occasion == ON_TIMER && frame.unfinished && frame.now - loop->sent_at < loop->delay;
    loop->skipped =
        occasion == BETWEEN_KEYS || too_soon || event_pending(loop->writable, EV_WRITE, NULL);
    if (loop->skipped)
        return;
    loop->sent_at = frame.now;
    display_end(loop->display, loop->bell, tty_output(loop->tty));
    loop->bell = false;
    send_output(loop);
}

static void press_typed_keys(struct screen_loop *loop, bool complete)
{
    bool pressed = false;
    paste_notice(&loop->paste, &loop->typed, clock_now());
    while (loop->typed.length > 0 && !loop->stopped) {
        int key = INPUT_NONE;
        const size_t used = input_decode(loop->typed.bytes, loop->typed.length, complete, &key);
        if (used == 0) {
            /* "ESC [" is never a key by itself, so a slow link gets longer to finish it. */
            start_timer(loop->escape_timer, loop->typed.length == 1 ? ESCAPE_TIMEOUT : SECOND);
            break;
        }
        buffer_drop_front(&loop->typed, used);
        key = paste_mark_key(&loop->paste, key);
        if (key == INPUT_NONE)
            continue;
        if (pressed && !input_is_pasted(key))
            draw_frame(loop, BETWEEN_KEYS);
        pressed = true;
        const enum screen_reply reply = loop->screen.ops->press(loop->screen.self, key);
        if (reply == SCREEN_QUIT)
            screen_loop_stop(loop);
        else if (reply == SCREEN_REPAINT)
            display_forget(loop->display);
    }
    if (pressed && !loop->stopped)
        draw_frame(loop, ON_DEMAND);
}

static void on_terminal(evutil_socket_t fd, short what, void *context)
{
    struct screen_loop *const loop = context;
    (void)fd;
    if (what & EV_WRITE)
        send_output(loop);
    else if ((what & EV_READ) && !tty_read(loop->tty, &loop->typed))
        screen_loop_stop(loop);
    else
        press_typed_keys(loop, what & EV_TIMEOUT);
}

static void on_frame_due(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    draw_frame(context, ON_TIMER);
}

static void take_terminal(struct screen_loop *loop)
{
    tty_enter(loop->tty, display_sequences(loop->display));
    display_forget(loop->display);
}

static void suspend(struct screen_loop *loop)
{
    struct sigaction ours;
    tty_leave(loop->tty);
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
}

static void on_signal(evutil_socket_t number, short what, void *context)
{
    struct screen_loop *const loop = context;
    (void)what;
    if (number == SIGINT || number == SIGTERM || number == SIGHUP) {
        screen_loop_stop(loop);
        return;
    }
    if (number == SIGTSTP)
        suspend(loop);
    if (number == SIGWINCH)
        display_forget(loop->display);
    else
        take_terminal(loop);
    draw_frame(loop, ON_DEMAND);
}

bool screen_loop_has_terminal(void)
{
    const char *const term = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(term && strcmp(term, "dumb") == 0);
}

struct screen_loop *screen_loop_new(struct event_base *events, const struct options *options,
                                    struct screen screen, struct error *error)
{
    struct tty *const tty = tty_open(error);
    if (!tty)
        return NULL;
    struct screen_loop *const loop = memory_new(1, sizeof *loop);
    const int fd = tty_descriptor(tty);
    *loop = (struct screen_loop){
        .events = events,
        .screen = screen,
        .tty = tty,
        .delay = options->delay,
        .due_at = UNKNOWN,
        .readable = event_new(events, fd, EV_READ | EV_PERSIST, on_terminal, loop),
        .writable = event_new(events, fd, EV_WRITE, on_terminal, loop),
        .escape_timer = evtimer_new(events, on_terminal, loop),
        .frame_timer = evtimer_new(events, on_frame_due, loop),
    };

    /* Before ncurses starts, which then leaves these signals alone. */
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        loop->signals[i] = evsignal_new(events, SIGNALS[i], on_signal, loop);
        event_add(loop->signals[i], NULL);
    }
    loop->display = display_open(options->ascii, !options->no_color, error);
    if (!loop->display) {
        screen_loop_free(loop);
        return NULL;
    }
    return loop;
}

void screen_loop_run(struct screen_loop *loop)
{
    take_terminal(loop);
    event_add(loop->readable, NULL);
    draw_frame(loop, ON_DEMAND);
    if (!loop->stopped)
        event_base_dispatch(loop->events);
    tty_leave(loop->tty);
}

void screen_loop_free(struct screen_loop *loop)
{
    struct event *const events[] = {loop->readable, loop->writable, loop->escape_timer,
                                    loop->frame_timer};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        event_free(events[i]);
    tty_close(loop->tty);
    if (loop->display)
        display_close(loop->display);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        event_free(loop->signals[i]);
    buffer_free(&loop->typed);
    free(loop);
}
