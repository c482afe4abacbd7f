/* The output of `scopetop doctor`, which users paste into bug reports. */
#pragma once

#include <stdio.h>

#include "model/event/checkup.h"

/* `about` says which scopetop this is, and on what system. */
void doctor_text_write(FILE *out, const struct checkup *checkup, const char *about);
void doctor_json_write(FILE *out, const struct checkup *checkup, const char *about);
