#include "capture/tape.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "feed/decoder.h"
#include "model/intake/intake.h"
#include "standin/workload.h"

#define FIGURES(text, ...)                                                                         \
    spell_figures(text, (const int64_t[]){__VA_ARGS__}, COUNT_OF(((const int64_t[]){__VA_ARGS__})))

static void spell_figures(struct buffer *text, const int64_t *figures, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_format(text, " %" PRId64, figures[i]);
}

static void spell_text(struct buffer *text, const char *words)
{
    buffer_format(text, words ? " '%s'" : " none", words);
}

static void spell_source(struct buffer *text, const struct source_info *info)
{
    const char *const texts[] = {info->name, info->host, info->platform, info->problem,
                                 info->settings};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        spell_text(text, texts[i]);
    FIGURES(text, info->kind, info->visibility, info->pid, info->device, info->rank);
}

static void spell_records(struct buffer *text, const struct feed_event *event)
{
    for (size_t i = 0; i < event->batch->count; i++) {
        const struct record *const record = &event->batch->records[i];
        buffer_format(text, "record %s", sites_name(event->batch->sites, record->site));
        FIGURES(text, (int64_t)event->source, (int64_t)event->run, event->time,
                event->batch->first + (int64_t)i, record->depth, record->ring, record->flags,
                record->tensormap);
        for (const struct span *span = record->spans; span < record->spans + RING_RESOURCES; span++)
            FIGURES(text, (int64_t)span->tail, (int64_t)span->head);
        buffer_add_text(text, "\n");
    }
}

static void spell_reading(struct buffer *text, const struct reading *r)
{
    for (int i = 0; i < RUNTIME_RINGS; i++)
        FIGURES(text, (int64_t)r->rings[i].tasks.tail, (int64_t)r->rings[i].tasks.head,
                r->rings[i].heap, r->rings[i].deps);
    FIGURES(text, r->tensormap, r->completed, r->code, r->scheduler_code, r->stall_class,
            r->stuck_task, r->orchestrated);
}

static bool transcribe(void *context, const struct feed_event *event, struct error *error)
{
    (void)error;
    struct buffer *const text = context;
    if (event->kind == EVENT_RECORDS) {
        spell_records(text, event);
        return true;
    }
    buffer_add_text(text, event->kind == EVENT_WARNING ? "warning" : "event");
    FIGURES(text, event->kind, (int64_t)event->source, (int64_t)event->run, event->time);
    if (event->kind == EVENT_SOURCE_SEEN) {
        spell_source(text, event->source_info);
    } else if (event->kind == EVENT_RUNS_MISSED) {
        FIGURES(text, event->runs_missed);
    } else if (event->kind == EVENT_RUN_BEGAN) {
        spell_text(text, event->run_info->path);
        FIGURES(text, event->run_info->epoch, event->run_info->started);
    } else if (event->kind == EVENT_CAPACITIES) {
        spell_figures(text, event->capacities->of, POOL_LIMIT);
        FIGURES(text, event->capacities->heap_wraps);
    } else if (event->kind == EVENT_COUNTERS) {
        const struct counters *const c = event->counters;
        FIGURES(text, c->collector, c->total, c->collected, c->dropped, c->buffered, c->queued,
                c->damaged, c->partial, c->fatal, c->blocking);
    } else if (event->kind == EVENT_READING) {
        spell_reading(text, event->reading);
    } else if (event->kind == EVENT_RUN_ENDED) {
        FIGURES(text, event->run_end->ending, event->run_end->code);
    } else if (event->kind == EVENT_LOG_ENTRY) {
        FIGURES(text, event->entry->kind);
        spell_figures(text, event->entry->fields, FIELD_COUNT);
        spell_text(text, event->entry->text);
    } else if (event->kind == EVENT_WARNING) {
        spell_text(text, event->warning);
    }
    buffer_add_text(text, "\n");
    return true;
}

struct sink tape_transcriber(struct buffer *text)
{
    return (struct sink){transcribe, text};
}

void tape_send(struct sink sink, struct feed_event event)
{
    struct error error;
    if (!sink_send(sink, &event, &error))
        fail_msg("%s", error.text);
}

