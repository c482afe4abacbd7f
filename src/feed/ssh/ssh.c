#include "feed/ssh/ssh.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "capture/frame.h"
#include "capture/open_runs.h"
#include "feed/decoder.h"
#include "feed/ssh/client.h"

/* A recorder writes every second, so a long silence is a dead link. */
#define SILENCE_LIMIT (15 * SECOND)
#define CONNECT_LIMIT (30 * SECOND)
#define EXIT_LIMIT (2 * SECOND)
#define FIRST_RETRY (500 * MILLISECOND)
#define LONGEST_RETRY (15 * SECOND)

enum {
    GREETING_LIMIT = 64 << 10
};

enum link_state {
    LINK_DOWN,
    LINK_CONNECTING,
    LINK_UP,
    LINK_CLOSING, /* its output has ended; ssh has yet to say why */
};

struct link {
    struct ssh_options options;
    char *host;
    char *activity;
    uint64_t key;
    struct sink sink;
    bool sink_failed;

    enum link_state state;
    int64_t deadline; /* of that state */
    int64_t retry_after;
    int64_t up_since;   /* or UNKNOWN */
    int64_t down_since; /* UNKNOWN until it has been up and has dropped */
    struct error cause; /* of the last drop */
    struct ssh_client client;
    struct buffer greeting; /* what a login script printed before the first frame */
    void *decoder;
    struct open_runs open_runs;
};

static bool send_on(struct link *link, const struct feed_event *event, struct error *error)
{
    link->sink_failed |= !sink_send(link->sink, event, error);
    return !link->sink_failed;
}

/* Makes a remote event this host's own: process ids repeat from host to host. */
static bool adopt_event(void *context, const struct feed_event *remote, struct error *error)
{
    struct link *const link = context;
    struct feed_event event = *remote;
    if (event.kind == EVENT_WARNING) {
        char *const text = memory_format("%s: %s", link->host, remote->warning);
        event.warning = text;
        const bool sent = send_on(link, &event, error);
        free(text);
        return sent;
    }
    struct source_info info;
    event.source = hash_number(link->key, remote->source);
    if (event.kind == EVENT_SOURCE_SEEN) {
        info = *remote->source_info;
        info.host = link->host;
        event.source_info = &info;
    }
    open_runs_follow(&link->open_runs, &event);
    return send_on(link, &event, error);
}

static bool send_state(struct link *link, const char *problem, struct error *error)
{
    struct source_info info = source_info_new(SOURCE_HOST, link->host);
    info.host = link->host;
    info.visibility = problem ? VISIBILITY_NONE : VISIBILITY_FULL;
    info.problem = problem;
    const struct feed_event event = {
        .kind = EVENT_SOURCE_SEEN, .source = link->key, .time = clock_now(), .source_info = &info};
    return send_on(link, &event, error);
}

static void enter(struct link *link, enum link_state state, int64_t time_limit)
{
    link->state = state;
    link->deadline = clock_now() + time_limit;
}

static void hang_up(struct link *link)
{
    ssh_client_stop(&link->client);
    buffer_free(&link->greeting);
    if (link->decoder)
        CAPTURE_DECODER.close(link->decoder);
    link->decoder = NULL;
    open_runs_clear(&link->open_runs);
}

/* The model takes them back, and skips the records that it has, when the link returns. */
static bool lose_sources(struct link *link, struct error *error)
{
    ARRAY_EACH (entry, &link->open_runs.entries) {
        const struct feed_event gone = {
            .kind = EVENT_SOURCE_GONE, .source = entry->key.source, .time = UNKNOWN};
        if (!entry->key.is_run && !send_on(link, &gone, error))
            return false;
    }
    return true;
}

static enum feed_state drop(struct link *link, const struct error *cause, struct error *error)
{
    const int64_t now = clock_now();
    const bool was_up = figure_known(link->up_since);
    const bool is_news = was_up || strcmp(cause->text, link->cause.text) != 0;
    const bool was_steady = was_up && now - link->up_since > LONGEST_RETRY;
    link->retry_after = was_steady ? FIRST_RETRY : figure_min(2 * link->retry_after, LONGEST_RETRY);
    link->down_since = was_up ? now : link->down_since;
    link->up_since = UNKNOWN;
    link->cause = *cause;

    /* In this order, so that its processes are never taken to have exited. */
    const bool sent = send_state(link, cause->text, error) && lose_sources(link, error);
    hang_up(link);
    enter(link, LINK_DOWN, link->retry_after);
    if (!sent)
        return FEED_FAILED;
    if (is_news && !sink_warn(link->sink, error, "%s: %s%s", link->host, cause->text,
                              link->options.once ? "" : "; retrying"))
        return FEED_FAILED;
    return link->options.once ? FEED_DONE : FEED_BUSY;
}

static enum feed_state connect_again(struct link *link, struct error *error)
{
    if (!link->cause.text[0] && !send_state(link, "connecting", error))
        return FEED_FAILED;
    struct error cause;
    if (!ssh_client_start(&link->client, &link->options, link->host, &cause))
        return drop(link, &cause, error);
    enter(link, LINK_CONNECTING, CONNECT_LIMIT);
    return FEED_BUSY;
}

