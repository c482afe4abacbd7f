#include "feed/job/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/descriptor.h"
#include "feed/job/helper.h"
#include "feed/job/keyboard.h"
#include "feed/job/signals.h"

enum {
    DISCARD_PIPE_BYTES = 1 << 20,
    /* Enough to empty any pipe, yet a stray process that keeps writing can't keep us here. */
    DRAIN_LIMIT = 2 * DISCARD_PIPE_BYTES,
    /* After a read this small the relay rests, so that a job's every line need not wake it. */
    SMALL_READ = 8 << 10,
    REST_MICROSECONDS = 100,
};

enum {
    POLL_JOB,
    POLL_DESTINATION,
    POLL_RECORDER,
    POLL_KEYBOARD,
    POLL_COUNT = POLL_KEYBOARD + KEYBOARD_POLL_COUNT
};

struct carrier {
    enum relay_kind kind;
    int from; /* -1 once the job's end is closed, or the destination is */
    int to;
    struct output_copy *copy;
    int link; /* -1 once the job has ended; what processes that it left write is not copied */
    struct keyboard keyboard;
};

static volatile sig_atomic_t was_resized;
static volatile sig_atomic_t was_told_to_stop;

static bool is_terminal(enum relay_kind kind)
{
    return kind == RELAY_SCREEN || kind == RELAY_TERMINAL;
}

static void end_carrying(struct carrier *carrier)
{
    keyboard_release(&carrier->keyboard);
    close_once(&carrier->from);
}

static bool deliver(const struct carrier *carrier, const char *bytes, size_t length)
{
    if (carrier->kind == RELAY_TERMINAL)
        keyboard_write(&carrier->keyboard, carrier->to, bytes, length);
    else if (carrier->kind != RELAY_DISCARD)
        return descriptor_write_all(carrier->to, bytes, length) == length;
    return true;
}

/* Returns how many bytes there were. If the destination fails, so does the job's next write. */
static size_t carry(struct carrier *carrier)
{
    size_t room = 0;
    char *const bytes = output_copy_reserve(carrier->copy, &room);
    const ssize_t length = carrier->from < 0 ? 0 : read(carrier->from, bytes, room);
    if (length < 0 && (errno == EAGAIN || errno == EINTR))
        return 0;
    if (length > 0 && carrier->link >= 0)
        output_copy_commit(carrier->copy, (size_t)length);
    if (length <= 0 || !deliver(carrier, bytes, (size_t)length))
        end_carrying(carrier);
    return length > 0 ? (size_t)length : 0;
}

static void drain(struct carrier *carrier)
{
    for (size_t total = 0, length = 1; length > 0 && total < DRAIN_LIMIT; total += length)
        length = carry(carrier);
}

/* Returns whether it differed. */
static bool copy_window_size(const struct carrier *carrier)
{
    struct winsize size;
    struct winsize old;
    return ioctl(carrier->to, TIOCGWINSZ, &size) == 0 &&
           ioctl(carrier->from, TIOCGWINSZ, &old) == 0 && memcmp(&size, &old, sizeof size) != 0 &&
           ioctl(carrier->from, TIOCSWINSZ, &size) == 0;
}

static void note_signal(int number)
{
    *(number == SIGTSTP ? &was_told_to_stop : &was_resized) = true;
}

/* These signals get through only while the relay waits, so that it misses none. */
static sigset_t catch_terminal_signals(enum relay_kind kind)
{
    static const int SIGNALS[] = {SIGWINCH, SIGCONT, SIGTSTP};
    sigset_t caught;
    sigset_t before;
    sigemptyset(&caught);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        if (SIGNALS[i] == SIGTSTP && kind != RELAY_TERMINAL)
            continue;
        sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
        sigaddset(&caught, SIGNALS[i]);
    }
    sigprocmask(SIG_BLOCK, &caught, &before);
    return before;
}

static void answer_signals(const struct carrier *carrier)
{
    /* A job in our own process group was signalled with us, and may have read the old size. */
    if (was_resized && copy_window_size(carrier) && carrier->kind == RELAY_SCREEN)
        kill(0, SIGWINCH);
    if (was_told_to_stop && carrier->keyboard.job)
        killpg(carrier->keyboard.job, SIGTSTP);
    was_resized = was_told_to_stop = false;
}

static void suspend(struct carrier *carrier, int number, const sigset_t *unblocked)
{
    sigset_t blocked;
    drain(carrier);
    sigprocmask(SIG_SETMASK, unblocked, &blocked);
    keyboard_suspend(&carrier->keyboard, number);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
}

