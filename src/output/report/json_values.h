/* The model's values as JSON, where what is unknown is null. json-c spells null as NULL. */
#pragma once

#include <json.h>
#include <stdio.h>

#include "model/diagnosis/sizing.h"
#include "model/diagnosis/verdict.h"

void json_put_text(json_object *object, const char *key, const char *text);
void json_put_figure(json_object *object, const char *key, int64_t figure);
void json_put_flag(json_object *object, const char *key, bool flag);
void json_put_percent(json_object *object, const char *key, double percent);
void json_put_seconds(json_object *object, const char *key, int64_t nanoseconds);
void json_put_strings(json_object *object, const char *key, const string_list *list);

/* Adds "ring_task_window", "ring_heap" and "ring_dep_pool". */
void json_put_sizes(json_object *object, const struct sizing *sizing);

/* Adds "resource" and "ring". */
void json_put_pool(json_object *object, struct pool pool);

/* Each adds an empty container and returns it. */
json_object *json_put_array(json_object *object, const char *key);
json_object *json_put_object(json_object *object, const char *key);
json_object *json_push_object(json_object *array);

void json_put_verdict(json_object *object, const struct verdict *verdict, const struct run *run);

/* Prints the value and frees it. */
void json_print(FILE *out, json_object *value);
