#include "model/diagnosis/timing_text.h"

#include "base/buffer.h"
#include "model/diagnosis/slow_text.h"
#include "model/run/source.h"

#define SUMMARY(verdict, ...) ((verdict)->summary = memory_format(__VA_ARGS__))
#define NEXT(verdict, ...) string_list_add(&(verdict)->next, __VA_ARGS__)
#define EVIDENCE(verdict, ...) string_list_add(&(verdict)->evidence, __VA_ARGS__)

static void add_duration(struct verdict *verdict, const struct run_timing *timing)
{
    struct buffer text = {0};
    buffer_format(&text, "it took %s%s", timing->exact ? "" : "about ",
                  format_duration(timing->duration).text);
    const char *separator = ": ";
    for (enum timed_phase phase = 0; phase < TIMED_PHASE_COUNT; phase++) {
        if (figure_known(timing->phases[phase])) {
            buffer_format(&text, "%s%s %s", separator, timed_phase_name(phase),
                          format_duration(timing->phases[phase]).text);
            separator = ", ";
        }
    }
    buffer_add_text(&text, timing->exact ? "" : ", by polling");
    ARRAY_PUSH(&verdict->evidence, buffer_release(&text));
}

static void add_age(struct verdict *verdict, const struct pace *pace, bool ended)
{
    const char *const verb = ended ? "had" : "has";
    if (figure_known(pace->usual))
        EVIDENCE(verdict, "the run %s gone on for %s, and its program usually takes %s", verb,
                 format_duration(pace->age).text, format_duration(pace->usual).text);
    else
        EVIDENCE(verdict, "the run %s gone on for %s, and no earlier run of its program was timed",
                 verb, format_duration(pace->age).text);
}

static void add_evidence(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct pace *const pace = &inputs->pace;
    const struct run *const run = inputs->snapshot->run;
    const struct run_timing *const timing = &run_timed(run)->timing;
    if (inputs->snapshot->ended && figure_known(timing->duration))
        add_duration(verdict, timing);
    else if (pace->age > 0)
        add_age(verdict, pace, inputs->snapshot->ended);
    if (pace->going && figure_known(pace->average))
        EVIDENCE(verdict, "the process's %s earlier runs took at most %s on average",
                 format_exact(run->status.earlier_runs).text, format_duration(pace->average).text);
    if (figure_known(pace->time_left))
        EVIDENCE(verdict, "the runtime's own timeout should end it in about %s",
                 format_duration(pace->time_left).text);
    if (run->unwatched > 0)
        EVIDENCE(verdict, "scopetop was not looking for %s of it",
                 format_duration(run->unwatched).text);
    if (run->stopped_for > 0)
        EVIDENCE(verdict, "its process was stopped for %s of it",
                 format_duration(run->stopped_for).text);
    if (pace->killed && command_end_is_bad(run->status.exit))
        EVIDENCE(verdict, "its process %s", command_end_label(run->status.exit).text);
}

static void write_stopped(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct source_info *const info = &inputs->snapshot->run->source->info;
    if (inputs->snapshot->ended) {
        SUMMARY(verdict, "the process was stopped by a signal or a debugger, and never went on");
        NEXT(verdict, "Find what stopped it. No kernel or ring is to blame.");
        return;
    }
    SUMMARY(verdict, "the process is stopped, by a signal or a debugger");
    NEXT(verdict,
         "Resume it with kill -CONT %lld, or fg, or detach the debugger. No kernel or ring is to "
         "blame, but the runtime's timeouts may fire as it goes on.",
         (long long)info->pid);
}

static void write_writing(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct label size = format_size(inputs->snapshot->run->status.written);
    if (inputs->pace.standstill == STANDSTILL_NONE) {
        SUMMARY(verdict, "the run is over, and its file is being written: %s so far", size.text);
        return;
    }
    SUMMARY(verdict, "the run is over, but its file has stood at %s for %s", size.text,
            format_duration(inputs->snapshot->still_for).text);
    NEXT(verdict, "Check the disk or the mount that holds the job's output prefix.");
}

static void advise_on_hidden_hang(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct pace *const pace = &inputs->pace;
    if (pace->stage == STAGE_PREPARING || pace->stage == STAGE_FINISHING)
        NEXT(verdict, "Look at the process on the host: the run %s, so no kernel holds it.",
             pace->stage == STAGE_PREPARING ? "has not been launched" : "has left the device");
    else if (figure_known(pace->time_left))
        NEXT(verdict,
             "Let it run on: when the runtime times out, in %s at the earliest, its log names the "
             "stuck task. A kill loses that.",
             format_duration(pace->time_left).text);
    else
        NEXT(verdict, "If the runtime times out, its log names the stuck task. A kill loses that.");
    if (inputs->snapshot->run->visibility == VISIBILITY_STORE_ONLY)
        NEXT(verdict, "Records reach the host 512 at a time. On a2a3, scopetop record --tap shows "
                      "the rest, and so the scope that it is in.");
}

static void write_hidden_hang(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct pace *const pace = &inputs->pace;
    struct buffer text = {0};
    if (pace->standstill == STANDSTILL_OVERDUE)
        buffer_format(&text, "no end after %s; it usually takes %s",
                      format_duration(pace->age).text, format_duration(pace->usual).text);
    else if (pace->standstill == STANDSTILL_PAST_AVERAGE)
        buffer_format(&text, "no end after %s; earlier runs averaged under %s",
                      format_duration(pace->age).text, format_duration(pace->average).text);
    else
        buffer_format(&text, "no new records for %s; up to 512 more may be on the device",
                      format_duration(inputs->snapshot->still_for).text);
    if (figure_known(pace->time_left) && pace->standstill != STANDSTILL_NO_BUFFER)
        buffer_format(&text, "; timeout in %s", format_duration(pace->time_left).text);
    buffer_add_text(&text, pace->killed ? "; then it was killed" : "");
    verdict->summary = buffer_release(&text);
    advise_on_hidden_hang(verdict, inputs);
}

