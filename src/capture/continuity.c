#include "capture/continuity.h"

#include <search.h>

#include "base/buffer.h"
#include "base/hash.h"
#include "base/moment.h"

enum {
    ENTRIES_REMEMBERED = 1 << 16
};

/* Sinks are promised an announcement first, which may have been in a frame that is missing. */
static bool is_announced(const struct continuity *continuity, const struct feed_event *event)
{
    if (event->kind == EVENT_SOURCE_SEEN || event->kind == EVENT_WARNING ||
        event->kind == EVENT_TICK || event->kind == EVENT_COMMAND_ENDED)
        return true;
    if (event->kind == EVENT_RUN_BEGAN)
        return open_runs_find(&continuity->open_runs,
                              (struct open_runs_key){.source = event->source});
    return open_runs_find(&continuity->open_runs, open_runs_key_of(event));
}

static int compare_hashes(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* A restarted recorder reads its logs from their start again, and gives those entries no time. */
static bool repeats_log_entry(struct continuity *continuity, const struct feed_event *event)
{
    uint64_t hash = hash_text(hash_number(HASH_START, event->source), event->entry->text);
    hash = hash_number(hash, event->entry->kind);
    hash = hash_number(hash, (uint64_t)event->entry->fields[FIELD_LINE]);
    hash = hash_number(hash, (uint64_t)event->entry->fields[FIELD_LOGGED_AT]);
    if (tfind(&hash, &continuity->entries, compare_hashes))
        return continuity->was_restarted && !figure_known(event->time);
    if (continuity->entry_count++ < ENTRIES_REMEMBERED)
        memory_check(
            tsearch(memory_copy(&hash, sizeof hash), &continuity->entries, compare_hashes));
    return false;
}

bool continuity_admit(struct continuity *continuity, const struct feed_event *event)
{
    if ((continuity->missed_frames && !is_announced(continuity, event)) ||
        (event->kind == EVENT_LOG_ENTRY && repeats_log_entry(continuity, event)))
        return false;
    open_runs_follow(&continuity->open_runs, event);
    return true;
}

void continuity_break(struct continuity *continuity, bool is_known_gap)
{
    continuity->missed_frames = true;
    continuity->follows_gap = is_known_gap;
    open_runs_clear(&continuity->open_runs);
}

static bool warn_of_gap(const struct gap *gap, const char *path, const char *cause,
                        struct sink sink, struct error *error)
{
    struct buffer text = {0};
    buffer_format(&text, "%s: a gap", path);
    if (figure_known(gap->from) && gap->to >= gap->from)
        buffer_format(&text, " of %s", format_duration(gap->to - gap->from).text);
    if (figure_known(gap->to))
        buffer_format(&text, " before %s", format_moment(gap->to).text);
    buffer_format(&text, ": %s", cause);
    const struct feed_event event = {EVENT_WARNING, .time = gap->to, .warning = text.bytes,
                                     .gap = gap, .is_replayed = true};
    const bool sent = sink_send(sink, &event, error);
    buffer_free(&text);
    return sent;
}

bool continuity_send_gap(struct continuity *continuity, const struct gap *gap, const char *path,
                         const char *cause, struct sink sink, struct error *error)
{
    bool sent = true;
    ARRAY_EACH (entry, &continuity->open_runs.entries) {
        const struct feed_event unwatched = {EVENT_UNWATCHED, entry->key.source, .time = gap->to,
                                             .unwatched_since = gap->from, .is_replayed = true};
        if (!entry->key.is_run && figure_known(gap->from) && gap->to > gap->from)
            sent = sent && sink_send(sink, &unwatched, error);
    }
    sent = sent && continuity_end_runs(continuity, sink, error);
    ARRAY_EACH (entry, &continuity->open_runs.entries) {
        const struct feed_event gone = {EVENT_SOURCE_GONE, entry->key.source, .time = UNKNOWN,
                                        .is_replayed = true};
        sent = sent && (entry->key.is_run || sink_send(sink, &gone, error));
    }
    continuity_break(continuity, true);
    continuity->was_restarted |= gap->cause == GAP_RESTART;
    return sent && warn_of_gap(gap, path, cause, sink, error);
}

bool continuity_end_runs(const struct continuity *continuity, struct sink sink, struct error *error)
{
    static const struct run_end UNSEEN = {ENDING_NOT_SEEN, UNKNOWN};
    ARRAY_EACH (entry, &continuity->open_runs.entries) {
        const struct feed_event end = {EVENT_RUN_ENDED, entry->key.source,  entry->key.run,
                                       UNKNOWN,         .run_end = &UNSEEN, .is_replayed = true};
        if (entry->key.is_run && !sink_send(sink, &end, error))
            return false;
    }
    return true;
}

void continuity_free(struct continuity *continuity)
{
    open_runs_clear(&continuity->open_runs);
    tdestroy(continuity->entries, free);
}
