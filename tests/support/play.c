#include "support/play.h"

#include <string.h>

#include "feed/decoder.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/intake/intake.h"
#include "model/run/seek.h"
#include "support/testing.h"

struct play *play_new(struct settings settings, int64_t window)
{
    struct play *const play = memory_new(1, sizeof *play);
    play->session = session_new(settings);
    play->source = source_info_new(SOURCE_PROCESS, "job");
    play->source_key = 1;
    play->time = UNKNOWN;
    for (int ring = 0; ring < RUNTIME_RINGS; ring++) {
        play->capacities.of[pool_index((struct pool){RESOURCE_TASK_WINDOW, ring})] = window;
        play->capacities.of[pool_index((struct pool){RESOURCE_HEAP, ring})] = 1 << 20;
        play->capacities.of[pool_index((struct pool){RESOURCE_DEP_POOL, ring})] = 1024;
    }
    play->capacities.of[pool_index(TENSORMAP_POOL)] = 65536;
    return play;
}

void play_free(struct play *play)
{
    verdict_free(&play->verdict);
    sites_free(&play->sites);
    session_free(play->session);
    free(play);
}

void play_send(struct play *play, struct feed_event event)
{
    struct error error = {""};
    event.source = play->source_key;
    event.run = play->run_key;
    event.time = play->time;
    if (!session_take(play->session, &event, &error))
        fail_msg("%s", error.text);
}

void play_run(struct play *play)
{
    const struct source *const source = session_find_source(play->session, play->source_key);
    if (!source || source->runs_begun == 0)
        play->run_key = 0; /* each process numbers its runs from 1 */
    const struct run_info info = {
        .path = NULL, .epoch = (int64_t)++play->run_key, .started = play->time};
    memset(play->spans, 0, sizeof play->spans);
    play->depth = 0;
    play->made = play->sent = 0;
    play_send(play, (struct feed_event){EVENT_SOURCE_SEEN, .source_info = &play->source});
    play_send(play, (struct feed_event){EVENT_RUN_BEGAN, .run_info = &info});
    play_send(play, (struct feed_event){EVENT_CAPACITIES, .capacities = &play->capacities});
    play_begin(play, "(unknown):0");
}

static int innermost_ring(const struct play *play)
{
    return play->depth < RUNTIME_RINGS ? play->depth - 1 : RUNTIME_RINGS - 1;
}

static void write_record(struct play *play, uint8_t flags)
{
    const char *const site = play->open[play->depth - 1];
    struct record record = {.tensormap = play->tensormap,
                            .depth = (uint8_t)(play->depth - 1),
                            .ring = (uint8_t)innermost_ring(play),
                            .flags = flags};
    struct error error;
    memcpy(record.spans, play->spans[record.ring], sizeof record.spans);
    assert_true(sites_intern(&play->sites, site, strlen(site), &record.site, &error));
    play->made++;
    if (!play->losing)
        play_send(play,
                  (struct feed_event){EVENT_RECORDS, .batch = &(struct batch){play->sent++, &record,
                                                                              1, &play->sites}});
}

void play_begin(struct play *play, const char *site)
{
    play->open[play->depth++] = site;
    write_record(play, 0);
}

void play_end(struct play *play)
{
    write_record(play, RECORD_END);
    play->depth--;
}

void play_allocate(struct play *play, enum resource resource, uint64_t amount)
{
    play->spans[innermost_ring(play)][resource].head += amount;
}

void play_reclaim(struct play *play, enum resource resource, uint64_t amount)
{
    play->spans[innermost_ring(play)][resource].tail += amount;
}

void play_scope(struct play *play, const char *site, uint64_t tasks)
{
    play_begin(play, site);
    play_allocate(play, RESOURCE_TASK_WINDOW, tasks);
    play_end(play);
}

void play_stop(struct play *play, enum ending ending, int64_t code)
{
    struct counters counters = counters_new(COLLECTOR_SCOPE_STATS);
    counters.total = play->made;
    counters.dropped = 0;
    play_send(play, (struct feed_event){EVENT_COUNTERS, .counters = &counters});
    play_send(play,
              (struct feed_event){EVENT_RUN_ENDED, .run_end = &(struct run_end){ending, code}});
}

static bool stamp_and_take(void *context, const struct feed_event *event, struct error *error)
{
    const struct play *const play = context;
    struct feed_event stamped = *event;
    stamped.time = play->time;
    return session_take(play->session, &stamped, error);
}

void play_log(struct play *play, const char *path, const char *text)
{
    struct error error = {""};
    void *const log = LOG_DECODER.open(&(struct decoder_origin){.path = path, .rank = UNKNOWN},
                                       (struct sink){stamp_and_take, play});
    if (!LOG_DECODER.take(log, text, strlen(text), &error) || !LOG_DECODER.finish(log, &error))
        fail_msg("%s", error.text);
    LOG_DECODER.close(log);
    session_match_logs(play->session);
}

const struct run *play_latest(const struct play *play)
{
    return source_latest_run(session_find_source(play->session, play->source_key));
}

const struct verdict *play_judge(struct play *play, const struct run *run)
{
    session_match_logs(play->session);
    verdict_free(&play->verdict);
    snapshot_latest(&play->snapshot, run);
    verdict_of(&play->verdict, &play->snapshot);
    return &play->verdict;
}
