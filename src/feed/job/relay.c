#include "feed/job/relay.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/descriptor.h"
#include "base/format.h"
#include "feed/job/signals.h"

#define RELAY_NAME "output-relay"

enum {
    CHANNEL_COUNT = 2,
    TIMEOUT_MS = 1000, /* for the recorder, before lines are dropped from its copy */
    LAST_READS = 64,   /* empty any pipe, and end even if a stray process keeps writing */
};

struct channel {
    int from; /* -1 once it has ended */
    int to;
    struct buffer line; /* not yet whole */
};

struct carrier {
    struct channel channels[CHANNEL_COUNT];
    int copy; /* -1 once the recorder has gone */
    char mark;
};

static void close_once(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void send_copy(struct carrier *carrier, const char *bytes, size_t length)
{
    struct iovec parts[] = {{&carrier->mark, 1}, {(void *)bytes, length}};
    const struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
    struct pollfd room = {.fd = carrier->copy, .events = POLLOUT};
    if (carrier->copy < 0)
        return;
    poll(&room, 1, carrier->mark == RELAY_IN_ORDER ? TIMEOUT_MS : 0);
    const bool sent = sendmsg(carrier->copy, &message, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
    carrier->mark = sent ? RELAY_IN_ORDER : RELAY_AFTER_LOSS;
}

/* Whole lines only, so that output and errors never mix within one. */
static void copy_lines(struct carrier *carrier, struct buffer *line, bool is_last)
{
    const char *const newline = memrchr(buffer_text(line), '\n', line->length);
    size_t whole = newline ? (size_t)(newline + 1 - line->bytes) : 0;
    if (line->length - whole >= (is_last ? 1 : RELAY_LINE_LIMIT)) {
        buffer_add_text(line, "\n");
        whole = line->length;
    }
    if (whole)
        send_copy(carrier, line->bytes, whole);
    buffer_drop_front(line, whole);
}

/* False when there was nothing to read. */
static bool carry(struct carrier *carrier, struct channel *channel)
{
    char bytes[RELAY_LINE_LIMIT];
    const ssize_t length = channel->from < 0 ? 0 : read(channel->from, bytes, sizeof bytes);
    if (length < 0 && (errno == EAGAIN || errno == EINTR))
        return false;
    if (length > 0)
        buffer_add(&channel->line, bytes, (size_t)length);
    copy_lines(carrier, &channel->line, length <= 0);

    /* A reader that left gives the job SIGPIPE, as it would have. A full disk must not. */
    if (length <= 0 || (descriptor_write_all(channel->to, bytes, (size_t)length) < (size_t)length &&
                        errno == EPIPE))
        close_once(&channel->from);
    return length > 0;
}

static void end_copy(struct carrier *carrier)
{
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        struct channel *const channel = &carrier->channels[i];
        for (int reads = 0; reads < LAST_READS && carry(carrier, channel); reads++)
            continue;
        copy_lines(carrier, &channel->line, true);
    }
    close_once(&carrier->copy);
}

static void copy_window_size(const struct channel *channel)
{
    struct winsize size;
    if (ioctl(channel->to, TIOCGWINSZ, &size) == 0)
        ioctl(channel->from, TIOCSWINSZ, &size);
}

static void carry_all(struct carrier *carrier)
{
    struct channel *const channels = carrier->channels;
    while (channels[0].from >= 0 || channels[1].from >= 0) {
        struct pollfd fds[] = {{.fd = channels[0].from, .events = POLLIN},
                               {.fd = channels[1].from, .events = POLLIN},
                               {.fd = carrier->copy, .events = POLLIN}};
        const bool was_signalled = poll(fds, CHANNEL_COUNT + 1, -1) < 0;
        for (int i = 0; i < CHANNEL_COUNT; i++)
            if (was_signalled)
                copy_window_size(&channels[i]);
            else if (fds[i].revents)
                carry(carrier, &channels[i]);
        if (fds[CHANNEL_COUNT].revents)
            end_copy(carrier);
    }
}

/* It may outlive the recorder, and must not hold the capture or anyone's pipe open. */
static void close_other_files(const struct carrier *carrier)
{
    DIR *const folder = opendir("/proc/self/fd");
    if (!folder)
        return;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));) {
        int64_t fd = 0;
        bool needed =
            !parse_count(entry->d_name, &fd) || fd == dirfd(folder) || fd == carrier->copy;
        for (int i = 0; i < CHANNEL_COUNT; i++)
            needed |= fd == carrier->channels[i].from || fd == carrier->channels[i].to;
        if (!needed)
            close((int)fd);
    }
    closedir(folder);
}

