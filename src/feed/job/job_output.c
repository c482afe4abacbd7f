#include "feed/job/job_output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/format.h"
#include "feed/decoder.h"
#include "feed/job/helper.h"

#define SLICE (2 * MILLISECOND)
#define READ_INTERVAL (10 * MILLISECOND)
#define CATCH_UP_LIMIT SECOND /* after the job has ended; then only a file's end is searched */

static bool is_null_device(const struct stat *status)
{
    struct stat null;
    return S_ISCHR(status->st_mode) && stat("/dev/null", &null) == 0 &&
           null.st_rdev == status->st_rdev;
}

static void open_file(struct job_output *output, int destination, const struct stat *status)
{
    const bool appends = fcntl(destination, F_GETFL) & O_APPEND;
    output->offset = appends ? status->st_size : lseek(destination, 0, SEEK_CUR);
    output->file = open(label_of("/proc/self/fd/%d", destination).text, O_RDONLY | O_CLOEXEC);
    if (output->file < 0)
        output->problem = memory_copy_text(strerror(errno));
}

bool job_output_open(struct job_output *output, int destination, bool takes_keys,
                     struct error *error)
{
    *output = (struct job_output){.relay = {.job_end = -1, .link = -1, .stops = -1},
                                  .job_end = destination,
                                  .file = -1,
                                  .job_ended_at = UNKNOWN};
    struct stat status;
    if (fstat(destination, &status) != 0 || (fcntl(destination, F_GETFL) & O_ACCMODE) == O_RDONLY)
        return true;
    enum relay_kind kind = RELAY_PIPE;
    if (isatty(destination)) {
        kind = takes_keys ? RELAY_TERMINAL : RELAY_SCREEN;
    } else if (is_null_device(&status)) {
        kind = RELAY_DISCARD;
    } else if (!S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode)) {
        if (S_ISREG(status.st_mode))
            open_file(output, destination, &status);
        return true;
    }
    const bool started = relay_start(&output->relay, kind, destination, error);
    output->job_end = output->relay.job_end;
    return started;
}

void job_output_hand_over(struct job_output *output)
{
    close_once(&output->relay.job_end);
    close_once(&output->relay.stops);
}

void job_output_end(struct job_output *output)
{
    output->job_ended_at = clock_now();
    if (output->relay.link >= 0)
        shutdown(output->relay.link, SHUT_WR);
}

bool job_output_is_over(const struct job_output *output)
{
    return output->relay.link < 0 && output->file < 0;
}

static void stop_reading(struct job_output *output)
{
    close_once(&output->relay.link);
    close_once(&output->file);
}

void job_output_close(struct job_output *output)
{
    job_output_hand_over(output);
    stop_reading(output);
    output_copy_free(output->relay.copy);
    output->relay.copy = NULL;
    free(output->problem);
    output->problem = NULL;
}

struct output_feed {
    struct job_output *output;
    char *name;
    struct sink sink;
    void *decoder; /* NULL once it has failed */
    bool has_skipped;
    int64_t file_end; /* its size when the job was seen to have ended, or UNKNOWN */
    char bytes[COPY_CHUNK_BYTES];
};

struct portion {
    size_t length;
    bool follows_skip;
    bool is_last; /* if it is empty: nothing more will come */
};

static struct portion read_relay(struct output_feed *feed)
{
    const struct relay *const relay = &feed->output->relay;
    struct portion portion = {
        .is_last = poll(&(struct pollfd){.fd = relay->link, .events = POLLIN}, 1, 0) > 0};
    portion.length = output_copy_read(relay->copy, feed->bytes, &portion.follows_skip);
    return portion;
}

static struct portion read_file(struct output_feed *feed)
{
    struct job_output *const output = feed->output;
    struct stat status;
    if (fstat(output->file, &status) != 0)
        return (struct portion){.is_last = true};
    if (status.st_size < output->offset)
        output->offset = 0; /* it was truncated, as logrotate may do */
    if (figure_known(output->job_ended_at))
        feed->file_end = figure_or(feed->file_end, status.st_size);

    const int64_t end = figure_min(status.st_size, figure_or(feed->file_end, INT64_MAX));
    struct portion portion = {.is_last = figure_known(feed->file_end)};
    portion.follows_skip = portion.is_last && end - output->offset > COPY_END_BYTES &&
                           clock_now() - output->job_ended_at > CATCH_UP_LIMIT;
    if (portion.follows_skip)
        output->offset = end - COPY_END_BYTES;
    const size_t wanted = (size_t)figure_min(end - output->offset, COPY_CHUNK_BYTES);
    portion.length =
        (size_t)figure_max(pread(output->file, feed->bytes, wanted, output->offset), 0);
    output->offset += (int64_t)portion.length;
    return portion;
}

static bool note_skip(struct output_feed *feed, struct error *error)
{
    const bool is_first = !feed->has_skipped;
    feed->has_skipped = true;
    return LOG_DECODER.take(feed->decoder, "\n", 1, error) &&
           (!is_first ||
            sink_warn(feed->sink, error,
                      "%s: it came too fast, so some was not searched for failures", feed->name));
}

static void search(struct output_feed *feed, struct portion portion, struct error *error)
{
    struct error cause;
    if (!feed->decoder || ((!portion.follows_skip || note_skip(feed, &cause)) &&
                           LOG_DECODER.take(feed->decoder, feed->bytes, portion.length, &cause)))
        return;
    LOG_DECODER.close(feed->decoder);
    feed->decoder = NULL;
    sink_warn(feed->sink, error, "%s: no longer searched for failures: %s", feed->name, cause.text);
}

static enum feed_state finish(struct output_feed *feed, struct error *error)
{
    const char *const problem = feed->output->problem;
    stop_reading(feed->output);
    const bool finished =
        problem
            ? sink_warn(feed->sink, error, "%s: not searched for failures: %s", feed->name, problem)
            : !feed->decoder || LOG_DECODER.finish(feed->decoder, error);
    return finished ? FEED_DONE : FEED_FAILED;
}

/* Reads on after a failure: the end of the copy is what says that the output was delivered. */
static enum feed_state step(void *self, struct feed_wait *wait, struct error *error)
{
    struct output_feed *const feed = self;
    for (const int64_t until = clock_now() + SLICE; clock_now() < until;) {
        const struct portion portion =
            feed->output->relay.copy ? read_relay(feed) : read_file(feed);
        if (portion.length == 0 && portion.is_last)
            return finish(feed, error);
        if (portion.length == 0) {
            *wait = (struct feed_wait){feed->output->relay.link, READ_INTERVAL};
            return FEED_WAITING;
        }
        search(feed, portion, error);
    }
    return FEED_BUSY;
}

static void close_feed(void *self)
{
    struct output_feed *const feed = self;
    if (feed->decoder)
        LOG_DECODER.close(feed->decoder);
    free(feed->name);
    free(feed);
}

struct feed job_output_feed(struct job_output *output, const char *name, struct sink sink)
{
    static const struct feed_ops OPS = {.step = step, .close = close_feed};
    struct output_feed *const feed = memory_new(1, sizeof *feed);
    const struct decoder_origin origin = {.path = name,
                                          .source = name,
                                          .rank = UNKNOWN,
                                          .instance = (uint64_t)clock_now(),
                                          .growing = true};
    feed->output = output;
    feed->name = memory_copy_text(name);
    feed->sink = sink;
    feed->file_end = UNKNOWN;
    feed->decoder = LOG_DECODER.open(&origin, sink);
    return (struct feed){&OPS, feed};
}
