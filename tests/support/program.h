/* Runs the scopetop that was built, or another program, and keeps what it printed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct program_plan {
    const char *const *words; /* the arguments, from WORDS() */
    const char *program;      /* found on the PATH; NULL is scopetop */
    int input;                /* a descriptor for standard input; 0 is an empty input */
    int errors;               /* a descriptor for standard error; 0 keeps it in `err` */
    size_t memory_cap;        /* bytes of address space, or 0. ASan's own needs lift it */
    unsigned cpu_cap;         /* seconds, or 0 */
};

struct program {
    pid_t pid;
    int out_fd;
    int err_fd;

    /* After program_wait(). */
    int status; /* as a shell gives it: 127 if not found, 128 + N for signal N */
    char *out;
    size_t out_length;
    char *err;
};

struct program program_start(struct program_plan plan);

/* Fails the test if the program does not end within two minutes. */
void program_wait(struct program *program);

/* Starts it, and waits. */
struct program program_run(struct program_plan plan);
void program_free(struct program *program);

#define SCOPETOP(...) program_run((struct program_plan){.words = WORDS(__VA_ARGS__)})

/* Both show what they got when they fail. */
void assert_status(const struct program *program, int status);
void assert_contains(const char *text, const char *part);
