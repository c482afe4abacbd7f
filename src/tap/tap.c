/*
 * The tap: preloaded into a job by `record --tap`, it copies memory that only the process itself
 * can read. It knows no layouts. The kernel does the copying, as part of sendmsg(2), so a bad
 * address is an error and not a crash.
 *
 * Its thread starts when a process that has the runtime loaded starts one of its own, as the
 * runtime does before its first record. That covers children after fork too, and leaves dlopen
 * alone, whose search path depends on who calls it.
 */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "tap/protocol.h"

typedef int create_function(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

static char recorder_name[TAP_NAME_LIMIT];
static pid_t recorder_pid;
static atomic_int started_in; /* the pid that has the thread; a fork has none */
static atomic_int link_fd = -1;

static bool leads_to_recorder(int fd)
{
    const struct ucred peer = tap_peer(fd);
    return peer.pid == recorder_pid && (peer.uid == geteuid() || peer.uid == 0);
}

/* The job may have closed our descriptor and reused its number, so check before each use. */
static void drop_link(void)
{
    const int fd = atomic_exchange(&link_fd, -1);
    if (leads_to_recorder(fd))
        close(fd);
}

static bool answer(int fd)
{
    struct tap_request request;
    const ssize_t received = recv(fd, &request, sizeof request, 0);
    if (received != sizeof request)
        return received < 0 && errno == EINTR;
    if (!leads_to_recorder(fd))
        return false;

    struct iovec parts[] = {
        {&request.serial, sizeof request.serial},
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the address comes from another process
        {(void *)(uintptr_t)request.address, request.length},
    };
    const struct msghdr reply = {.msg_iov = parts, .msg_iovlen = 2};
    if (request.length <= TAP_COPY_LIMIT && sendmsg(fd, &reply, MSG_NOSIGNAL) >= 0)
        return true;
    return send(fd, &request.serial, sizeof request.serial, MSG_NOSIGNAL) >= 0;
}

static void *serve(void *unused)
{
    prctl(PR_SET_NAME, "scopetop-tap");
    const int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return unused;
    struct sockaddr_un address;
    const socklen_t length = tap_address(&address, recorder_name);
    if (connect(fd, (const struct sockaddr *)&address, length) != 0 || !leads_to_recorder(fd)) {
        close(fd);
        return unused;
    }
    link_fd = fd;
    while (leads_to_recorder(fd) && answer(fd))
        continue;
    drop_link();
    return unused;
}

/* With every signal blocked, so that none of the job's is delivered here. */
static void start_serving(create_function *create)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    create(&thread, &attributes, serve, NULL);
    pthread_attr_destroy(&attributes);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static int is_runtime(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    const char *const slash = strrchr(library->dlpi_name, '/');
    return strstr(slash ? slash : library->dlpi_name, "libhost_runtime") != NULL;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument)
{
    static _Atomic(create_function *) create;
    if (!create)
        create = (create_function *)dlsym(RTLD_NEXT, "pthread_create");
    if (!create)
        return EAGAIN;

    const pid_t self = getpid();
    if (recorder_pid && started_in != self && dl_iterate_phdr(is_runtime, NULL) &&
        atomic_exchange(&started_in, self) != self)
        start_serving(create);
    return create(thread, attributes, start, argument);
}

__attribute__((constructor)) static void find_recorder(void)
{
    const char *const name = secure_getenv(TAP_VARIABLE);
    if (!name || strlen(name) >= sizeof recorder_name)
        return;
    memcpy(recorder_name, name, strlen(name) + 1);
    /* By hand: newer headers turn strtol into a symbol that glibc 2.28 doesn't have. */
    for (size_t i = 0; i < 9 && name[i] >= '0' && name[i] <= '9'; i++)
        recorder_pid = recorder_pid * 10 + (name[i] - '0');
    pthread_atfork(NULL, NULL, drop_link);
}
