#include "model/summary/job_text.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "model/summary/job_naming.h"
#include "model/summary/job_victims.h"
#include "model/summary/run_report.h"

enum {
    STEP_LIMIT = 2,    /* the run's own report has the rest */
    DETAILED_LIMIT = 3 /* suspects that each get a line of evidence */
};

struct writer {
    struct job *job;
    const struct job_series *series;
    const struct job_judgement *judgement;
    size_t first;           /* the suspect to describe, or else the first victim */
    size_t waiter;          /* the first victim, or the count of ranks if there is none */
    struct buffer suspects; /* "rank 2 (device 5)", "ranks 0 and 1" */
    struct buffer waiters;
    struct buffer in_run; /* " in run 12", or nothing */
};

static void write_victims(const struct writer *writer, const struct victims *victims)
{
    struct buffer line = {0};
    buffer_format(&line, "%s rank%s", format_exact((int64_t)victims->count).text,
                  text_plural((int64_t)victims->count));
    if (!writer->job->is_bad)
        buffer_format(&line, " waited, and finished after %s",
                      format_duration(victims->longest).text);
    else
        victims_add_fate(&line, victims);
    writer->job->victims = buffer_release(&line);
}

/* "; ranks 0 and 1 have waited 9.4 s for it". */
static void add_their_wait(struct buffer *out, const struct writer *writer,
                           const struct victims *victims)
{
    if (victims->count == 0)
        return;
    const char *const whom = writer->job->suspects == 1 ? "it" : "them";
    buffer_format(out, "; %s ", buffer_text(&writer->waiters));
    if (victims->by_outcome[RANK_RUN_TIMED_OUT] == victims->count)
        buffer_format(out, "timed out waiting for %s", whom);
    else if (victims->by_outcome[RANK_RUN_FAILED] > 0 || !figure_known(victims->longest))
        buffer_add_text(out, "did not finish");
    else
        buffer_format(out, "%swaited %s for %s",
                      !writer->series->ranks[writer->waiter].live ? ""
                      : victims->count == 1                       ? "has "
                                                                  : "have ",
                      format_duration(victims->longest).text, whom);
}

/* The run's own verdict says what went wrong there, and what to do. */
static void take_cause_from(struct job *job, const struct run *run)
{
    if (!run)
        return;
    struct run_report *const report = run_report_new(run, -1);
    if (verdict_kind_is_bad(report->verdict.kind)) {
        job->cause = memory_copy_text(report->verdict.summary);
        if (job->confidence == CONFIDENCE_PROVEN && report->verdict.confidence != CONFIDENCE_PROVEN)
            job->confidence = CONFIDENCE_LIKELY;
        for (size_t i = 0; i < report->verdict.next.count && job->next.count < STEP_LIMIT; i++)
            string_list_add(&job->next, "%s", report->verdict.next.items[i]);
    }
    run_report_free(report);
}

static void write_failed_first(const struct writer *writer, const struct victims *victims,
                               struct buffer *summary)
{
    struct job *const job = writer->job;
    const enum rank_outcome outcome = writer->judgement->ranks[writer->first].run->outcome;
    const char *const verb = outcome == RANK_RUN_STALLED     ? "stalled"
                             : outcome == RANK_RUN_TIMED_OUT ? "timed out"
                                                             : "failed";
    const bool waited_too = outcome < RANK_RUN_CUT_SHORT;
    buffer_format(summary, "%s %s%s%s", buffer_text(&writer->suspects), verb,
                  victims->count > 0 && !waited_too ? " first" : "", buffer_text(&writer->in_run));
    if (victims->count == 0)
        buffer_format(summary, "; no other rank did");
    else if (waited_too)
        buffer_format(summary, ", at another place than %s", buffer_text(&writer->waiters));
    else
        add_their_wait(summary, writer, victims);
    job->confidence = outcome == RANK_RUN_FAILED ? CONFIDENCE_PROVEN : CONFIDENCE_LIKELY;
    take_cause_from(job, job->ranks.items[writer->first].run);
}

static void write_absent(const struct writer *writer, const struct victims *victims,
                         struct buffer *summary, const char *where)
{
    struct job *const job = writer->job;
    const struct job_rank *const rank = &job->ranks.items[writer->first];
    const struct rank_series *const series = &writer->series->ranks[writer->first];
    const struct job_member *const members = writer->series->job->members.items;
    const int64_t missed = job->ranks.items[writer->waiter].run_number;
    /* Of a process that was found idle, it may not be known whether it finished that run. */
    const bool may_have_left = series->count == 0 && missed > 1;
    buffer_format(summary, "%s %s run %s", buffer_text(&writer->suspects),
                  may_have_left ? "takes no part in" : "never began", format_exact(missed).text);
    add_their_wait(summary, writer, victims);

