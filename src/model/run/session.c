#include "model/run/session.h"

#include <search.h>

struct session *session_new(struct settings settings)
{
    struct session *const session = memory_new(1, sizeof *session);
    session->settings = settings;
    return session;
}

static void free_run(void *run)
{
    run_free(run);
}

void session_free(struct session *session)
{
    if (!session)
        return;
    ARRAY_EACH (source, &session->sources) {
        tdestroy((*source)->runs_by_key, free_run);
        source_free(*source);
    }
    ARRAY_EACH (warning, &session->warnings)
        free(*warning);
    ARRAY_FREE(&session->sources);
    ARRAY_FREE(&session->warnings);
    free(session);
}

struct source *session_find_source(const struct session *session, uint64_t key)
{
    ARRAY_EACH (source, &session->sources)
        if ((*source)->key == key)
            return *source;
    return NULL;
}

/* A run starts with its key, so a key alone serves as the run to search for. */
static int compare_keys(const void *left, const void *right)
{
    _Static_assert(offsetof(struct run, key) == 0, "a run starts with its key");
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

struct run *source_find_run(const struct source *source, uint64_t key)
{
    struct run *const *const found = tfind(&key, &source->runs_by_key, compare_keys);
    return found ? *found : NULL;
}

struct run *session_add_run(struct session *session, struct source *source,
                            const struct feed_event *began)
{
    struct run *const run = run_new(source, &session->settings, began);
    run->number = ++source->runs_begun;
    run->order = session->runs_begun++;
    session->bytes += run_bytes(run);
    ARRAY_PUSH(&source->runs, run);
    memory_check(tsearch(run, &source->runs_by_key, compare_keys));
    return run;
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
