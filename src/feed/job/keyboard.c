#include "feed/job/keyboard.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "feed/job/helper.h"

enum {
    BACKGROUND_POLL_MS = 100 /* a shell's `fg` sends no signal to a job that is running */
};

static bool is_in_foreground(const struct keyboard *keyboard)
{
    return keyboard->terminal >= 0 && tcgetpgrp(keyboard->terminal) == getpgrp();
}

/* Output is still processed, or the lines of other programs on this terminal would break. */
static void enter_raw_mode(struct keyboard *keyboard)
{
    if (tcgetattr(keyboard->terminal, &keyboard->raw) != 0)
        return;
    const tcflag_t output_modes = keyboard->raw.c_oflag;
    cfmakeraw(&keyboard->raw);
    keyboard->raw.c_oflag = output_modes;
    keyboard->is_raw = tcsetattr(keyboard->terminal, TCSANOW, &keyboard->raw) == 0;
}

static void leave_raw_mode(struct keyboard *keyboard)
{
    struct termios modes;
    if (keyboard->is_raw && is_in_foreground(keyboard) && tcgetattr(keyboard->master, &modes) == 0)
        tcsetattr(keyboard->terminal, TCSANOW, &modes);
    keyboard->is_raw = false;
}

int keyboard_prepare(struct keyboard *keyboard, struct pollfd fds[KEYBOARD_POLL_COUNT])
{
    if (!is_in_foreground(keyboard))
        keyboard->is_raw = false;
    else if (!keyboard->is_raw)
        enter_raw_mode(keyboard);
    const bool has_keys = keyboard->typed.length > 0;
    fds[0] = (struct pollfd){.fd = keyboard->stops, .events = POLLIN};
    fds[1] = (struct pollfd){.fd = keyboard->is_raw && !has_keys ? keyboard->terminal : -1,
                             .events = POLLIN};
    fds[2] = (struct pollfd){.fd = has_keys ? keyboard->master : -1, .events = POLLOUT};
    return keyboard->terminal >= 0 && !keyboard->is_raw ? BACKGROUND_POLL_MS : -1;
}

/* Ctrl-C must also reach a script that started us, as it would without the wrapper. */
static void share_interrupts(const struct keyboard *keyboard, const char *keys, size_t length)
{
    struct termios modes;
    if (tcgetattr(keyboard->master, &modes) != 0 || !(modes.c_lflag & ISIG) ||
        tcgetpgrp(keyboard->master) != keyboard->job)
        return;
    if (modes.c_cc[VINTR] != _POSIX_VDISABLE && memchr(keys, modes.c_cc[VINTR], length))
        kill(0, SIGINT);
    if (modes.c_cc[VQUIT] != _POSIX_VDISABLE && memchr(keys, modes.c_cc[VQUIT], length))
        kill(0, SIGQUIT);
}

static void read_keys(struct keyboard *keyboard)
{
    char keys[4096];
    const ssize_t length = read(keyboard->terminal, keys, sizeof keys);
    if (length > 0) {
        share_interrupts(keyboard, keys, (size_t)length);
        buffer_add(&keyboard->typed, keys, (size_t)length);
    } else if (length == 0 || (errno != EAGAIN && errno != EINTR)) {
        keyboard_release(keyboard); /* the terminal has hung up */
    }
}

static void pass_keys_on(struct keyboard *keyboard)
{
    const ssize_t length = write(keyboard->master, keyboard->typed.bytes, keyboard->typed.length);
    if (length > 0)
        buffer_drop_front(&keyboard->typed, (size_t)length);
    else if (errno != EAGAIN && errno != EINTR)
        buffer_clear(&keyboard->typed);
}

/* The session leader sends the job's id, and from then on signal numbers. */
static int read_stop(struct keyboard *keyboard)
{
    int number = 0;
    if (read(keyboard->stops, &number, sizeof number) != sizeof number) {
        close_once(&keyboard->stops);
        return 0;
    }
    if (keyboard->job)
        return number;
    keyboard->job = number;
    return 0;
}

int keyboard_serve(struct keyboard *keyboard, const struct pollfd fds[KEYBOARD_POLL_COUNT])
{
    if (fds[0].revents)
        return read_stop(keyboard);
    if (fds[1].revents && is_in_foreground(keyboard))
        read_keys(keyboard);
    if (keyboard->typed.length)
        pass_keys_on(keyboard);
    return 0;
}

void keyboard_suspend(struct keyboard *keyboard, int number)
{
    leave_raw_mode(keyboard);
    struct sigaction caught;
    const bool was_caught =
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &caught) == 0;
    kill(0, number);
    if (was_caught)
        sigaction(number, &caught, NULL);
    if (is_in_foreground(keyboard))
        enter_raw_mode(keyboard);
    killpg(keyboard->job, SIGCONT);
}

void keyboard_write(const struct keyboard *keyboard, int fd, const char *bytes, size_t length)
{
    struct termios unprocessed = keyboard->raw;
    unprocessed.c_oflag &= ~(tcflag_t)OPOST;
    const bool is_ours = keyboard->is_raw && is_in_foreground(keyboard);
    if (is_ours)
        tcsetattr(keyboard->terminal, TCSANOW, &unprocessed);
    descriptor_write_all(fd, bytes, length);
    if (is_ours && is_in_foreground(keyboard))
        tcsetattr(keyboard->terminal, TCSANOW, &keyboard->raw);
}

void keyboard_release(struct keyboard *keyboard)
{
    leave_raw_mode(keyboard);
    keyboard->terminal = -1;
    close_once(&keyboard->stops);
    buffer_free(&keyboard->typed);
}
