#include "feed/job/signals.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"

static const int FORWARDED[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

enum {
    WITNESS_WAIT_MS = 50
};

static sigset_t first_mask;
static _Atomic int64_t *witnessed; /* when, by signal; shared with the relay */
static volatile sig_atomic_t job_pid;
static volatile sig_atomic_t came_for_us;

void signals_hold(void)
{
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(FORWARDED); i++)
        sigaddset(&held, FORWARDED[i]);
    sigprocmask(SIG_BLOCK, &held, &first_mask);

    static _Atomic int64_t unshared[NSIG];
    void *const shared =
        mmap(NULL, sizeof unshared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    witnessed = shared == MAP_FAILED ? unshared : shared;
    (void)clock_now(); /* fixes its origin, so that both processes have the same */
}

static void handle_forwarded(void (*handler)(int, siginfo_t *, void *))
{
    const struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(FORWARDED); i++)
        sigaction(FORWARDED[i], &action, NULL);
    sigprocmask(SIG_SETMASK, &first_mask, NULL);
}

static void witness(int number, siginfo_t *info, void *context)
{
    (void)info, (void)context;
    witnessed[number] = clock_now();
}

void signals_become_witness(void)
{
    /* SIGWINCH is caught only so that it wakes the relay. */
    sigaction(SIGWINCH, &(struct sigaction){.sa_sigaction = witness, .sa_flags = SA_SIGINFO}, NULL);
    signal(SIGPIPE, SIG_IGN);
    handle_forwarded(witness);
}

void signals_become_job(void)
{
    signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, &first_mask, NULL);
}

static bool job_has_it_already(int number, const siginfo_t *info)
{
    if (info->si_code == SI_USER && info->si_pid == job_pid)
        return true;
    if (getpgid(job_pid) != getpgrp())
        return false;
    /* A terminal signals the whole group, except that it tells only the leader of a hang-up. */
    if (info->si_code == SI_KERNEL && number != SIGALRM)
        return number != SIGHUP || getsid(0) != getpid();
    const int64_t received = clock_now();
    poll(NULL, 0, WITNESS_WAIT_MS);
    return atomic_exchange(&witnessed[number], 0) > received - SECOND;
}

static void forward(int number, siginfo_t *info, void *context)
{
    (void)context;
    const int saved_errno = errno;
    if (!job_pid)
        came_for_us = true;
    else if (!job_has_it_already(number, info))
        kill(job_pid, number);
    errno = saved_errno;
}

void signals_forward_to(pid_t job)
{
    job_pid = job;
    handle_forwarded(forward);
}

void signals_stop_forwarding(void)
{
    job_pid = 0;
}

bool signals_came_for_us(void)
{
    return came_for_us;
}

void signals_die_like_job(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
}
