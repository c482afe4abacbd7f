#include "feed/job/taps.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "tap/protocol.h"

enum {
    REPLY_WAIT_MS = 250
};

struct link {
    int fd;
    pid_t pid;
    uint32_t serial;
    bool owes_reply; /* it didn't answer in time, as when it is stopped: don't wait for it again */
};

struct taps {
    char *library;
    char *name;
    int listener;
    ARRAY(struct link) links;
};

static char *readable_path(const char *folder, const char *below)
{
    char *const guess = memory_format("%s/%s" TAP_FILE, folder, below);
    char *const path = access(guess, R_OK) == 0 ? realpath(guess, NULL) : NULL;
    free(guess);
    return path;
}

char *taps_find_library(struct error *error)
{
    char folder[PATH_MAX] = "";
    char *const slash =
        readlink("/proc/self/exe", folder, sizeof folder - 1) > 0 ? strrchr(folder, '/') : NULL;
    if (slash)
        *slash = '\0';
    char *path = readable_path(folder, "");
    if (!path)
        path = readable_path(folder, "../lib/scopetop/");
    if (!path)
        path = readable_path(TAP_FOLDER, "");
    if (!path)
        error_format(error, "--tap needs " TAP_FILE ", which is neither in %s nor in " TAP_FOLDER,
                     folder);
    return path;
}

struct taps *taps_open(const char *library, struct error *error)
{
    if (strpbrk(library, " :")) {
        error_format(error, "%s cannot be preloaded: move it to a path with no space or colon",
                     library);
        return NULL;
    }
    struct taps *const taps = memory_new(1, sizeof *taps);
    taps->library = memory_copy_text(library);
    taps->name = memory_format("%d.%" PRIx64, (int)getpid(), (uint64_t)clock_now());
    taps->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct sockaddr_un address;
    const socklen_t length = tap_address(&address, taps->name);
    if (taps->listener >= 0 &&
        bind(taps->listener, (const struct sockaddr *)&address, length) == 0 &&
        listen(taps->listener, SOMAXCONN) == 0)
        return taps;
    error_format(error, "cannot open a socket for the tap: %s", strerror(errno));
    taps_close(taps);
    return NULL;
}

void taps_close(struct taps *taps)
{
    if (!taps)
        return;
    ARRAY_EACH (link, &taps->links)
        close(link->fd);
    ARRAY_FREE(&taps->links);
    if (taps->listener >= 0)
        close(taps->listener);
    free(taps->library);
    free(taps->name);
    free(taps);
}

void taps_set_environment(const struct taps *taps)
{
    /* Last, because a sanitizer's library insists on being first. */
    const char *const others = getenv("LD_PRELOAD");
    char *const preload = others && *others ? memory_format("%s:%s", others, taps->library)
                                            : memory_copy_text(taps->library);
    setenv("LD_PRELOAD", preload, true);
    setenv(TAP_VARIABLE, taps->name, true);
    free(preload);
}

void taps_update(struct taps *taps)
{
    for (size_t i = taps->links.count; i-- > 0;) {
        struct pollfd link = {.fd = taps->links.items[i].fd};
        if (poll(&link, 1, 0) == 1) {
            close(link.fd);
            ARRAY_REMOVE(&taps->links, i, 1);
        }
    }
    for (int fd = 0; (fd = accept4(taps->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        const struct ucred peer = tap_peer(fd);
        if (peer.uid == geteuid() || geteuid() == 0)
            ARRAY_PUSH(&taps->links, (struct link){.fd = fd, .pid = peer.pid});
        else
            close(fd);
    }
}

/* The newest, since a process that called exec has a new tap. */
static struct link *find_link(const struct taps *taps, pid_t pid)
{
    for (size_t i = taps->links.count; i-- > 0;)
        if (taps->links.items[i].pid == pid)
            return &taps->links.items[i];
    return NULL;
}

static bool copy(struct link *link, uint64_t address, void *out, size_t length)
{
    uint32_t serial = 0;
    if (link->owes_reply && recv(link->fd, &serial, sizeof serial, MSG_DONTWAIT) <= 0)
        return false;
    const struct tap_request request = {address, (uint32_t)length, ++link->serial};
    link->owes_reply = send(link->fd, &request, sizeof request, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
    if (!link->owes_reply)
        return false;

    struct pollfd reply = {.fd = link->fd, .events = POLLIN};
    while (poll(&reply, 1, REPLY_WAIT_MS) < 0 && errno == EINTR)
        continue;
    struct iovec parts[] = {{&serial, sizeof serial}, {out, length}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
    const ssize_t received = recvmsg(link->fd, &message, MSG_DONTWAIT);
    link->owes_reply = received < 0;
    return received == (ssize_t)(sizeof serial + length) && serial == request.serial;
}

bool taps_read(void *context, pid_t pid, uint64_t address, void *out, size_t length)
{
    struct taps *const taps = context;
    if (!find_link(taps, pid))
        taps_update(taps);
    struct link *const link = find_link(taps, pid);
    if (!link)
        return false;
    for (size_t done = 0; done < length; done += TAP_COPY_LIMIT) {
        const size_t part = length - done < TAP_COPY_LIMIT ? length - done : TAP_COPY_LIMIT;
        if (!copy(link, address + done, (char *)out + done, part))
            return false;
    }
    return true;
}
