#include "support/report.h"

#include <stdlib.h>

#include "base/memory.h"
#include "support/scratch.h"
#include "support/testing.h"

struct report report_from(struct program program)
{
    json_tokener *const tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *const json = json_tokener_parse_ex(tokener, program.out, (int)program.out_length);
    json_tokener_free(tokener);
    if (!json)
        fail_msg("no JSON; status %d\n%s\n%s", program.status, program.out, program.err);
    return (struct report){program, json};
}

void report_free(struct report *report)
{
    json_object_put(report->json);
    program_free(&report->program);
}

const char *report_at(const struct report *report, const char *pointer)
{
    json_object *value = NULL;
    if (json_pointer_get(report->json, pointer, &value) != 0)
        fail_msg("no %s in\n%s", pointer, report->program.out);
    return value ? json_object_get_string(value) : "null";
}

size_t report_run_count(const struct report *report)
{
    return json_object_array_length(json_object_object_get(report->json, "runs"));
}

char *report_read_capture(const char *name)
{
    char *const relative =
        memory_format("tests/data/captures/%s/scope_stats/scope_stats.jsonl.gz", name);
    char *const path = source_tree_path(relative);
    char *const text = scratch_unpack(path);
    free(path);
    free(relative);
    return text;
}
