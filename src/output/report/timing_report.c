#include "output/report/timing_report.h"

#include <inttypes.h>
#include <string.h>

#include "model/diagnosis/pace.h"
#include "model/summary/timing.h"
#include "output/report/json_values.h"
#include "output/report/text_wrap.h"

enum {
    PROGRAMS_LISTED = 8,
    SOURCES_LISTED = 64,
    NAME_WIDTH_LIMIT = 28
};

static void put_number(json_object *out, const char *key, double value, struct label text)
{
    json_object_object_add(out, key, json_object_new_double_s(value, text.text));
}

static void put_date(json_object *out, const char *key, int64_t time)
{
    json_put_seconds(out, key, time_is_unix(time) ? time : UNKNOWN);
}

static void put_ratio(json_object *out, int64_t duration, int64_t usual)
{
    const double ratio = (double)duration / (double)figure_max(usual, 1);
    put_number(out, "ratio", ratio, label_of("%.2f", ratio));
}

static void put_slow(json_object *out, const struct timed_run *timed)
{
    if (!timed_run_is_slow(timed)) {
        json_put_text(out, "slow", NULL);
        return;
    }
    json_object *const slow = json_put_object(out, "slow");
    const bool has_phase = figure_known(timed->slow.usual_phase);
    json_put_seconds(slow, "usual_s", timed->slow.usual);
    put_ratio(slow, timed->timing.duration, timed->slow.usual);
    json_put_text(slow, "phase", has_phase ? timed_phase_name(timed->slow.phase) : NULL);
    json_put_seconds(slow, "phase_usual_s", timed->slow.usual_phase);
}

void timing_json_put_run(json_object *out, const struct snapshot *snapshot)
{
    static const char *const PHASE_KEYS[TIMED_PHASE_COUNT] = {"bind_s", "device_s", "validate_s"};
    const struct timed_run *const timed = run_timed(snapshot->run);
    const struct run_timing *const timing = &timed->timing;
    const struct pace pace = pace_of(snapshot);
    const bool has_duration = figure_known(timing->duration);
    put_date(out, "started", timing->started);
    json_put_seconds(out, "duration_s", timing->duration);
    json_put_text(out, "timed_by", !has_duration ? NULL : timing->exact ? "log" : "polling");
    json_put_text(out, "program", timing->has_program ? program_label(timing->program).text : NULL);
    json_put_figure(out, "dispatch", timing->dispatch);
    put_slow(out, timed);
    json_object *const phases = json_put_object(out, "phases");
    for (enum timed_phase phase = 0; phase < TIMED_PHASE_COUNT; phase++)
        json_put_seconds(phases, PHASE_KEYS[phase], timing->phases[phase]);
    json_put_seconds(phases, "device_clock_s", timing->on_device);
    json_put_seconds(out, "age_s", has_duration ? UNKNOWN : pace.age);
    json_put_seconds(out, "usual_s", pace.usual);
    json_put_seconds(out, "timeout_in_s", pace.time_left);
}

static void put_slowdown(json_object *out, const struct slowdown *slowdown)
{
    if (!figure_known(slowdown->first_run)) {
        json_put_text(out, "slowdown", NULL);
        return;
    }
    json_object *const row = json_put_object(out, "slowdown");
    json_put_figure(row, "first_run", slowdown->first_run);
    json_put_figure(row, "last_run", slowdown->last_run);
    put_date(row, "began", slowdown->began);
    json_put_seconds(row, "before_s", slowdown->before);
    json_put_seconds(row, "during_s", slowdown->during);
    put_ratio(row, slowdown->during, slowdown->before);
}

void timing_json_put_source(json_object *out, const struct source *source)
{
    json_object *const programs = json_put_array(out, "timing");
    ARRAY_EACH (times, &source->series.programs) {
        const struct program_summary program = program_summary_of(*times);
        json_object *const row = json_push_object(programs);
        json_put_text(row, "program", (*times)->has_program ? program.name.text : NULL);
        json_put_figure(row, "count", program.count);
        json_put_seconds(row, "median_s", program.median);
        json_put_seconds(row, "p99_s", program.p99);
        json_put_seconds(row, "max_s", program.max);
        json_put_figure(row, "slow_runs", (*times)->slow_runs);
        put_slowdown(row, &(*times)->slowdown);
    }
    json_put_seconds(out, "unwatched_s", source->unwatched);
}

json_object *timing_json_of_command(const struct session *session)
{
    const struct command_end end = session->command;
    if (!figure_known(end.status) && !figure_known(end.signal))
        return NULL;
    json_object *const out = json_object_new_object();
    json_put_figure(out, "status", end.status);
    json_put_text(out, "signal", figure_known(end.signal) ? signal_label(end.signal).text : NULL);
    return out;
}

void timing_text_write_command(FILE *out, const struct session *session)
{
    if (command_end_is_bad(session->command))
        fprintf(out, "FAILED  the command %s\n\n", command_end_label(session->command).text);
}

static bool has_times_to_list(const struct source *source)
{
    return source->unwatched > 0 || (source->series.programs.count > 0 && source->series.count > 1);
}

static void write_programs(FILE *out, const struct source *source, int width)
{
    const size_t count = source->series.programs.count;
    const size_t length = strlen(source->label);
    const char *name = source->label + (length > (size_t)width ? length - (size_t)width : 0);
    while ((*name & 0xc0) == 0x80)
        name++;
    for (size_t i = 0; i < count && i < PROGRAMS_LISTED; i++, name = "") {
        const struct program_summary program = program_summary_of(source->series.programs.items[i]);
        fprintf(out, "  %-*s %-8.8s %9s %9s %9s %9s\n", width, name, program.name.text,
                format_exact(program.count).text, format_duration(program.median).text,
                format_duration(program.p99).text, format_duration(program.max).text);
    }
    if (count == 0)
        fprintf(out, "  %s\n", name);
    if (count > PROGRAMS_LISTED)
        fprintf(out, "    and %zu more programs; --json has them all\n", count - PROGRAMS_LISTED);

    string_list findings = {0};
    timing_list_findings(&findings, source);
    ARRAY_EACH (finding, &findings)
        text_wrap(out, "    - ", *finding);
    string_list_free(&findings);
}

void timing_text_write_sources(FILE *out, const struct session *session)
{
    int64_t width = 0;
    ARRAY_EACH (source, &session->sources)
        if (has_times_to_list(*source))
            width =
                figure_max(width, figure_min((int64_t)strlen((*source)->label), NAME_WIDTH_LIMIT));
    if (width == 0)
        return;
    fprintf(out, "\n%-*s %-8s %9s %9s %9s %9s\n", (int)width + 2, "Run times", "program", "runs",
            "median", "p99", "longest");
    int64_t listed = 0;
    ARRAY_EACH (source, &session->sources)
        if (has_times_to_list(*source) && ++listed <= SOURCES_LISTED)
            write_programs(out, *source, (int)figure_max(width, 7));
    if (listed > SOURCES_LISTED)
        fprintf(out, "  and %" PRId64 " more sources; --json has them all\n",
                listed - SOURCES_LISTED);
}
