#include "support/terminal.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <vterm.h>

#include "base/array.h"
#include "base/clock.h"
#include "support/standin.h"
#include "support/testing.h"

static const int64_t TIMEOUT = 60 * SECOND;

struct terminal {
    int master;
    int slave;
    int statuses; /* the shell writes the program's id here, then each status */
    pid_t shell;
    pid_t program; /* 0 once it has ended */
    struct termios modes;
    VTerm *emulator;
    bool alternate_screen;
    bool cursor_hidden;
    struct buffer received;
    struct buffer text;
};

static _Noreturn void become_program(const struct launch *launch, const char *path, int slave)
{
    static const int DEFAULTS[] = {SIGINT, SIGQUIT, SIGTSTP, SIGTTOU, SIGTTIN, SIGPIPE};
    ARRAY(const char *) words = {0};
    ARRAY_PUSH(&words, path);
    for (const char *const *word = launch->arguments; word && *word; word++)
        ARRAY_PUSH(&words, *word);
    ARRAY_PUSH(&words, NULL);

    setenv("TERM", "xterm-256color", true);
    setenv("LC_ALL", "C.UTF-8", true);
    unsetenv("NO_COLOR");
    for (const char *const *setting = launch->environment; setting && *setting; setting++)
        putenv(memory_copy_text(*setting));

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setpgid(0, 0);
    tcsetpgrp(slave, getpid());
    for (size_t i = 0; i < COUNT_OF(DEFAULTS); i++)
        signal(DEFAULTS[i], SIG_DFL);
    signal(SIGHUP, launch->ignore_hangup ? SIG_IGN : SIG_DFL);
    dup2(launch->input > 0 ? launch->input : slave, STDIN_FILENO);
    dup2(slave, STDOUT_FILENO);
    dup2(slave, STDERR_FILENO);
    execv(path, (char *const *)words.items);
    _exit(127);
}

/* Leads the session, so that the program is a job that can be stopped. It passes on no hang-up. */
static _Noreturn void become_shell(const struct launch *launch, const char *path, int slave,
                                   int out)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGHUP, SIG_IGN);
    signal(SIGTTOU, SIG_IGN);
    setsid();
    ioctl(slave, TIOCSCTTY, 0);
    const pid_t program = fork();
    if (program == 0)
        become_program(launch, path, slave);
    for (int fd = STDERR_FILENO + 1; fd < 1024; fd++) {
        if (fd != out)
            close(fd);
    }
    int report = program;
    while (write(out, &report, sizeof report) > 0 && waitpid(program, &report, WUNTRACED) > 0)
        continue;
    pause();
    _exit(0);
}

static int on_property(VTermProp property, VTermValue *value, void *context)
{
    struct terminal *const terminal = context;
    if (property == VTERM_PROP_ALTSCREEN)
        terminal->alternate_screen = value->boolean;
    if (property == VTERM_PROP_CURSORVISIBLE)
        terminal->cursor_hidden = !value->boolean;
    return 1;
}

static void start_emulator(struct terminal *terminal)
{
    static const VTermScreenCallbacks CALLBACKS = {.settermprop = on_property};
    terminal->emulator = vterm_new(24, 80);
    vterm_set_utf8(terminal->emulator, true);
    VTermScreen *const screen = vterm_obtain_screen(terminal->emulator);
    vterm_screen_set_callbacks(screen, &CALLBACKS, terminal);
    vterm_screen_enable_altscreen(screen, true);
    vterm_screen_reset(screen, true);
}