void tape_begin_run(struct sink sink, uint64_t source, uint64_t run, int64_t time)
{
    struct source_info info = source_info_new(SOURCE_PROCESS, "job");
    info.pid = (int64_t)source;
    const struct run_info run_info = {.epoch = (int64_t)run, .started = time};
    struct capacities capacities = {0};
    for (int ring = 0; ring < WORKLOAD_RINGS; ring++)
        capacities.of[pool_index((struct pool){RESOURCE_TASK_WINDOW, ring})] =
            workload_window(ring);
    tape_send(sink, (struct feed_event){EVENT_SOURCE_SEEN, source, 0, time, .source_info = &info});
    tape_send(sink, (struct feed_event){EVENT_RUN_BEGAN, source, run, time, .run_info = &run_info});
    tape_send(sink,
              (struct feed_event){EVENT_CAPACITIES, source, run, time, .capacities = &capacities});
}

void tape_end_run(struct sink sink, uint64_t source, uint64_t run, int64_t time)
{
    const struct run_end end = {ENDING_SEEN, 0};
    tape_send(sink, (struct feed_event){EVENT_RUN_ENDED, source, run, time, .run_end = &end});
}

void tape_send_records(struct sink sink, struct stretch stretch)
{
    const struct workload workload = {stretch.run, (uint64_t)stretch.total, 0};
    struct sites sites = {0};
    ARRAY(struct record) records = {0};
    for (int64_t index = stretch.first; index < stretch.end; index++) {
        const struct workload_record made = workload_record_at(&workload, (uint64_t)index);
        struct record record = {.spans = {{(uint64_t)made.task_tail, (uint64_t)made.task_head}},
                                .tensormap = (uint32_t)made.tensormap,
                                .depth = (uint8_t)made.depth,
                                .ring = (uint8_t)made.depth,
                                .flags = made.is_end ? RECORD_END : 0};
        const struct label site = label_of("%s:%d", made.file, made.line);
        struct error error;
        assert_true(sites_intern(&sites, site.text, strlen(site.text), &record.site, &error));
        ARRAY_PUSH(&records, record);
    }
    const struct batch batch = {stretch.first, records.items, records.count, &sites};
    tape_send(sink, (struct feed_event){EVENT_RECORDS, stretch.source, stretch.run, stretch.time,
                                        .batch = &batch});
    ARRAY_FREE(&records);
    sites_free(&sites);
}

struct capture_writer *tape_open(const char *path, int64_t max_size)
{
    struct error error;
    struct capture_writer *const writer = capture_writer_open(
        &(struct capture_options){.path = path, .force = true, .max_size = max_size}, &error);
    if (!writer)
        fail_msg("%s", error.text);
    return writer;
}

void tape_flush(struct capture_writer *writer)
{
    struct error error;
    assert_true(capture_writer_flush(writer, &error));
}

void tape_close(struct capture_writer *writer)
{
    struct error error;
    assert_true(capture_writer_close(writer, &error));
}

bool tape_decode(const char *bytes, size_t length, size_t step, struct sink sink,
                 struct error *error)
{
    void *const decoder =
        CAPTURE_DECODER.open(&(struct decoder_origin){.path = "tape", .source = "tape"}, sink);
    bool ok = true;
    for (size_t done = 0; ok && done < length; done += step)
        ok = CAPTURE_DECODER.take(decoder, bytes + done,
                                  length - done < step ? length - done : step, error);
    ok = ok && CAPTURE_DECODER.finish(decoder, error);
    CAPTURE_DECODER.close(decoder);
    return ok;
}

const struct session *tape_replay(const char *path)
{
    static struct session *session;
    session_free(session);
    session = session_new(SETTINGS_DEFAULT);
    const struct buffer *const file = shell_read(path);
    struct error error;
    if (!tape_decode(buffer_text(file), file->length, 1 << 16, session_sink(session), &error))
        fail_msg("%s: %s", path, error.text);
    session_match_logs(session);
    return session;
}

const struct run *tape_run(const struct session *session, size_t nth)
{
    ARRAY_EACH (source, &session->sources)
        if ((*source)->runs.count && nth-- == 0)
            return source_latest_run(*source);
    return NULL;
}

int64_t tape_count_records(const struct session *session)
{
    int64_t count = 0;
    ARRAY_EACH (source, &session->sources)
        ARRAY_EACH (run, &(*source)->runs)
            count += (*run)->records;
    return count;
}

bool tape_has_warning(const struct session *session, const char *text)
{
    ARRAY_EACH (warning, &session->warnings)
        if (strstr(*warning, text))
            return true;
    return false;
}

void tape_copy_failure_log(void)
{
    char *const log = source_tree_path("examples/slow-kernel/run.log");
    assert_int_equal(shell_run("cat '%s' >failure.log", log), 0);
    free(log);
}
