#include "feed/job/job_session.h"

#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "feed/job/helper.h"

/* A process in the background that does this is stopped, unless it blocks SIGTTOU. */
static void take_foreground(int terminal)
{
    sigset_t blocked;
    sigset_t before;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTTOU);
    sigprocmask(SIG_BLOCK, &blocked, &before);
    tcsetpgrp(terminal, getpgrp());
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static void report_stops(pid_t job, pid_t recorder_group, int stops)
{
    (void)!write(stops, &job, sizeof job);
    for (;;) {
        siginfo_t change = {0};
        if (waitid(P_PID, (id_t)job, &change, WEXITED | WSTOPPED | WCONTINUED | WNOWAIT) != 0) {
            if (errno == EINTR)
                continue;
            return;
        }
        if (change.si_code == CLD_STOPPED)
            (void)!write(stops, &change.si_status, sizeof change.si_status);
        else
            killpg(recorder_group, SIGCONT); /* it stopped with the job, whoever resumed that */
        if (change.si_code != CLD_STOPPED && change.si_code != CLD_CONTINUED)
            return;
        const int seen = change.si_code == CLD_STOPPED ? WSTOPPED : WCONTINUED;
        waitid(P_PID, (id_t)job, &change, seen | WNOHANG);
    }
}

int job_session_enter(int terminal, int stops)
{
    const pid_t recorder_group = getpgrp();
    if (setsid() < 0 || ioctl(terminal, TIOCSCTTY, 0) != 0)
        return -1;
    const pid_t job = fork();
    if (job < 0)
        return -1;
    if (job == 0) {
        setpgid(0, 0);
        take_foreground(terminal);
        return 0;
    }
    const int kept[] = {terminal, stops};
    helper_detach("job-session", kept, COUNT_OF(kept));
    /* If the relay is killed, the terminal hangs up. Our exit then passes SIGHUP to the job. */
    sigset_t hangup;
    sigemptyset(&hangup);
    sigaddset(&hangup, SIGHUP);
    sigprocmask(SIG_UNBLOCK, &hangup, NULL);
    report_stops(job, recorder_group, stops);
    take_foreground(terminal); /* or workers that the job left running would get that SIGHUP */
    _exit(0);
}