    struct buffer cause = {0};
    buffer_format(&cause, "%s %s", where, series->live ? "is alive, and " : "");
    if (figure_known(rank->run_number))
        buffer_format(&cause, "%sidle %s run %s", series->live ? "" : "was ",
                      series->live ? "since" : "after", format_exact(rank->run_number).text);
    else
        buffer_add_text(&cause, series->live ? "has not been seen in any run" : "began no run");

    const struct session *const session = writer->series->session;
    const bool parent_logs = job_member_dispatch(session, &members[writer->waiter], missed);
    const bool was_sent =
        job_member_dispatch(session, &members[writer->first], figure_or(rank->run_number, 0) + 1);
    if (parent_logs && !was_sent) {
        buffer_add_text(&cause, ": its parent did not send it the run");
        string_list_add(&job->next,
                        "Look at the code that submits the work, in process %" PRId64
                        ": a collective must go to every rank of its group.",
                        rank->source->info.launcher);
    } else {
        if (was_sent)
            buffer_add_text(&cause, ", though its parent sent it the next");
        if (series->live)
            string_list_add(&job->next,
                            "See what %s is doing on the host (py-spy dump --pid %" PRId64
                            "): it may be loading data, compiling or waiting for a lock.",
                            where, rank->source->info.pid);
        else
            string_list_add(&job->next,
                            "Look at the last output of %s: it was held up on the host, "
                            "or took a branch that the others did not.",
                            where);
    }
    job->cause = buffer_release(&cause);
}

static void write_left(const struct writer *writer, const struct victims *victims,
                       struct buffer *summary, const char *where)
{
    struct job *const job = writer->job;
    const struct job_rank *const rank = &job->ranks.items[writer->first];
    const struct rank_finding *const finding = &writer->judgement->ranks[writer->first];
    const struct label run = format_exact(job->ranks.items[writer->waiter].run_number);
    buffer_format(summary, "%s %s run %s", buffer_text(&writer->suspects),
                  finding->gone ? "exited before" : "finished and left", run.text);
    add_their_wait(summary, writer, victims);
    if (finding->gone) {
        job->cause = memory_format("%s is gone, and began no run %s", where, run.text);
        string_list_add(&job->next,
                        "Find out why %s ended: see its last output, and `dmesg` for "
                        "the out-of-memory killer.",
                        where);
        return;
    }
    const int64_t took = finding->run->duration;
    job->cause = memory_format(
        "its run ended well%s%s, without giving the others what they wait for",
        figure_known(took) ? " after " : "", figure_known(took) ? format_duration(took).text : "");
    struct buffer name = {0};
    job_add_rank_name(&name, writer->job, rank);
    string_list_add(&job->next,
                    "Look for a path on which the kernel on %s returns before it signals "
                    "its peers, or for arguments that differ from theirs.",
                    buffer_text(&name));
    buffer_free(&name);
}

static void write_late(const struct writer *writer, struct buffer *summary, const char *where)
{
    struct job *const job = writer->job;
    const struct rank_finding *const late = &writer->judgement->ranks[writer->first];
    buffer_format(summary, "%s began run %s about %s after the others, which %s",
                  buffer_text(&writer->suspects), format_exact(late->run->number).text,
                  format_duration(late->excess).text, job->is_bad ? "timed out" : "waited");
    if (late->times > 1)
        buffer_format(summary, "; late in %s of %s runs", format_exact(late->times).text,
                      format_exact(late->compared).text);
    job->cause =
        job->is_bad
            ? memory_copy_text("the time was lost on the host, before its run began")
            : memory_format("the time was lost on the host: once begun, its run took %s, against "
                            "the others' %s",
                            format_duration(late->run->duration).text,
                            format_duration(late->peers).text);
    string_list_add(&job->next,
                    "Look at what %s, or the process that feeds it, does between runs: "
                    "loading data, compiling, or waiting for a CPU.",
                    where);
}

static void write_slow(const struct writer *writer, struct buffer *summary)
{
    struct job *const job = writer->job;
    const struct rank_finding *const slow = &writer->judgement->ranks[writer->first];
    const struct job_rank *const rank = &job->ranks.items[writer->first];
    buffer_format(summary, "%s took far longer than the others in %s of %s runs",
                  buffer_text(&writer->suspects), format_exact(slow->times).text,
                  format_exact(slow->compared).text);
    job->cause = memory_format("those runs took %s on average, against the others' %s",
                               format_duration(slow->own_total / slow->times).text,
                               format_duration(slow->peers_total / slow->times).text);
    if (figure_known(rank->device))
        string_list_add(&job->next,
                        "Check device %" PRId64 " for throttling, errors or another job "
                        "(npu-smi info).",
                        rank->device);
    string_list_add(&job->next, "Give this rank another device. If it stays slow, it has more work "
                                "than the others.");
}