/* So that whoever ends scopetop by its name or its command line leaves the job's output alone. */
static void take_own_name(void)
{
    prctl(PR_SET_NAME, RELAY_NAME);
    char line[4096];
    const int fd = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    const ssize_t length = fd < 0 ? 0 : read(fd, line, sizeof line);
    if (fd >= 0)
        close(fd);
    if (length > (ssize_t)sizeof RELAY_NAME && strcmp(line, program_invocation_name) == 0)
        strncpy(program_invocation_name, RELAY_NAME, (size_t)length);
}

/* A job that writes to a terminal must still see one, or it would buffer and drop its colours. */
static bool open_terminal(struct channel *channel, int *job_end)
{
    struct termios modes;
    char name[64];
    if (tcgetattr(channel->to, &modes) != 0)
        return false;
    channel->from = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (channel->from < 0)
        return false;
    const bool named =
        unlockpt(channel->from) == 0 && ptsname_r(channel->from, name, sizeof name) == 0;
    *job_end = named ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    if (*job_end < 0) {
        close_once(&channel->from);
        return false;
    }
    modes.c_oflag &= ~(tcflag_t)OPOST; /* the real terminal does that */
    tcsetattr(*job_end, TCSANOW, &modes);
    copy_window_size(channel);
    return true;
}

static bool open_channel(struct channel *channel, int *job_end)
{
    int ends[2];
    if (!open_terminal(channel, job_end)) {
        if (pipe2(ends, O_CLOEXEC) != 0)
            return false;
        channel->from = ends[0];
        *job_end = ends[1];
    }
    return fcntl(channel->from, F_SETFL, O_NONBLOCK) == 0;
}

static bool is_same_file(int a, int b)
{
    struct stat first;
    struct stat second;
    return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool open_channels(struct carrier *carrier, struct relay *relay)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    relay->copy = ends[0];
    carrier->copy = ends[1];
    if (!open_channel(&carrier->channels[0], &relay->job_output))
        return false;
    if (!is_same_file(carrier->channels[0].to, STDERR_FILENO))
        return open_channel(&carrier->channels[1], &relay->job_errors);

    /* One channel for both keeps them in the order in which they were written. */
    relay->job_errors = fcntl(relay->job_output, F_DUPFD_CLOEXEC, 0);
    return relay->job_errors >= 0;
}

bool relay_start(struct relay *relay, int output, struct error *error)
{
    *relay = (struct relay){.job_output = -1, .job_errors = -1, .copy = -1};
    struct carrier carrier = {
        .channels = {{.from = -1, .to = output}, {.from = -1, .to = STDERR_FILENO}}, .copy = -1};
    relay->pid = open_channels(&carrier, relay) ? fork() : -1;
    if (relay->pid == 0) {
        signals_become_witness();
        take_own_name();
        close_other_files(&carrier);
        carry_all(&carrier);
        _exit(0);
    }
    if (relay->pid < 0) {
        error_format(error, "cannot relay the job's output: %s", strerror(errno));
        close_once(&relay->job_output);
        close_once(&relay->job_errors);
        close_once(&relay->copy);
    }
    close_once(&carrier.channels[0].from);
    close_once(&carrier.channels[1].from);
    close_once(&carrier.copy);
    return relay->pid > 0;
}
