/* The command line. One table drives parsing and --help. */
#pragma once

#include <stdio.h>

#include "app/options.h"

bool options_parse(struct options *options, int argc, char *const *argv, struct error *error);
void options_print_help(FILE *out, enum command command);
void options_free(struct options *options);
