#include "model/intake/source_limit.h"

#include "model/intake/eviction.h"

static bool has_failed_run(const struct source *source)
{
    ARRAY_EACH (run, &source->runs)
        if ((*run)->failed)
            return true;
    return false;
}

/* Processes come and go without end on a busy host, so those that are gone give up their place. */
static bool forget_a_process(struct session *session, bool even_failed)
{
    for (size_t i = 0; i < session->sources.count; i++) {
        struct source *const source = session->sources.items[i];
        if (!source->gone || source->info.kind != SOURCE_PROCESS ||
            (has_failed_run(source) && !even_failed))
            continue;
        while (source->runs.count > 0)
            eviction_evict_run(session, source, source->runs.count - 1);
        session_remove_source(session, i);
        session->sources_dropped++;
        return true;
    }
    return false;
}

/* Logs have a limit of their own, since every run in a folder may bring one. */
static bool make_room(struct session *session, bool for_log, struct error *error)
{
    const size_t count = for_log ? session->log_count : session->sources.count - session->log_count;
    if (for_log)
        return count < LOG_LIMIT || error_set(error, "more than the limit of 16,384 logs");
    return count < SOURCE_LIMIT || forget_a_process(session, false) ||
           forget_a_process(session, true) ||
           error_set(error, "more than the limit of 1,024 sources");
}

struct source *session_add_source(struct session *session, uint64_t key,
                                  const struct source_info *info, struct error *error)
{
    if (!make_room(session, info->kind == SOURCE_LOG, error))
        return NULL;
    struct source *const source = source_new(key);
    source_set_info(source, info);
    session_insert_source(session, source);
    return source;
}
