#include "tui/term/tty.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"

enum {
    SIZE_LIMIT = 2000,
    CRASH_STACK_BYTES = 64 << 10,
};

static const int64_t LEAVE_TIMEOUT = SECOND;
static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGQUIT};

struct tty {
    int fd;
    bool shared; /* with the shell, so it may be non-blocking only for the length of a call */
    struct termios modes;
    struct tty_sequences sequences;
    struct buffer output;
    struct sigaction crash_actions[COUNT_OF(CRASHES)];
};

/* Between tty_enter() and tty_leave(), for the handlers. */
static struct tty *volatile entered;

static void set_blocking(const struct tty *tty, bool blocking)
{
    if (!tty->shared)
        return;
    const int cause = errno;
    const int flags = fcntl(tty->fd, F_GETFL);
    fcntl(tty->fd, F_SETFL, blocking ? flags & ~O_NONBLOCK : flags | O_NONBLOCK);
    errno = cause;
}

static ssize_t write_now(const struct tty *tty, const char *bytes, size_t length)
{
    set_blocking(tty, false);
    const ssize_t written = write(tty->fd, bytes, length);
    set_blocking(tty, true);
    return written;
}

/* Safe in a signal handler. If the link is backed up, frames on their way make room. */
static void restore_at_once(void)
{
    const struct tty *const tty = entered;
    if (!tty)
        return;
    entered = NULL;
    const size_t length = strlen(tty->sequences.leave);
    if (write_now(tty, tty->sequences.leave, length) != (ssize_t)length) {
        tcflush(tty->fd, TCOFLUSH);
        write_now(tty, tty->sequences.leave, length);
    }
    tcsetattr(tty->fd, TCSANOW, &tty->modes);
}

static void release_crashes(const struct tty *tty)
{
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i], &tty->crash_actions[i], NULL);
}

static void on_crash(int number)
{
    if (entered)
        release_crashes(entered);
    else
        signal(number, SIG_DFL);
    restore_at_once();
    raise(number);
}

static void catch_crashes(struct tty *tty)
{
    static char stack[CRASH_STACK_BYTES]; /* the crash may be an overflow of the usual one */
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);

    const struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i], &action, &tty->crash_actions[i]);
}

/* O_NONBLOCK belongs to an open file, so the shell never sees it on one that we opened. */
static int open_privately(void)
{
    const int flags = O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    const char *const name = ttyname(STDOUT_FILENO);
    const int fd = name ? open(name, flags) : -1;
    const bool controlling = tcgetsid(STDOUT_FILENO) == getsid(0);
    return fd < 0 && controlling ? open("/dev/tty", flags) : fd;
}

struct tty *tty_open(struct error *error)
{
    struct tty opened = {.fd = open_privately()};
    opened.shared = opened.fd < 0;
    if (opened.shared)
        opened.fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (tcgetattr(opened.fd, &opened.modes) != 0) {
        error_format(error, "standard output is not a terminal: %s", strerror(errno));
        close(opened.fd);
        return NULL;
    }
    atexit(restore_at_once);
    return memory_copy(&opened, sizeof opened);
}

void tty_close(struct tty *tty)
{
    tty_leave(tty);
    close(tty->fd);
    buffer_free(&tty->output);
    free(tty);
}

void tty_enter(struct tty *tty, const struct tty_sequences *sequences)
{
    struct termios raw = tty->modes;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | IEXTEN);
    raw.c_lflag |= NOFLSH; /* or Ctrl-C could discard the very bytes that restore the screen */
    raw.c_iflag &=
        ~(tcflag_t)(ICRNL | INLCR | ISTRIP | IXON); /* a stray Ctrl-S looks like a hang */
    raw.c_oflag &= ~(tcflag_t)OPOST;
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    tty->sequences = *sequences;
    if (!entered) {
        catch_crashes(tty);
        buffer_add_text(&tty->output, sequences->enter);
    }
    entered = tty;
    tcsetattr(tty->fd, TCSANOW, &raw);
}

void tty_leave(struct tty *tty)
{
    if (!entered)
        return;
    const int64_t deadline = clock_now() + LEAVE_TIMEOUT;
    struct pollfd room = {.fd = tty->fd, .events = POLLOUT};
    while (tty_flush(tty) && tty->output.length > 0 && clock_now() < deadline)
        poll(&room, 1, (int)(LEAVE_TIMEOUT / MILLISECOND / 10));
    buffer_clear(&tty->output);
    restore_at_once();
    release_crashes(tty);
}

int tty_descriptor(const struct tty *tty)
{
    return tty->fd;
}

/* A serial line, or a container's terminal at first, has no size. */
static int extent_of(unsigned short reported, const char *variable, int otherwise)
{
    const char *const text = getenv(variable);
    const long extent = reported > 0 ? reported : text ? strtol(text, NULL, 10) : 0;
    return extent <= 0 ? otherwise : extent > SIZE_LIMIT ? SIZE_LIMIT : (int)extent;
}

struct tty_size tty_size(const struct tty *tty)
{
    struct winsize size = {0};
    ioctl(tty->fd, TIOCGWINSZ, &size);
    return (struct tty_size){extent_of(size.ws_col, "COLUMNS", 80),
                             extent_of(size.ws_row, "LINES", 24)};
}

static bool may_try_again(void)
{
    return errno == EAGAIN || errno == EINTR;
}

bool tty_read(struct tty *tty, struct buffer *typed)
{
    char bytes[256];
    set_blocking(tty, false);
    const ssize_t length = read(tty->fd, bytes, sizeof bytes);
    set_blocking(tty, true);
    if (length > 0)
        buffer_add(typed, bytes, (size_t)length);
    return length > 0 || (length < 0 && may_try_again());
}

struct buffer *tty_output(struct tty *tty)
{
    return &tty->output;
}

bool tty_flush(struct tty *tty)
{
    if (tty->output.length == 0)
        return true;
    const ssize_t written = write_now(tty, tty->output.bytes, tty->output.length);
    if (written < 0)
        return may_try_again();
    buffer_drop_front(&tty->output, (size_t)written);
    return true;
}
