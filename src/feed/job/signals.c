#include "feed/job/signals.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "feed/job/helper.h"

static const int FORWARDED[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

enum {
    WITNESS_WAIT_MS = 50
};

static sigset_t first_mask;
static _Atomic int64_t *witnessed; /* when, by signal; shared with the witness */
static volatile sig_atomic_t job_pid;
static volatile sig_atomic_t keyboard_pid;
static volatile sig_atomic_t came_for_us;

static void do_nothing(int number)
{
    (void)number;
}

/* exec() resets a handler, and keeps SIG_IGN. So the job gets what we were started with. */
void signals_disarm(int number)
{
    if (signal(number, do_nothing) == SIG_IGN)
        signal(number, SIG_IGN);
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

static void start_witness(void)
{
    const pid_t recorder = getpid();
    if (fork() != 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    helper_detach("signal-witness", NULL, 0);
    handle_forwarded(witness);
    while (getppid() == recorder)
        pause();
    _exit(0);
}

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
    start_witness();
}

void signals_ignore(void)
{
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(FORWARDED); i++)
        signal(FORWARDED[i], SIG_IGN);
    sigprocmask(SIG_SETMASK, &first_mask, NULL);
}

void signals_become_job(void)
{
    sigprocmask(SIG_SETMASK, &first_mask, NULL);
}

static bool was_sent_to_group(int number, const siginfo_t *info)
{
    /* A terminal signals the whole group, except that only a session's leader gets its hang-up. */
    if (info->si_code == SI_KERNEL && number != SIGALRM)
        return number != SIGHUP || getsid(0) != getpid();
    const int64_t received = clock_now();
    poll(NULL, 0, WITNESS_WAIT_MS);
    return atomic_exchange(&witnessed[number], 0) > received - SECOND;
}

static void pass_on(int number, const siginfo_t *info)
{
    if (info->si_code == SI_USER &&
        (info->si_pid == job_pid || (keyboard_pid && info->si_pid == keyboard_pid)))
        return; /* the job sent it, or has it from its own terminal */
    if (keyboard_pid)
        kill(was_sent_to_group(number, info) ? -job_pid : job_pid, number);
    else if (getpgid(job_pid) != getpgrp() || !was_sent_to_group(number, info))
        kill(job_pid, number);
}

static void forward(int number, siginfo_t *info, void *context)
{
    (void)context;
    const int saved_errno = errno;
    if (job_pid)
        pass_on(number, info);
    else
        came_for_us = true;
    errno = saved_errno;
}

void signals_forward_to(pid_t job, pid_t keyboard)
{
    job_pid = job;
    keyboard_pid = keyboard;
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
