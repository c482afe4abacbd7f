/* The cause of a failure, filled in by a callee and printed only at the top. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct error {
    char text[768];
};

void error_format(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Puts "context: " before the cause that is already there. */
void error_format_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);

static inline bool error_failure(void)
{
    return false;
}

/* Both give false, for `return error_set(...)`. They are macros so that analysers can see it. */
#define error_set(...) (error_format(__VA_ARGS__), error_failure())
#define error_prefix(...) (error_format_prefix(__VA_ARGS__), error_failure())