static void write_no_odd_rank(const struct writer *writer, const struct victims *victims,
                              struct buffer *summary)
{
    struct job *const job = writer->job;
    const bool all = victims->count == job->ranks.count;
    buffer_format(summary, "no rank stands out%s: ", buffer_text(&writer->in_run));
    if (all)
        buffer_format(summary, "%s %s ranks", victims->count == 2 ? "the" : "all",
                      format_exact((int64_t)victims->count).text);
    else
        buffer_add_text(summary, buffer_text(&writer->waiters));
    victims_add_fate(summary, victims);
    if (job_count_role(job, ROLE_UNKNOWN) > 0) {
        job->confidence = CONFIDENCE_UNKNOWN;
        string_list_add(&job->next,
                        "Look first at the ranks that could not be read: the cause may be there.");
    } else if (victims->by_outcome[RANK_RUN_CUT_SHORT] < victims->count) {
        string_list_add(
            &job->next,
            victims->by_outcome[RANK_RUN_FAILED] > 0
                ? "Look at the program, not at a device."
                : "Look at the program first, not at a device. If that is a collective, "
                  "one rank may hang inside it, which looks the same from outside.");
    }
    take_cause_from(job, victims->sample);
}

/* A log may hold a failure without saying whose it is. The job is then not fine. */
static const struct run *find_unowned_failure(const struct job_series *series)
{
    uint64_t searched = 0;
    ARRAY_EACH (member, &series->job->members) {
        const uint64_t key = member->source->logged.log;
        const struct source *const log =
            key != searched ? session_find_source(series->session, key) : NULL;
        for (size_t i = 0; log && i < log->runs.count; i++)
            if (log->runs.items[i]->failed &&
                !(log->runs.items[i]->first_seen > figure_or(series->time, INT64_MAX)))
                return log->runs.items[i];
        searched = key;
    }
    return NULL;
}

static void write_fine(const struct writer *writer, struct buffer *summary)
{
    struct job *const job = writer->job;
    const struct run *const unowned = find_unowned_failure(writer->series);
    const size_t unknown = job_count_role(job, ROLE_UNKNOWN);
    size_t with_runs = 0;
    for (size_t i = 0; i < job->ranks.count; i++)
        with_runs += writer->series->ranks[i].count > 0;
    if (unowned) {
        job->kind = JOB_NO_ODD_RANK;
        job->is_bad = true;
        buffer_add_text(summary, "a run failed, and the log does not show on which rank");
        take_cause_from(job, unowned);
        string_list_add(&job->next,
                        "Keep the default log level: its [STRACE] lines tie an error to its rank.");
    } else if (with_runs == 0) {
        buffer_format(summary, "no run has been seen on any of %zu ranks", job->ranks.count);
    } else if (unknown > 0) {
        buffer_format(summary,
                      "nothing wrong was found on %zu of %zu ranks; the rest can't be read",
                      job->ranks.count - unknown, job->ranks.count);
    } else {
        buffer_format(summary, "nothing wrong was found on any of %s ranks",
                      format_exact((int64_t)job->ranks.count).text);
    }
    if (unowned || with_runs == 0 || unknown > 0)
        job->confidence = CONFIDENCE_UNKNOWN;
}

static void write_suspects_evidence(const struct writer *writer)
{
    size_t written = 0;
    ARRAY_EACH (rank, &writer->job->ranks) {
        if (rank->role != ROLE_SUSPECT || written++ >= DETAILED_LIMIT)
            continue;
        struct buffer line = {0};
        char *const where = job_rank_whereabouts(rank);
        job_add_rank_name(&line, writer->job, rank);
        buffer_format(&line, " is %s", where);
        if (figure_known(rank->usual))
            buffer_format(&line, "; its runs usually take %s", format_duration(rank->usual).text);
        string_list_add(&writer->job->evidence, "%s.", buffer_text(&line));
        buffer_free(&line);
        free(where);
    }
}

