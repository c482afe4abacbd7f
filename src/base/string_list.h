/* A list of strings, each owned by the list. */
#pragma once

#include "base/array.h"

typedef ARRAY(char *) string_list;

void string_list_add(string_list *list, const char *format, ...) PRINTF_LIKE(2);
bool string_list_has(const string_list *list, const char *text);
void string_list_free(string_list *list);
