#include "feed/jsonl/run_sender.h"

#include "base/hash.h"

void run_sender_init(struct run_sender *sender, const struct decoder_origin *origin,
                     struct sink sink)
{
    sender->sink = sink;
    sender->origin = *origin;
    sender->origin.path = sender->path = memory_copy_text(origin->path);
    sender->origin.source = sender->source_name =
        memory_copy_text(origin->source ? origin->source : origin->path);
}

void run_sender_free(struct run_sender *sender)
{
    free(sender->path);
    free(sender->source_name);
    sites_free(&sender->sites);
}

static bool emit(const struct run_sender *sender, struct feed_event event, struct error *error)
{
    const uint64_t file = hash_number(hash_text(HASH_START, sender->path), sender->origin.instance);
    event.source = hash_text(HASH_START, sender->source_name);
    event.run = hash_number(file, sender->runs);
    event.time = UNKNOWN;
    return sink_send(sender->sink, &event, error);
}

static bool announce(struct run_sender *sender, int64_t epoch, struct error *error)
{
    struct source_info source = source_info_new(SOURCE_FILE, sender->source_name);
    source.rank = sender->origin.rank;
    const struct run_info run = {.path = sender->path, .epoch = epoch, .started = UNKNOWN};
    sender->announced = true;
    return emit(sender, (struct feed_event){EVENT_SOURCE_SEEN, .source_info = &source}, error) &&
           emit(sender, (struct feed_event){EVENT_RUN_BEGAN, .run_info = &run}, error) &&
           emit(sender,
                (struct feed_event){EVENT_CAPACITIES, .capacities = &sender->header.capacities},
                error) &&
           emit(sender, (struct feed_event){EVENT_COUNTERS, .counters = &sender->header.counters},
                error);
}

bool run_sender_flush(struct run_sender *sender, struct error *error)
{
    const struct batch batch = {sender->sent, sender->records, sender->pending, &sender->sites};
    sender->sent += (int64_t)sender->pending;
    sender->pending = 0;
    return batch.count == 0 ||
           emit(sender, (struct feed_event){EVENT_RECORDS, .batch = &batch}, error);
}

/* How many records the header promises beyond those read, or UNKNOWN. */
static int64_t records_missing(const struct run_sender *sender)
{
    const struct counters *const counters = &sender->header.counters;
    const int64_t placed = figure_sum(sender->sent + (int64_t)sender->pending, counters->dropped);
    return figure_known(counters->total) ? figure_max(counters->total - placed, 0) : UNKNOWN;
}

bool run_sender_expects(const struct run_sender *sender, const struct record *record)
{
    return record->depth + (record->flags & RECORD_END) == sender->next_depth;
}

bool run_sender_is_between_runs(const struct run_sender *sender)
{
    return !sender->announced || records_missing(sender) == 0;
}

static struct counters final_counters(const struct run_sender *sender)
{
    struct counters counters = sender->header.counters;
    int64_t missing = records_missing(sender);
    counters.damaged = sender->damaged;
    if (figure_known(missing)) {
        /* The total may count entries of kinds that we passed over. */
        const int64_t passed_over = figure_min(missing, sender->unknown_entries);
        counters.total -= passed_over;
        missing -= passed_over;
        counters.damaged = figure_min(counters.damaged, missing);
    }
    counters.partial |= sender->gap_ahead && missing != 0;
    return counters;
}

bool run_sender_end(struct run_sender *sender, struct error *error)
{
    static const struct run_end END = {ENDING_SEEN, UNKNOWN};
    if (!sender->has_run)
        return true;
    sender->has_run = false;
    const struct counters counters = final_counters(sender);
    return (sender->announced || announce(sender, UNKNOWN, error)) &&
           run_sender_flush(sender, error) &&
           emit(sender, (struct feed_event){EVENT_COUNTERS, .counters = &counters}, error) &&
           emit(sender, (struct feed_event){EVENT_RUN_ENDED, .run_end = &END}, error);
}

bool run_sender_begin(struct run_sender *sender, const struct entry_header *header,
                      struct error *error)
{
    if (!run_sender_end(sender, error))
        return false;
    const struct entry_header none = {.version = UNKNOWN,
                                      .counters = counters_new(COLLECTOR_SCOPE_STATS)};
    sender->header = header ? *header : none;
    sites_free(&sender->sites);
    memset(sender->recent, 0, sizeof sender->recent);
    sender->runs++;
    sender->next_depth = 0;
    sender->has_run = true;
    sender->announced = sender->gap_ahead = false;
    sender->sent = sender->unknown_entries = sender->damaged = 0;
    return true;
}

void run_sender_note_damage(struct run_sender *sender)
{
    sender->damaged++;
    sender->gap_ahead = true;
}

static bool number_site(struct run_sender *sender, struct line site, struct record *record,
                        struct error *error)
{
    uint32_t ending = 0;
    if (site.length >= sizeof ending)
        memcpy(&ending, site.text + site.length - sizeof ending, sizeof ending);
    struct recent_site *const recent =
        &sender->recent[(uint32_t)((ending + site.length) * 0x9e3779b1U) >> 24];
    if (!recent->name || recent->length != site.length ||
        memcmp(recent->name, site.text, site.length) != 0) {
        if (!sites_intern(&sender->sites, site.text, site.length, &recent->number, error))
            return false;
        recent->name = sites_name(&sender->sites, recent->number);
        recent->length = strlen(recent->name);
    }
    record->site = recent->number;
    return true;
}

bool run_sender_add(struct run_sender *sender, const struct entry_record *entry,
                    struct error *error)
{
    if (!sender->has_run && !run_sender_begin(sender, NULL, error))
        return false;
    if (!sender->announced && !announce(sender, entry->epoch, error))
        return false;

    /* Buffers are dropped whole, so with any dropped, each buffer's edge may be the gap. */
    const int64_t slot = sender->sent + (int64_t)sender->pending + sender->damaged;
    const bool maybe_dropped =
        sender->header.counters.dropped > 0 && slot > 0 && slot % BUFFER_RECORDS == 0;
    struct record *const record = &sender->records[sender->pending];
    *record = entry->record;
    record->flags |= sender->gap_ahead || maybe_dropped ? RECORD_AFTER_GAP : 0;
    sender->gap_ahead = false;
    sender->next_depth = record->depth + !(record->flags & RECORD_END);
    if (!number_site(sender, entry->site, record, error))
        return false;
    return ++sender->pending < BUFFER_RECORDS || run_sender_flush(sender, error);
}
