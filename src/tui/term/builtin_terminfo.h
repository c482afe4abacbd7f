/* A description of the commonest kind of terminal, for an unknown TERM or a host with no files. */
#pragma once

#include <stdbool.h>

#define BUILTIN_TERMINAL "scopetop"

/* A value for $TERMINFO under which ncurses finds BUILTIN_TERMINAL. The caller frees it. */
char *builtin_terminfo(bool many_colors);
