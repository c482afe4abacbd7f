/* Paragraphs for a plain terminal: a heading, and items folded under it. */
#pragma once

#include <stdio.h>

#include "base/string_list.h"
#include "model/diagnosis/sizing.h"

/* The first line starts with `lead`; the others are indented as far. */
void text_wrap(FILE *out, const char *lead, const char *text);

/* Prints nothing for an empty list. */
void text_write_section(FILE *out, const char *heading, const string_list *items);

/* The settings to paste, and their reasons. */
void text_write_sizes(FILE *out, const char *heading, const struct sizing *sizing);

/* A blank line and a line of dashes. */
void text_write_rule(FILE *out);