struct terminal *terminal_start(struct launch launch)
{
    struct terminal *const terminal = memory_new(1, sizeof *terminal);
    char path[PATH_MAX];
    standin_built_file(path, "../../scopetop");
    terminal->master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    assert_return_code(unlockpt(terminal->master), 0);
    terminal->slave = open(ptsname(terminal->master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_return_code(tcgetattr(terminal->slave, &terminal->modes), 0);
    start_emulator(terminal);
    terminal_resize(terminal, launch.width ? launch.width : 80, launch.height ? launch.height : 24);

    int ends[2];
    assert_return_code(pipe2(ends, O_CLOEXEC), 0);
    terminal->shell = fork();
    assert_return_code(terminal->shell, 0);
    if (terminal->shell == 0)
        become_shell(&launch, path, terminal->slave, ends[1]);
    close(ends[1]);
    terminal->statuses = ends[0];
    assert_int_equal(read(ends[0], &terminal->program, sizeof(pid_t)), sizeof(pid_t));
    assert_true(terminal->program > 0);
    return terminal;
}

void terminal_close(struct terminal *terminal)
{
    if (terminal->program)
        kill(terminal->program, SIGKILL);
    while (terminal->program)
        terminal_wait(terminal);
    kill(terminal->shell, SIGKILL);
    waitpid(terminal->shell, NULL, 0);
    terminal_hang_up(terminal);
    close(terminal->slave);
    close(terminal->statuses);
    vterm_free(terminal->emulator);
    buffer_free(&terminal->received);
    buffer_free(&terminal->text);
    free(terminal);
}

void terminal_type(struct terminal *terminal, const char *keys)
{
    struct buffer bytes = {0};
    keys_as_bytes(keys, &bytes);
    assert_int_equal(write(terminal->master, bytes.bytes, bytes.length), bytes.length);
    buffer_free(&bytes);
}

void terminal_resize(struct terminal *terminal, int width, int height)
{
    const struct winsize size = {.ws_row = (unsigned short)height, .ws_col = (unsigned short)width};
    vterm_set_size(terminal->emulator, height, width);
    assert_return_code(ioctl(terminal->master, TIOCSWINSZ, &size), 0);
}

void terminal_signal(struct terminal *terminal, int number)
{
    assert_true(terminal->program > 0);
    assert_return_code(kill(terminal->program, number), 0);
}

void terminal_signal_group(struct terminal *terminal, int number)
{
    assert_true(terminal->program > 0);
    assert_return_code(killpg(terminal->program, number), 0);
}

void terminal_freeze(struct terminal *terminal, bool frozen)
{
    assert_return_code(tcflow(terminal->slave, frozen ? TCOOFF : TCOON), 0);
}

void terminal_hang_up(struct terminal *terminal)
{
    if (terminal->master >= 0)
        close(terminal->master);
    terminal->master = -1;
}

/* libvterm garbles a character that is split between two writes, so hold back the start of one. */
static size_t whole_characters(const struct buffer *bytes, size_t end)
{
    for (size_t back = 1; back <= 3 && back <= end; back++) {
        const unsigned char byte = (unsigned char)bytes->bytes[end - back];
        if (byte >= 0xc0)
            return back < (byte >= 0xf0 ? 4U : byte >= 0xe0 ? 3U : 2U) ? end - back : end;
    }
    return end;
}

static void take_output(struct terminal *terminal)
{
    struct buffer *const received = &terminal->received;
    char bytes[4096];
    for (ssize_t length; (length = read(terminal->master, bytes, sizeof bytes)) > 0;) {
        const size_t from = whole_characters(received, received->length);
        buffer_add(received, bytes, (size_t)length);
        vterm_input_write(terminal->emulator, received->bytes + from,
                          whole_characters(received, received->length) - from);
    }
}

const char *terminal_text(struct terminal *terminal)
{
    int width = 0;
    int height = 0;
    take_output(terminal);
    vterm_get_size(terminal->emulator, &height, &width);
    buffer_clear(&terminal->text);
    for (int y = 0; y < height; y++) {
        VTermScreenCell cell;
        for (int x = 0; x < width; x += cell.width) {
            vterm_screen_get_cell(vterm_obtain_screen(terminal->emulator), (VTermPos){y, x}, &cell);
            text_add_glyph(&terminal->text, cell.chars[0] ? cell.chars[0] : ' ');
        }
        text_end_row(&terminal->text);
    }
    return buffer_text(&terminal->text);
}

const char *terminal_await(struct terminal *terminal, const char *pattern)
{
    const int64_t deadline = clock_now() + TIMEOUT;
    while (!text_shows(terminal_text(terminal), pattern) && clock_now() < deadline)
        poll(&(struct pollfd){.fd = terminal->master, .events = POLLIN}, 1, 1000);
    assert_shows(buffer_text(&terminal->text), pattern);
    return buffer_text(&terminal->text);
}

const struct buffer *terminal_received(const struct terminal *terminal)
{
    return &terminal->received;
}

int terminal_wait(struct terminal *terminal)
{
    const int64_t deadline = clock_now() + TIMEOUT;
    struct pollfd ready[] = {{terminal->statuses, POLLIN, 0}, {terminal->master, POLLIN, 0}};
    while (!ready[0].revents && clock_now() < deadline) {
        poll(ready, COUNT_OF(ready), 1000);
        take_output(terminal);
    }
    if (!ready[0].revents)
        fail_msg("the program neither ended nor stopped:\n%s", terminal_text(terminal));

    int status = 0;
    assert_int_equal(read(terminal->statuses, &status, sizeof status), sizeof status);
    if (!WIFSTOPPED(status))
        terminal->program = 0;
    return status;
}

bool terminal_is_restored(const struct terminal *terminal)
{
    struct termios now;
    assert_return_code(tcgetattr(terminal->slave, &now), 0);
    return now.c_iflag == terminal->modes.c_iflag && now.c_oflag == terminal->modes.c_oflag &&
           now.c_lflag == terminal->modes.c_lflag && !terminal->alternate_screen &&
           !terminal->cursor_hidden && terminal_is_blocking(terminal);
}

bool terminal_is_blocking(const struct terminal *terminal)
{
    return !(fcntl(terminal->slave, F_GETFL) & O_NONBLOCK);
}
