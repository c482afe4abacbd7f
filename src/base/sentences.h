/* A list of lines of prose, each owned by the list. */
#pragma once

#include "base/array.h"

typedef ARRAY(char *) sentences;

void sentences_add(sentences *list, const char *format, ...) PRINTF_LIKE(2);
void sentences_free(sentences *list);
