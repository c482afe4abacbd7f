/*
 * Runs shell commands in a scratch folder, which is also the test's working directory. They find
 * the program as $SCOPETOP, and the stand-in, with its --directory, as $STANDIN.
 */
#pragma once

#include <sys/types.h>

#include "base/buffer.h"
#include "support/scratch.h"
#include "support/testing.h"

/* The second ends what the test left running, and removes the folder. */
int shell_set_up(void **state);
int shell_tear_down(void **state);
#define SHELL_TEST(test) cmocka_unit_test_setup_teardown(test, shell_set_up, shell_tear_down)

struct shell {
    pid_t pid; /* it leads a process group */
    int input;
};

struct shell shell_start(const char *command, ...) PRINTF_LIKE(1);
void shell_send_line(struct shell shell);

/* Both give the exit status, or minus the signal that ended it. */
int shell_wait(struct shell shell);
int shell_run(const char *command, ...) PRINTF_LIKE(1);

/* A missing file is empty. Good until the next call. */
const struct buffer *shell_read(const char *path);
bool shell_file_has(const char *path, const char *text);

#define assert_file_has(path, text)                                                                \
    do {                                                                                           \
        if (!shell_file_has(path, text))                                                           \
            fail_msg("%s lacks \"%s\":\n%s", path, text, buffer_text(shell_read(path)));           \
    } while (0)

/* Rests briefly, and fails the test once it has done so for minutes. */
void shell_be_patient(const char *condition);

#define AWAIT(condition)                                                                           \
    while (!(condition))                                                                           \
    shell_be_patient(#condition)
