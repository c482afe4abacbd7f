#include "model/intake/timed_files.h"

#include "model/intake/log_match_line.h"
#include "model/intake/log_match_score.h"
#include "model/intake/timed_runs.h"

enum {
    LATEST_SOURCES = 8
};

static bool can_be_same(const struct session *session, const struct run *logged,
                        const struct run *file)
{
    if (logged->end.ending != ENDING_SEEN || !file->ended || file->log)
        return false;
    if (!logged->awaits_log_group || run_timed(logged)->timing.outcome != OUTCOME_FAILED)
        return file->end_kind == VERDICT_RECORDS_LOST || !verdict_kind_is_bad(file->end_kind);
    const struct source *const log = session_find_source(session, logged->log);
    ARRAY_EACH (group, &log->log_groups)
        if (log_group_is_failure(*group) && log_match_score(*group, log, file) > 0 &&
            logged_run_of_group(session, log, *group) == logged)
            return true;
    return false;
}

/* False if they are not the same run. */
static bool merge(struct session *session, struct source *process, size_t index,
                  struct source *files, struct run *file)
{
    const struct run *const logged = process->runs.items[index];
    if (logged->log_groups.count > 0 || !can_be_same(session, logged, file))
        return false;
    const struct run_timing timing = run_timed(logged)->timing;
    timed_runs_follow(session, files, file,
                      &(struct feed_event){EVENT_RUN_TIMED, .timing = &timing});
    file->log = logged->log;
    file->awaits_log_group = logged->awaits_log_group;
    files->logged = process->logged;
    source_apply_logged(files);
    process->runs_folded++;
    process->runs_in_files++;
    session_remove_run(session, process, index);
    return true;
}

/* Each run overwrites the file of the one before, but a failed run may leave it in place. */
static void merge_with_last(struct session *session, struct source *process, struct source *files,
                            struct run *file)
{
    for (size_t i = process->runs.count; i-- > 0;) {
        const struct run *const logged = process->runs.items[i];
        const bool is_candidate =
            figure_known(file->info.epoch) ? logged->number == file->info.epoch : true;
        const bool wrote_a_file = logged->end.code == 0;
        if (is_candidate && (merge(session, process, i, files, file) || wrote_a_file))
            return;
    }
}

static void merge_all(struct session *session, struct source *process, struct source *files)
{
    const size_t count = files->runs.count;
    if (count > 1 && process->series.count == (int64_t)count && process->runs.count == count) {
        for (size_t i = count, merged = 0; i-- > 0 && merged == count - 1 - i;)
            merged += merge(session, process, i, files, files->runs.items[i]);
        return;
    }
    ARRAY_EACH (file, &files->runs)
        if (count == 1 || figure_known((*file)->info.epoch))
            merge_with_last(session, process, files, *file);
}

static bool is_unpaired(const struct source *source)
{
    return source->only_logged && source->gone && source->runs.count > 0 &&
           source->runs_in_files == 0;
}

static void drop_if_all_in_files(struct session *session, size_t index)
{
    struct source *const source = session->sources.items[index];
    if (source->runs_in_files > 0 && source->runs_in_files == source->series.count) {
        session_remove_source(session, index);
    }
}

void timed_files_pair_latest(struct session *session)
{
    const size_t count = session->sources.count;
    for (size_t i = count; i-- > 0 && i + LATEST_SOURCES >= count;) {
        struct source *const process = session->sources.items[i];
        const struct source *const log =
            is_unpaired(process) ? session_find_source(session, process->logged.log) : NULL;
        struct source *const files = session_find_source(session, session->latest_file);
        struct run *const file = files ? source_latest_run(files) : NULL;
        if (log && log->logged_processes == 1 && file && log_is_beside_run(log, file))
            merge_with_last(session, process, files, file);
        drop_if_all_in_files(session, i);
    }
}

static bool may_pair(const struct source *process, const struct source *files)
{
    const int64_t rank = process->info.rank;
    return is_unpaired(process) && files->info.kind == SOURCE_FILE && files->runs.count > 0 &&
           !files->logged.log &&
           (!figure_known(rank) || !figure_known(files->info.rank) || rank == files->info.rank);
}

/* The only source that `source` may pair with, or NULL. */
static struct source *sole_partner(const struct session *session, const struct source *source)
{
    struct source *partner = NULL;
    ARRAY_EACH (other, &session->sources) {
        if (!may_pair(source, *other) && !may_pair(*other, source))
            continue;
        if (partner)
            return NULL;
        partner = *other;
    }
    return partner;
}

void timed_files_pair_all(struct session *session)
{
    for (size_t i = session->sources.count; session->latest_file && i-- > 0;) {
        struct source *const process = session->sources.items[i];
        struct source *const files = is_unpaired(process) ? sole_partner(session, process) : NULL;
        if (files && sole_partner(session, files) == process)
            merge_all(session, process, files);
        drop_if_all_in_files(session, i);
    }
}