static bool write_running(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct pace *const pace = &inputs->pace;
    const struct snapshot *const snapshot = inputs->snapshot;
    const struct label age = format_duration(pace->age);
    const int64_t quiet = snapshot->totals.records > 0 ? snapshot->still_for : pace->age;
    const bool in_doubt = !pace->shows_progress && quiet >= snapshot->run->settings->stall_after;
    if (!figure_known(pace->age))
        return false;
    if (pace->overdue && pace->age >= snapshot->run->settings->stall_after) {
        SUMMARY(verdict, "slow, but moving: %s so far, and it usually takes %s", age.text,
                format_duration(pace->usual).text);
    } else if (in_doubt && !figure_known(pace->usual)) {
        verdict->confidence = CONFIDENCE_UNKNOWN;
        SUMMARY(verdict, "%s so far; can't tell whether it is moving or stuck", age.text);
        EVIDENCE(verdict, "%s",
                 snapshot->run->visibility == VISIBILITY_STORE_ONLY
                     ? "records reach the host 512 at a time, so a slow run shows none for long"
                     : "no sign of progress can be read from outside");
        NEXT(verdict, "Give it earlier runs to compare with: add the job's output with --log FILE, "
                      "or keep scopetop watching.");
        advise_on_hidden_hang(verdict, inputs);
    } else if (snapshot->totals.records > 0 || inputs->pool_full) {
        return false;
    } else if (figure_known(pace->usual)) {
        SUMMARY(verdict, "%s so far; it usually takes %s", age.text,
                format_duration(pace->usual).text);
    } else if (snapshot->run->visibility == VISIBILITY_STATS_OFF) {
        SUMMARY(verdict, "%s so far, with scope stats off", age.text);
    }
    return verdict->summary != NULL;
}

static bool write_finished(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct timed_run *const timed = run_timed(inputs->snapshot->run);
    const struct run_timing *const timing = &timed->timing;
    if (timed_run_is_slow(timed)) {
        char *const slow = timed_run_describe_slow(timed);
        SUMMARY(verdict, "slow: %s", slow);
        free(slow);
        if (figure_known(timed->slow.usual_phase) && timed->slow.phase != TIMED_DEVICE)
            NEXT(verdict, "The time went on the host, %s. Look at its load and its memory.",
                 timed->slow.phase == TIMED_BIND ? "on arguments and ring memory"
                                                 : "on copying results back");
        else
            NEXT(verdict, "Compare this run's inputs with the others'. In a job of several ranks, "
                          "it may have waited for one of them.");
        return true;
    }
    if (inputs->snapshot->totals.records > 0 && inputs->snapshot->totals.root_closed)
        return false;
    const char *const how = inputs->succeeded ? "succeeded" : "ended with no error in sight";
    if (figure_known(timing->duration))
        SUMMARY(verdict, "it %s, in %s%s", how, timing->exact ? "" : "about ",
                format_duration(timing->duration).text);
    else
        SUMMARY(verdict, "it %s, between two looks", how);
    if (!inputs->succeeded && inputs->pace.end_logged)
        EVIDENCE(verdict, "its log has no device_wall span, which only a good run prints, and "
                          "which SIMPLER_DEVICE_STRACE_ENABLE=0 turns off");
    return true;
}

static bool write_end_not_seen(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct run *const run = inputs->snapshot->run;
    if (run->log_only && run->end.ending != ENDING_DIED) {
        SUMMARY(verdict, "the log ends during this run, so it is going on, hung or was killed");
        NEXT(verdict, "If the process is alive, look at it with scopetop -p %lld.",
             (long long)run->source->info.pid);
    } else if (run->status.exit.status == 0 || run->source->command_succeeded) {
        SUMMARY(verdict, "its end was not seen, but the %s exited with status 0",
                run->status.exit.status == 0 ? "process" : "command");
    } else if (run->unwatched > 0) {
        SUMMARY(verdict, "it ended while scopetop was not looking");
        NEXT(verdict, "The job's output has the result: add it with --log FILE.");
    }
    return verdict->summary != NULL;
}

bool timing_text_write(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct pace *const pace = &inputs->pace;
    const bool is_open =
        verdict->kind == VERDICT_RUNNING ||
        (verdict->kind == VERDICT_NO_PROGRESS && pace->standstill != STANDSTILL_NONE);
    add_evidence(verdict, inputs);
    if (is_open && pace->stopped)
        write_stopped(verdict, inputs);
    else if (is_open && pace->stage == STAGE_WRITING)
        write_writing(verdict, inputs);
    else if (verdict->kind == VERDICT_RUNNING)
        return write_running(verdict, inputs);
    else if (is_open && pace->standstill != STANDSTILL_SEEN && verdict->stuck.kind == STALL_NONE)
        write_hidden_hang(verdict, inputs);
    else if (verdict->kind == VERDICT_FINISHED)
        return write_finished(verdict, inputs);
    else if (verdict->kind == VERDICT_END_NOT_SEEN)
        return write_end_not_seen(verdict, inputs);
    return verdict->summary != NULL;
}
