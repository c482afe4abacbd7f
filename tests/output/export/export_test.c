/* Exports of live runs: interleaved, repeated, cut short, and let go by the session. */
#include <json.h>
#include <string.h>
#include <unistd.h>

#include "output/export/export.h"
#include "output/rig.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/testing.h"

#define RUN_FILE "/scope_stats/scope_stats.jsonl"

static struct rig rig;
static struct exporter *exporter;

static void start(const char *format)
{
    struct error error;
    rig = rig_new(RETAIN_RECENT);
    exporter = export_open(&(struct export_request){format, "out", false}, rig.session, &error);
    assert_non_null(exporter);
    rig.also = export_sink(exporter);
}

/* Returns one of the files that it wrote. */
static char *finish(const char *path)
{
    struct error error;
    if (!export_finish(exporter, &error))
        fail_msg("%s", error.text);
    export_close(exporter);
    rig_free(&rig);
    return scratch_read(path, NULL);
}

TEST(interleaved_runs_each_get_their_own_records)
{
    struct actor actors[] = {{.pid = 10, .device = 0}, {.pid = 11, .device = 1}};
    start("jsonl");
    for (int run = 0; run < 20; run++) {
        rig_begin(&rig, &actors[0]);
        rig_begin(&rig, &actors[1]);
        for (int scope = 0; scope <= run; scope++) {
            rig_scope(&rig, &actors[0], "zero.cpp:1", 3);
            rig_scope(&rig, &actors[1], "one.cpp:1", 3);
        }
        rig_finish(&rig, &actors[1], 0, 0);
        rig_finish(&rig, &actors[0], 0, 0);
    }
    assert_true(rig.session->sources.items[1]->evicted.by_kind[VERDICT_FINISHED] > 5);

    char *const text = finish("out/pid11-dev1/d4" RUN_FILE);
    assert_contains(text, "{\"version\": 6, \"fatal\": false, \"dropped\": 0, \"total\": 12, "
                          "\"task_window_max\": [128, 128, 128, 128], ");
    assert_int_equal(count_in(text, "one.cpp"), 10);
    assert_int_equal(count_in(text, "\n"), 13);
    assert_int_equal(access("out/pid10-dev0/d19" RUN_FILE, R_OK), 0);
    free(text);
}

TEST(a_link_that_starts_over_repeats_no_record)
{
    struct actor actor = {.pid = 10};
    start("jsonl");
    rig_begin(&rig, &actor);
    rig_scope(&rig, &actor, "first.cpp:1", 3);
    rig_send(&rig, &actor, (struct feed_event){.kind = EVENT_SOURCE_GONE});

    actor.epoch--;
    rig_begin(&rig, &actor);
    rig_scope(&rig, &actor, "first.cpp:1", 3);
    rig_scope(&rig, &actor, "second.cpp:2", 3);
    rig_finish(&rig, &actor, 0, 0);
    char *const text = finish("out");
    assert_contains(text, "\"total\": 6,");
    assert_int_equal(count_in(text, "first.cpp"), 2);
    assert_int_equal(count_in(text, "second.cpp"), 2);
    free(text);
}

TEST(a_run_whose_end_was_not_seen_does_not_pass_for_whole)
{
    struct actor actor = {.pid = 10};
    start("jsonl");
    rig_begin(&rig, &actor);
    rig_scope(&rig, &actor, "a.cpp:1", 3);
    char *const text = finish("out");
    assert_contains(text, "{\"fatal\": null, \"dropped\": null, \"total\": null, ");
    assert_contains(text, "\"partial_cut_unknown\", \"counts_unknown\": true}\n");
    assert_int_equal(count_in(text, "\n"), 4);
    free(text);
}

TEST(a_host_name_stays_inside_the_tree)
{
    start("jsonl");
    rig_begin(&rig, &(struct actor){.pid = 10, .host = "../up"});
    rig_begin(&rig, &(struct actor){.pid = 10, .host = "_./up"});
    free(finish("out/_._up/pid10-dev0/d0" RUN_FILE));
    assert_int_equal(access("out/source+2/_._up/pid10-dev0/d0" RUN_FILE, R_OK), 0);
}

