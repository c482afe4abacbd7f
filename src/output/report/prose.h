/* Paragraphs for a plain terminal: a heading, and items folded under it. */
#pragma once

#include <stdio.h>

#include "base/sentences.h"

/* The first line starts with `lead`; the others are indented as far. */
void prose_fold(FILE *out, const char *lead, const char *text);

/* Prints nothing for an empty list. */
void prose_section(FILE *out, const char *heading, const sentences *items);

/* A blank line and a line of dashes. */
void prose_rule(FILE *out);