static void carry_some(struct carrier *carrier, const sigset_t *unblocked)
{
    struct pollfd fds[POLL_COUNT] = {
        [POLL_JOB] = {.fd = carrier->from, .events = POLLIN},
        [POLL_DESTINATION] = {.fd = carrier->kind == RELAY_PIPE ? carrier->to : -1},
        [POLL_RECORDER] = {.fd = carrier->link, .events = POLLIN},
    };
    const int timeout = keyboard_prepare(&carrier->keyboard, fds + POLL_KEYBOARD);
    const struct timespec limit = {0, timeout * MILLISECOND};
    const bool is_ready = ppoll(fds, POLL_COUNT, timeout < 0 ? NULL : &limit, unblocked) > 0;
    answer_signals(carrier);
    if (!is_ready)
        return;

    const int stop = keyboard_serve(&carrier->keyboard, fds + POLL_KEYBOARD);
    if (stop)
        suspend(carrier, stop, unblocked);
    if (fds[POLL_JOB].revents && carry(carrier) < SMALL_READ && !is_terminal(carrier->kind))
        usleep(REST_MICROSECONDS);
    if (fds[POLL_DESTINATION].revents) {
        carry(carrier); /* what the job wrote last is still worth searching */
        end_carrying(carrier);
    }
    if (fds[POLL_RECORDER].revents) {
        drain(carrier);
        keyboard_release(&carrier->keyboard);
        close_once(&carrier->link);
    }
}

static void run_relay(struct carrier *carrier)
{
    const int kept[] = {carrier->from, carrier->to, carrier->link, carrier->keyboard.stops,
                        carrier->keyboard.terminal};
    helper_detach("output-relay", kept, COUNT_OF(kept));
    signals_ignore();
    const sigset_t unblocked = catch_terminal_signals(carrier->kind);
    while (carrier->from >= 0)
        carry_some(carrier, &unblocked);
}

/* A job that writes to a terminal must still see one, or it would buffer and drop its colours. */
static bool open_terminal(struct carrier *carrier, int *job_end)
{
    struct termios modes;
    char name[64];
    carrier->from = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (carrier->from < 0 || tcgetattr(carrier->to, &modes) != 0 || unlockpt(carrier->from) != 0 ||
        ptsname_r(carrier->from, name, sizeof name) != 0)
        return false;
    *job_end = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (carrier->kind == RELAY_SCREEN)
        modes.c_oflag &= ~(tcflag_t)OPOST; /* the real terminal does that */
    copy_window_size(carrier);
    return *job_end >= 0 && tcsetattr(*job_end, TCSANOW, &modes) == 0;
}

static bool open_pipe(int *reading_end, int *writing_end)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *reading_end = ends[0];
    *writing_end = ends[1];
    return true;
}

static bool open_descriptors(struct carrier *carrier, struct relay *relay)
{
    int ends[2];
    relay->copy = carrier->copy = output_copy_new();
    if (!relay->copy || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    relay->link = ends[0];
    carrier->link = ends[1];
    if (!(is_terminal(carrier->kind) ? open_terminal(carrier, &relay->job_end)
                                     : open_pipe(&carrier->from, &relay->job_end)))
        return false;
    /* Other pipes keep their usual size, or a job would learn late that its reader has left. */
    if (carrier->kind == RELAY_DISCARD)
        fcntl(carrier->from, F_SETPIPE_SZ, DISCARD_PIPE_BYTES);
    if (carrier->kind == RELAY_TERMINAL) {
        carrier->keyboard.terminal = STDIN_FILENO;
        carrier->keyboard.master = carrier->from;
        if (!open_pipe(&carrier->keyboard.stops, &relay->stops))
            return false;
    }
    return fcntl(carrier->from, F_SETFL, O_NONBLOCK) == 0;
}

bool relay_start(struct relay *relay, enum relay_kind kind, int destination, struct error *error)
{
    *relay = (struct relay){.job_end = -1, .link = -1, .stops = -1};
    struct carrier carrier = {.kind = kind,
                              .from = -1,
                              .to = destination,
                              .link = -1,
                              .keyboard = {.terminal = -1, .master = -1, .stops = -1}};
    relay->pid = open_descriptors(&carrier, relay) ? fork() : -1;
    if (relay->pid == 0) {
        run_relay(&carrier);
        _exit(0);
    }
    if (relay->pid < 0)
        error_format(error, "cannot relay the job's output: %s", strerror(errno));
    close_once(&carrier.from);
    close_once(&carrier.link);
    close_once(&carrier.keyboard.stops);
    return relay->pid > 0;
}
