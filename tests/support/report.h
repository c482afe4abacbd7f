/* Runs `scopetop report --json`, and looks into what it printed. */
#pragma once

#include <json.h>

#include "support/program.h"

struct report {
    struct program program;
    json_object *json;
};

/* Fails the test unless the output is strict JSON in valid UTF-8. */
struct report report_from(struct program program);
void report_free(struct report *report);

#define REPORT(...) report_from(SCOPETOP("report", "--json", __VA_ARGS__))

/* The value at a JSON pointer, as text: "null" for null. Fails the test if there is none. */
const char *report_at(const struct report *report, const char *pointer);
size_t report_run_count(const struct report *report);

#define assert_field(report, pointer, text) assert_string_equal(report_at(report, pointer), text)

/* A capture of tests/data/, unpacked. The caller frees it. */
char *report_read_capture(const char *name);
