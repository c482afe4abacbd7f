#include "model/run/session.h"

#include <search.h>

struct session *session_new(struct settings settings)
{
    struct session *const session = memory_new(1, sizeof *session);
    session->settings = settings;
    session->command = (struct command_end){UNKNOWN, UNKNOWN};
    return session;
}

static void free_run(void *run)
{
    run_free(run);
}

static void free_source(void *source)
{
    tdestroy(((struct source *)source)->runs_by_key, free_run);
    source_free(source);
}

void session_free(struct session *session)
{
    if (!session)
        return;
    tdestroy(session->sources_by_key, free_source);
    ARRAY_EACH (warning, &session->warnings)
        free(*warning);
    ARRAY_FREE(&session->sources);
    ARRAY_FREE(&session->warnings);
    ARRAY_FREE(&session->gaps);
    free(session);
}

/* A run and a source start with their key, so a key alone serves as the one to search for. */
static int compare_keys(const void *left, const void *right)
{
    _Static_assert(offsetof(struct run, key) == 0, "a run starts with its key");
    _Static_assert(offsetof(struct source, key) == 0, "and so does a source");
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

struct source *session_find_source(const struct session *session, uint64_t key)
{
    struct source *const *const found = tfind(&key, &session->sources_by_key, compare_keys);
    return found ? *found : NULL;
}

void session_insert_source(struct session *session, struct source *source)
{
    ARRAY_PUSH(&session->sources, source);
    memory_check(tsearch(source, &session->sources_by_key, compare_keys));
    session->log_count += source->info.kind == SOURCE_LOG;
}

void session_remove_source(struct session *session, size_t index)
{
    struct source *const source = session->sources.items[index];
    tdelete(source, &session->sources_by_key, compare_keys);
    session->log_count -= session->log_count > 0 && source->info.kind == SOURCE_LOG;
    ARRAY_REMOVE(&session->sources, index, 1);
    source_free(source);
}

void session_rekey_source(struct session *session, struct source *source, uint64_t key)
{
    if (source->key == key)
        return;
    tdelete(source, &session->sources_by_key, compare_keys);
    source->key = key;
    memory_check(tsearch(source, &session->sources_by_key, compare_keys));
}

struct run *source_find_run(const struct source *source, uint64_t key)
{
    struct run *const *const found = tfind(&key, &source->runs_by_key, compare_keys);
    return found ? *found : NULL;
}

size_t source_index_of(const struct run *run)
{
    size_t index = run->source->runs.count - 1;
    while (run->source->runs.items[index] != run)
        index--;
    return index;
}

static struct run *insert_run(struct session *session, struct source *source, struct run *run)
{
    const bool has_number =
        source->info.kind == SOURCE_PROCESS && run->key > 0 && run->key < INT64_MAX / 2;
    run->number = has_number
                      ? (int64_t)run->key
                      : figure_max(source->runs_begun + 1, figure_min(run->info.number, INT32_MAX));
    source->runs_begun = figure_max(source->runs_begun, run->number);
    run->order = session->runs_begun++;
    session->bytes += run_bytes(run);

    /* A log can give a run after memory has shown the next one. */
    size_t at = source->runs.count;
    while (at > 0 && source->runs.items[at - 1]->number > run->number)
        at--;
    ARRAY_INSERT(&source->runs, at, run);
    memory_check(tsearch(run, &source->runs_by_key, compare_keys));
    return run;
}

struct run *session_add_run(struct session *session, struct source *source,
                            const struct feed_event *began)
{
    return insert_run(session, source, run_new(source, &session->settings, began));
}

struct run *session_add_logged_run(struct session *session, struct source *source,
                                   const struct timed_run *timed, bool is_current)
{
    struct run *const run = run_new_logged(source, &session->settings);
    run->key = (uint64_t)timed->timing.number;
    if (time_is_unix(timed->timing.started))
        run->info.started = timed->timing.started;
    if (is_current)
        run->first_seen = run->last_seen = run->timeline.progressed = run->info.started;
    return insert_run(session, source, run);
}

void session_remove_run(struct session *session, struct source *source, size_t index)
{
    struct run *const run = source->runs.items[index];
    session->bytes -= run_bytes(run);
    tdelete(run, &source->runs_by_key, compare_keys);
    ARRAY_REMOVE(&source->runs, index, 1);
    run_free(run);
}

const struct run *source_run_at(const struct source *source, int64_t time)
{
    size_t count = source->runs.count;
    while (count > 1 && source->runs.items[count - 1]->first_seen > time)
        count--;
    return count > 0 ? source->runs.items[count - 1] : NULL;
}

bool source_is_cut_off(const struct session *session, const struct source *source)
{
    for (size_t i = 0; source->info.host && source->gone && i < session->sources.count; i++) {
        const struct source *const link = session->sources.items[i];
        if (link->info.kind == SOURCE_HOST && source_is_on_host(link, source->info.host))
            return link->info.visibility == VISIBILITY_NONE;
    }
    return false;
}
