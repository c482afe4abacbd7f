#include "support/program.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/memory.h"
#include "support/standin.h"
#include "support/testing.h"

enum {
    TIMEOUT_SECONDS = 120,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNAL_BASE = 128,
};

/* Defined if the tests, and so the program, were built with ASan, which maps terabytes. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the name is ASan's */
void __asan_init(void) __attribute__((weak));

static void set_caps(const struct program_plan *plan)
{
    const struct rlimit memory = {plan->memory_cap, plan->memory_cap};
    const struct rlimit cpu = {plan->cpu_cap, plan->cpu_cap};
    if (plan->memory_cap && !__asan_init && setrlimit(RLIMIT_AS, &memory) != 0)
        abort();
    if (plan->cpu_cap && setrlimit(RLIMIT_CPU, &cpu) != 0)
        abort();
}

static void become_program(const struct program_plan *plan, const struct program *program,
                           const char *path)
{
    ARRAY(const char *) words = {0};
    ARRAY_PUSH(&words, path);
    for (const char *const *word = plan->words; word && *word; word++)
        ARRAY_PUSH(&words, *word);
    ARRAY_PUSH(&words, NULL);

    prctl(PR_SET_PDEATHSIG, SIGKILL); /* a failed test leaves nothing running */
    dup2(plan->input ? plan->input : open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(program->out_fd, STDOUT_FILENO);
    dup2(plan->errors ? plan->errors : program->err_fd, STDERR_FILENO);
    set_caps(plan);
    execvp(path, (char *const *)words.items);
    _exit(STATUS_NOT_FOUND);
}

struct program program_start(struct program_plan plan)
{
    char scopetop[PATH_MAX];
    standin_built_file(scopetop, "../../scopetop");
    struct program program = {.out_fd = memfd_create("out", MFD_CLOEXEC),
                              .err_fd = memfd_create("err", MFD_CLOEXEC)};
    assert_true(program.out_fd >= 0 && program.err_fd >= 0);
    program.pid = fork();
    assert_return_code(program.pid, errno);
    if (program.pid == 0)
        become_program(&plan, &program, plan.program ? plan.program : scopetop);
    return program;
}

static char *take_output(int fd, size_t *length)
{
    struct stat status;
    assert_return_code(fstat(fd, &status), errno);
    *length = (size_t)status.st_size;
    char *const text = memory_new(*length + 1, 1);
    assert_int_equal(pread(fd, text, *length, 0), *length);
    close(fd);
    return text;
}

static void interrupt_wait(int number)
{
    (void)number;
}

void program_wait(struct program *program)
{
    struct sigaction before;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt_wait}, &before);
    alarm(TIMEOUT_SECONDS);
    int status = 0;
    const bool ended = waitpid(program->pid, &status, 0) == program->pid;
    alarm(0);
    sigaction(SIGALRM, &before, NULL);
    if (!ended)
        kill(program->pid, SIGKILL);

    size_t err_length;
    program->status =
        WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNAL_BASE + WTERMSIG(status);
    program->out = take_output(program->out_fd, &program->out_length);
    program->err = take_output(program->err_fd, &err_length);
    if (!ended)
        fail_msg("the program did not end. It said: %.2000s", program->err);
}

struct program program_run(struct program_plan plan)
{
    struct program program = program_start(plan);
    program_wait(&program);
    return program;
}

void program_free(struct program *program)
{
    free(program->out);
    free(program->err);
}

void assert_status(const struct program *program, int status)
{
    if (program->status != status)
        fail_msg("exit status %d, not %d. It said: %.2000s", program->status, status, program->err);
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("no \"%s\" in:\n%.2000s", part, text ? text : "(null)");
}
