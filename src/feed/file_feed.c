#include "feed/file_feed.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/input.h"
#include "base/text.h"
#include "feed/run_path.h"
#include "feed/sniff.h"

enum {
    HEAD_SIZE = 1 << 16,
    PIPE_TRIAL_LIMIT = 64 << 20, /* a pipe or a device may never end */
};

static const int64_t SLICE = 2 * MILLISECOND;
static const int64_t FOLLOW_INTERVAL = 100 * MILLISECOND;

struct file_feed {
    struct file_request request;
    struct sink sink;
    char *name; /* for messages */
    char *activity;
    struct input *input;
    struct buffer head;   /* what has been read while the format is not yet known */
    struct chunk uneaten; /* of the head or the last chunk */
    const struct decoder_ops *ops;
    void *decoder;
    bool caught_up;
    bool passed_over;

    /* Its head does not show that it is a log. It is announced when a line does. */
    bool on_trial;
    struct feed_event announcement;
    struct source_info announced;
};

/* Lines that were in a followed log before we opened it don't get the present time. */
static bool pass_on(const struct file_feed *file, const struct feed_event *event,
                    struct error *error)
{
    if (file->caught_up || file->ops != &LOG_DECODER)
        return sink_send(file->sink, event, error);
    struct feed_event undated = *event;
    undated.time = UNKNOWN;
    return sink_send(file->sink, &undated, error);
}

static bool relay(void *self, const struct feed_event *event, struct error *error)
{
    struct file_feed *const file = self;
    if (!file->on_trial)
        return pass_on(file, event, error);
    if (event->kind == EVENT_SOURCE_SEEN) {
        file->announced = *event->source_info;
        file->announcement = *event;
        file->announcement.source_info = &file->announced;
    }
    if (event->kind == EVENT_SOURCE_SEEN || event->kind == EVENT_SOURCE_GONE ||
        event->kind == EVENT_WARNING ||
        (event->kind == EVENT_LOG_ENTRY && log_entry_may_be_the_jobs(event->entry)))
        return true;
    file->on_trial = false;
    return pass_on(file, &file->announcement, error) && pass_on(file, event, error);
}

static bool take_slice(struct file_feed *file, struct error *error)
{
    struct chunk slice = file->uneaten;
    if (file->ops == &CAPTURE_DECODER && slice.length > CAPTURE_SLICE)
        slice.length = CAPTURE_SLICE;
    file->uneaten = (struct chunk){slice.bytes + slice.length, file->uneaten.length - slice.length};
    return file->ops->take(file->decoder, slice.bytes, slice.length, error);
}

static bool start_decoder(struct file_feed *file, const struct decoder_ops *ops,
                          struct error *error)
{
    struct run_path place = run_path_parse(file->name);
    const struct decoder_origin origin = {.path = file->name,
                                          .source = place.source,
                                          .rank = place.rank,
                                          .instance = file->request.instance,
                                          .growing = file->request.follow};
    file->ops = ops;
    file->decoder = ops->open(&origin, (struct sink){relay, file});
    free(place.source);
    file->uneaten = (struct chunk){buffer_text(&file->head), file->head.length};
    return take_slice(file, error);
}

static bool refuse(struct file_feed *file, struct error *error)
{
    const char *const looks = sniff_describe(buffer_text(&file->head), file->head.length);
    if (file->request.role == FILE_NAMED)
        return error_set(error, "not a scope_stats.jsonl or a capture: it looks like %s", looks);
    if (file->request.role == FILE_LOG && !file->request.was_found)
        return error_set(error, "not a log: it looks like %s", looks);
    file->passed_over = true;
    const bool was_expected = file->request.role == FILE_LOG
                                  ? !file->request.may_be_other
                                  : strstr(file->name, "scope_stats.jsonl") != NULL;
    return !was_expected ||
           sink_warn(file->sink, error, "%s: skipped: it looks like %s", file->name, looks);
}

/* `final` says that no more of the head will come. */
static bool choose_decoder(struct file_feed *file, bool final, struct error *error)
{
    const char *const head = buffer_text(&file->head);
    const struct decoder_ops *const ops = sniff_decoder(head, file->head.length);
    const enum file_role role = file->request.role;
    if (role == FILE_LOG && ops && ops != &LOG_DECODER &&
        (head[0] == '{' || !sniff_is_text(head, file->head.length)))
        return file->request.was_found
                   ? start_decoder(file, ops, error)
                   : error_set(error, "it holds records, not a log: name it without --log");
    if (role == FILE_LOG) {
        file->on_trial = !file->request.follow &&
                         (file->request.may_be_other || !sniff_is_text(head, file->head.length));
        return sniff_may_be_log(head, file->head.length) ? start_decoder(file, &LOG_DECODER, error)
                                                         : refuse(file, error);
    }
    if (ops && !(role == FILE_FOUND && ops == &LOG_DECODER))
        return start_decoder(file, ops, error);
    /* A job may print much of its own before the runtime's first line. */
    file->on_trial = role == FILE_NAMED && !file->request.follow &&
                     file->head.length >= HEAD_SIZE && sniff_is_plain_text(head, file->head.length);
    if (file->on_trial)
        return start_decoder(file, &LOG_DECODER, error);
    return !final || refuse(file, error);
}

