/*
 * Values out of the profiler's JSON. A number may come as a string, and "NA", "N/A", "" and null
 * all mean that it is missing. Each function takes NULL, or a value of the wrong type, as missing.
 */
#pragma once

#include <json.h>
#include <stdbool.h>
#include <stdint.h>

#include "profile/spread.h"

/* Declares `item`, each element of a JSON array in turn. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared
#define LIST_EACH(item, list)                                                                      \
    for (json_object *item##_list = (list), *item = NULL; item##_list; item##_list = NULL)         \
        for (size_t item##_index = 0; item##_index < list_length(item##_list) &&                   \
                                      (item = list_item(item##_list, item##_index), true);         \
             item##_index++)
// NOLINTEND(bugprone-macro-parentheses)

json_object *field_of(const json_object *object, const char *key);
size_t list_length(const json_object *list);
json_object *list_item(const json_object *list, size_t index);

bool field_means_missing(const char *text);

double number_from_text(const char *text);
double number_from_json(json_object *value);
double field_number(const json_object *object, const char *key);

/* A whole number that is not negative, or UNKNOWN. */
int64_t count_from_number(double number);
int64_t count_from_json(json_object *value);
int64_t field_count(const json_object *object, const char *key);

/* These give one line of safe text, which the caller frees. `otherwise` may be NULL. */
char *line_from_text(const char *text);
char *line_from_json(json_object *value, const char *otherwise);
char *field_line(const json_object *object, const char *key, const char *otherwise);