TEST(csv_rows_have_times_and_levels)
{
    struct actor actor = {.pid = 10, .device = 2};
    start("csv");
    rig_begin(&rig, &actor);
    rig_scope(&rig, &actor, "a.cpp:1", 3);
    rig.now += 1500 * MILLISECOND;
    rig_scope(&rig, &actor, " @SUM(\"x\")", 7);
    char *const text = finish("out");
    assert_contains(text,
                    "\n\"pid 10 dev 2\",1,2027-01-15T08:00:01.500000Z,4,\"' @SUM(\"\"x\"\")\","
                    "end,1,1,7,0,0,0,128,4096,4096,4096,3,10,0,0,0,0\n");
    assert_int_equal(count_in(text, "\n"), 6);
    free(text);
}

static const char *member(const json_object *object, const char *key)
{
    const char *const text = json_object_get_string(json_object_object_get(object, key));
    return text ? text : "";
}

/* The events of the given phases, one a line. Within a process, times must never go back. */
static char *outline_trace(char *text, const char *phases)
{
    json_object *const trace = json_tokener_parse(text);
    assert_non_null(trace);
    const json_object *const events = json_object_object_get(trace, "traceEvents");
    struct buffer lines = {0};
    double time = 0;
    const char *process = "";
    for (size_t i = 0; i < json_object_array_length(events); i++) {
        const json_object *const event = json_object_array_get_idx(events, i);
        time = strcmp(process, member(event, "pid")) == 0 ? time : 0;
        process = member(event, "pid");
        assert_true(strtod(member(event, "ts"), NULL) >= time);
        time = strtod(member(event, "ts"), NULL);
        const json_object *const details = json_object_object_get(event, "args");
        if (strstr(phases, member(event, "ph")))
            buffer_format(&lines, "%s %s %s%s\n", member(event, "ts"), member(event, "ph"),
                          member(event, "name"), member(details, "unclosed"));
    }
    buffer_add_text(&lines, member(json_object_object_get(trace, "otherData"), "time_axis"));
    json_object_put(trace);
    free(text);
    return buffer_release(&lines);
}

TEST(a_trace_nests_scopes_at_the_times_observed)
{
    struct actor actor = {.pid = 10};
    start("trace");
    rig_begin(&rig, &actor);
    rig.now += MILLISECOND;
    rig_scope(&rig, &actor, "a\"b", RIG_WINDOW - 1);
    rig.now += SECOND;
    rig_send(&rig, &actor,
             (struct feed_event){EVENT_RUN_ENDED, .run_end = &(struct run_end){ENDING_SEEN, 9}});
    char *const lines = outline_trace(finish("out"), "BEiX");
    assert_string_equal(lines, "0 B root\n"
                               "1000 B a\"b\n"
                               "1000.100 E \n"
                               "1000.100 i critical: ring 1 tasks\n"
                               "1001000 E still open at the end\n"
                               "1001000 i runtime-error\n"
                               "0.000 X run 1\n"
                               "observed");
    free(lines);
}

TEST(a_trace_has_a_counter_event_for_each_change)
{
    struct actor actor = {.pid = 10};
    start("trace");
    rig_begin(&rig, &actor);
    rig_scope(&rig, &actor, "a.cpp:1", 0);
    rig_scope(&rig, &actor, "a.cpp:1", 9);
    char *const text = finish("out");
    assert_int_equal(count_in(text, "\"ring 1 tasks\""), 2);
    assert_contains(text, "\"name\":\"ring 1 tasks\",\"args\":{\"level\":9}}");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(interleaved_runs_each_get_their_own_records),
        SCRATCH_TEST(a_link_that_starts_over_repeats_no_record),
        SCRATCH_TEST(a_run_whose_end_was_not_seen_does_not_pass_for_whole),
        SCRATCH_TEST(a_host_name_stays_inside_the_tree),
        SCRATCH_TEST(csv_rows_have_times_and_levels),
        SCRATCH_TEST(a_trace_nests_scopes_at_the_times_observed),
        SCRATCH_TEST(a_trace_has_a_counter_event_for_each_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