/* What the verdict could not take into account. */
static void write_limits(const struct writer *writer)
{
    struct job *const job = writer->job;
    if (job_count_role(job, ROLE_UNKNOWN) > 0) {
        struct buffer names = {0};
        job_add_rank_names(&names, job, ROLE_UNKNOWN);
        string_list_add(&job->evidence, "Too little is known of %s to judge.", buffer_text(&names));
        buffer_free(&names);
    }
    const int64_t size = job->ranks.items[0].source->info.world_size;
    if (size > (int64_t)job->ranks.count) {
        string_list_add(&job->evidence,
                        "Only %zu of the job's %s ranks were seen. Name all its hosts with -H.",
                        job->ranks.count, format_exact(size).text);
        if (job->kind == JOB_NO_ODD_RANK)
            job->confidence = CONFIDENCE_UNKNOWN;
    }
    if (job->hosts > 1)
        string_list_add(&job->evidence,
                        "Its %zu hosts were compared by run numbers and durations, "
                        "not by their clocks.",
                        job->hosts);
}

/* The suspect that the text is about: the one in the dispatch that was judged, if any is. */
static size_t leading_rank(const struct job *job, const struct job_judgement *judgement)
{
    for (size_t i = 0; i < job->ranks.count; i++)
        if (judgement->ranks[i].role == ROLE_SUSPECT && judgement->ranks[i].run &&
            judgement->ranks[i].run->dispatch == judgement->dispatch)
            return i;
    return job_first_with_role(job, job->suspects > 0 ? ROLE_SUSPECT : ROLE_VICTIM);
}

/* The first victim that is in that dispatch; others may have gone on to wait in a later one. */
static size_t leading_victim(const struct job *job, const struct job_judgement *judgement)
{
    for (size_t i = 0; i < job->ranks.count; i++)
        if (judgement->ranks[i].role == ROLE_VICTIM &&
            judgement->ranks[i].run->dispatch == judgement->dispatch)
            return i;
    return job_first_with_role(job, ROLE_VICTIM);
}

static char *name_of(const struct job *job)
{
    const struct source_info *const info = &job->ranks.items[0].source->info;
    if (figure_known(job->launcher))
        return memory_format("job %" PRId64 "%s%s", job->launcher, info->host ? " on " : "",
                             info->host ? info->host : "");
    if (info->job_id)
        return memory_format("job %s", info->job_id);
    /* The folder that holds the ranks' own. */
    const char *const rank = info->kind == SOURCE_FILE ? strrchr(info->name, '/') : NULL;
    return rank && text_starts_with(rank, "/rank")
               ? memory_format("job of %.*s", (int)(rank - info->name), info->name)
               : memory_format("job of %s", info->name);
}

static void write_summary(const struct writer *writer, const struct victims *victims)
{
    struct job *const job = writer->job;
    struct buffer summary = {0};
    char *const where =
        job->suspects > 0 ? job_rank_whereabouts(&job->ranks.items[writer->first]) : NULL;
    switch (job->kind) {
    case JOB_RANK_FAILED_FIRST:
        write_failed_first(writer, victims, &summary);
        break;
    case JOB_RANK_ABSENT:
        write_absent(writer, victims, &summary, where);
        break;
    case JOB_RANK_LEFT:
        write_left(writer, victims, &summary, where);
        break;
    case JOB_RANK_LATE:
        write_late(writer, &summary, where);
        break;
    case JOB_RANK_SLOW:
        write_slow(writer, &summary);
        break;
    case JOB_NO_ODD_RANK:
        write_no_odd_rank(writer, victims, &summary);
        break;
    default:
        write_fine(writer, &summary);
    }
    job->summary = buffer_release(&summary);
    free(where);
}

void job_text_write(struct job *job, const struct job_series *series,
                    const struct job_judgement *judgement)
{
    struct writer writer = {job, series, judgement, leading_rank(job, judgement),
                            .waiter = leading_victim(job, judgement)};
    const struct victims victims = victims_of(job, judgement);
    job_add_rank_names(&writer.suspects, job, ROLE_SUSPECT);
    job_add_rank_names(&writer.waiters, job, ROLE_VICTIM);
    if (writer.first < job->ranks.count && figure_known(job->ranks.items[writer.first].run_number))
        buffer_format(&writer.in_run, " in run %s",
                      format_exact(job->ranks.items[writer.first].run_number).text);

    job->name = name_of(job);
    job->confidence = CONFIDENCE_LIKELY;
    if (victims.count > 0 && job->suspects > 0)
        write_victims(&writer, &victims);
    write_summary(&writer, &victims);
    write_suspects_evidence(&writer);
    write_limits(&writer);
    buffer_free(&writer.suspects);
    buffer_free(&writer.waiters);
    buffer_free(&writer.in_run);
}