static bool come_up(struct link *link, struct error *error)
{
    const struct decoder_origin origin = {.path = "ssh", .source = link->host, .rank = UNKNOWN};
    link->decoder = CAPTURE_DECODER.open(&origin, (struct sink){adopt_event, link});
    link->up_since = clock_now();
    return send_state(link, NULL, error) &&
           (!figure_known(link->down_since) ||
            sink_warn(link->sink, error, "%s: back after %s; runs that ended meanwhile are missing",
                      link->host, format_duration(link->up_since - link->down_since).text));
}

static bool take_bytes(struct link *link, const char *bytes, size_t length, struct error *error)
{
    if (link->state == LINK_CONNECTING) {
        struct buffer *const greeting = &link->greeting;
        buffer_add(greeting, bytes, length);
        bytes = memmem(greeting->bytes, greeting->length, FRAME_MARKER, FRAME_MARKER_BYTES);
        if (!bytes)
            return greeting->length < GREETING_LIMIT ||
                   error_set(error, "what it sends is not a capture");
        length = greeting->length - (size_t)(bytes - greeting->bytes);
        if (!come_up(link, error))
            return false;
    }
    enter(link, LINK_UP, SILENCE_LIMIT);
    return CAPTURE_DECODER.take(link->decoder, bytes, length, error);
}

static enum feed_state receive(struct link *link, struct feed_wait *wait, struct error *error)
{
    char bytes[CAPTURE_SLICE];
    struct error cause;
    const ssize_t length = read(link->client.output, bytes, sizeof bytes);
    if (length > 0) {
        if (take_bytes(link, bytes, (size_t)length, &cause))
            return FEED_BUSY;
        *error = cause;
        return link->sink_failed ? FEED_FAILED : drop(link, &cause, error);
    }
    /* A shared ssh connection may hold the pipe open after our client has exited. */
    if (length == 0 || link->client.exited || (errno != EAGAIN && errno != EINTR)) {
        enter(link, LINK_CLOSING, EXIT_LIMIT);
        return FEED_BUSY;
    }
    if (clock_now() >= link->deadline) {
        error_format(&cause, "no answer for %s",
                     format_duration(link->state == LINK_UP ? SILENCE_LIMIT : CONNECT_LIMIT).text);
        return drop(link, &cause, error);
    }
    *wait = (struct feed_wait){link->client.output, SECOND};
    return FEED_WAITING;
}

static enum feed_state conclude(struct link *link, struct feed_wait *wait, struct error *error)
{
    if (!link->client.exited && clock_now() < link->deadline) {
        wait->delay = 10 * MILLISECOND;
        return FEED_WAITING;
    }
    if (link->options.once && link->decoder && link->client.exited && link->client.status == 0)
        return FEED_DONE;
    struct error cause;
    ssh_client_explain(&link->client, &cause);
    return drop(link, &cause, error);
}

static enum feed_state step(void *self, struct feed_wait *wait, struct error *error)
{
    struct link *const link = self;
    if (link->state != LINK_DOWN) {
        ssh_client_check(&link->client);
        return link->state == LINK_CLOSING ? conclude(link, wait, error)
                                           : receive(link, wait, error);
    }
    const int64_t left = link->deadline - clock_now();
    if (left <= 0)
        return connect_again(link, error);
    wait->delay = left;
    return FEED_WAITING;
}

static void describe(const void *self, struct feed_progress *progress)
{
    const struct link *const link = self;
    if (link->state == LINK_CONNECTING)
        *progress = (struct feed_progress){link->activity, -1};
}

static void close_link(void *self)
{
    struct link *const link = self;
    hang_up(link);
    free(link->host);
    free(link->activity);
    free(link);
}

static struct feed link_feed(const struct ssh_options *options, const char *host, struct sink sink)
{
    static const struct feed_ops OPS = {step, describe, close_link};
    struct link *const link = memory_new(1, sizeof *link);
    link->options = *options;
    link->host = memory_copy_text(host);
    link->activity = memory_format("connecting to %s", host);
    link->key = hash_text(hash_text(HASH_START, "host"), host);
    link->sink = sink;
    link->retry_after = FIRST_RETRY / 2;
    link->up_since = link->down_since = UNKNOWN;
    return (struct feed){&OPS, link};
}

bool ssh_add_feeds(const struct ssh_options *options, struct sink sink,
                   struct feed_scheduler *scheduler, struct error *error)
{
    char *const list = memory_copy_text(options->hosts);
    ARRAY(const char *) hosts = {0};
    bool ok = true;
    for (char *rest = list; ok && rest;) {
        const char *const host = strsep(&rest, ",");
        ok = ssh_check_host(host, error);
        bool is_repeated = false;
        ARRAY_EACH (earlier, &hosts)
            is_repeated |= strcmp(*earlier, host) == 0;
        if (!is_repeated)
            ARRAY_PUSH(&hosts, host);
    }
    for (size_t i = 0; ok && i < hosts.count; i++)
        feed_scheduler_add(scheduler, link_feed(options, hosts.items[i], sink));
    ARRAY_FREE(&hosts);
    free(list);
    return ok;
}