static bool take_chunk(struct file_feed *file, struct chunk chunk, struct error *error)
{
    if (file->on_trial && !input_is_file(file->input) &&
        input_offset(file->input) > PIPE_TRIAL_LIMIT)
        return refuse(file, error);
    if (file->decoder) {
        file->uneaten = chunk;
        return take_slice(file, error);
    }
    buffer_add(&file->head, chunk.bytes, chunk.length);
    return chunk.length == 0 || choose_decoder(file, file->head.length >= HEAD_SIZE, error);
}

static void release(struct file_feed *file)
{
    if (file->decoder)
        file->ops->close(file->decoder);
    input_close(file->input);
    buffer_free(&file->head);
    file->decoder = NULL;
    file->input = NULL;
}

static bool finish(struct file_feed *file, struct error *error)
{
    const char *const flaw = file->request.follow ? NULL : input_flaw(file->input);
    if (flaw && !sink_warn(file->sink, error, "%s: %s", file->name, flaw))
        return false;
    return (file->decoder || choose_decoder(file, true, error)) &&
           (!file->decoder || file->ops->finish(file->decoder, error)) &&
           (!file->on_trial || file->passed_over || refuse(file, error));
}

static bool is_told_to_end(const struct file_feed *file)
{
    return file->request.ends && *file->request.ends;
}

static enum feed_state await_file(struct file_feed *file, struct feed_wait *wait,
                                  struct error *error)
{
    file->caught_up = true;
    wait->delay = FOLLOW_INTERVAL;
    if (!is_told_to_end(file))
        return FEED_WAITING;
    return sink_warn(file->sink, error, "%s: there is no such log", file->name) ? FEED_DONE
                                                                                : FEED_FAILED;
}

static enum feed_state reach_end(struct file_feed *file, struct feed_wait *wait,
                                 struct error *error)
{
    if (!file->request.follow || !input_is_file(file->input))
        return finish(file, error) ? FEED_DONE : FEED_FAILED;
    file->caught_up = true;
    wait->delay = FOLLOW_INTERVAL;
    const bool was_replaced = input_was_replaced(file->input, file->request.path);
    if (!was_replaced && is_told_to_end(file))
        return finish(file, error) ? FEED_DONE : FEED_FAILED;
    if (!was_replaced)
        return FEED_WAITING;
    if (file->decoder && !file->ops->finish(file->decoder, error))
        return FEED_FAILED;
    release(file);
    file->request.instance++;
    return FEED_BUSY;
}

static enum feed_state read_slice(struct file_feed *file, struct feed_wait *wait,
                                  struct error *error)
{
    if (!file->input && file->request.may_appear && access(file->request.path, F_OK) != 0)
        return await_file(file, wait, error);
    if (!file->input && !(file->input = input_open(file->request.path, error)))
        return FEED_FAILED;
    for (const int64_t deadline = clock_now() + SLICE; clock_now() < deadline;) {
        struct chunk chunk = file->uneaten;
        const enum input_state state =
            chunk.length ? INPUT_DATA : input_read(file->input, &chunk, error);
        if (state == INPUT_END)
            return reach_end(file, wait, error);
        if (state == INPUT_WAIT && is_told_to_end(file))
            return finish(file, error) ? FEED_DONE : FEED_FAILED;
        if (state == INPUT_WAIT) {
            file->caught_up = true;
            wait->delay = file->request.ends ? FOLLOW_INTERVAL : UNKNOWN;
            wait->fd = input_fd(file->input);
            return FEED_WAITING;
        }
        if (state == INPUT_FAILED || !take_chunk(file, chunk, error))
            return FEED_FAILED;
        if (file->passed_over)
            return FEED_DONE;
    }
    return FEED_BUSY;
}

static enum feed_state file_step(void *self, struct feed_wait *wait, struct error *error)
{
    struct file_feed *const file = self;
    const enum feed_state state = read_slice(file, wait, error);
    if (state == FEED_FAILED)
        error_format_prefix(error, "%s", file->name);
    return state;
}

static void file_describe(const void *self, struct feed_progress *progress)
{
    const struct file_feed *const file = self;
    if (!file->caught_up)
        *progress =
            (struct feed_progress){file->activity, file->input ? input_percent(file->input) : -1};
}

static void file_close(void *self)
{
    struct file_feed *const file = self;
    release(file);
    free((void *)file->request.path);
    free(file->name);
    free(file->activity);
    free(file);
}

struct feed file_feed_new(const struct file_request *request, struct sink sink)
{
    static const struct feed_ops OPS = {file_step, file_describe, file_close};
    struct file_feed *const file = memory_new(1, sizeof *file);
    file->request = *request;
    file->request.path = memory_copy_text(request->path);
    file->sink = sink;
    file->name = text_copy_safe(strcmp(request->path, "-") == 0 ? "standard input" : request->path);
    file->activity = memory_format("loading %s", file->name);
    return (struct feed){&OPS, file};
}

bool file_feed_is_recognised(struct feed feed)
{
    const struct file_feed *const file = feed.self;
    return file->ops && !file->passed_over;
}

bool file_feed_is_log(struct feed feed)
{
    return ((const struct file_feed *)feed.self)->ops == &LOG_DECODER;
}
