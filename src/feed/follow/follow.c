/* It polls, because inotify is blind to what other hosts write on a network file system. */
#include "feed/follow/follow.h"

#include <errno.h>
#include <search.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/text.h"
#include "capture/capture_files.h"
#include "capture/part_names.h"
#include "feed/follow/tail.h"
#include "feed/paths_feed.h"

#define SLICE (2 * MILLISECOND)
#define SHORTEST_REST (100 * MILLISECOND)
#define LONGEST_REST (2 * SECOND)

enum {
    REST_FACTOR = 20 /* times what a round took, so that a large folder costs little */
};

/* A round lists the files and then reads them, so that one part is whole before the next. */
struct follower {
    char *path;
    char *activity;
    bool is_folder;
    struct sink sink;
    uint64_t instances;
    void *tails; /* a tsearch(3) tree, by path */

    struct feed walk;
    ARRAY(struct tail *) round;
    size_t next;
    int64_t round_began; /* or UNKNOWN between rounds */
    int64_t rounds;
    bool has_sent;
};

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const struct tail *)a)->path, ((const struct tail *)b)->path);
}

static void free_tail(void *tail)
{
    tail_stop(tail);
    free(((struct tail *)tail)->path);
    free(tail);
}

static bool pass_on(void *context, const struct feed_event *event, struct error *error)
{
    struct follower *const follower = context;
    follower->has_sent = true;
    return sink_send(follower->sink, event, error);
}

/* Every walk would warn again of the same unreadable folder. */
static bool pass_on_once(void *context, const struct feed_event *event, struct error *error)
{
    const struct follower *const follower = context;
    return follower->rounds > 0 || sink_send(follower->sink, event, error);
}

static void list_file(void *context, const char *path, enum file_role role)
{
    struct follower *const follower = context;
    struct tail *const *const known =
        tfind(&(struct tail){.path = (char *)path}, &follower->tails, compare_paths);
    if (known) {
        ARRAY_PUSH(&follower->round, *known);
        return;
    }
    struct tail *const tail = memory_new(1, sizeof *tail);
    *tail = (struct tail){.path = memory_copy_text(path),
                          .role = role,
                          .sink = {pass_on, follower},
                          .instances = &follower->instances};
    if (tsearch(tail, &follower->tails, compare_paths))
        ARRAY_PUSH(&follower->round, tail);
    else
        free_tail(tail);
}

/* Any part may have been removed, to make room. */
static void list_parts(struct follower *follower)
{
    part_names names = part_names_beside(follower->path);
    ARRAY_EACH (name, &names) {
        const bool is_named = strcmp(name->path, follower->path) == 0;
        if (is_named || name->number != part_number(follower->path))
            list_file(follower, name->path, is_named ? FILE_NAMED : FILE_FOUND);
    }
    part_names_free(&names);
}

static void begin_round(struct follower *follower)
{
    follower->round_began = clock_now();
    follower->next = follower->round.count = 0;
    if (!follower->is_folder) {
        list_parts(follower);
        return;
    }
    follower->walk = paths_feed_new((struct sink){pass_on_once, follower});
    paths_feed_only_list(follower->walk, list_file, follower);
    struct error gone_for_now;
    paths_feed_add(follower->walk, follower->path, false, &gone_for_now);
}

static void end_walk(struct follower *follower)
{
    if (follower->walk.ops)
        follower->walk.ops->close(follower->walk.self);
    follower->walk.ops = NULL;
}

/* One bad file must not end the watch on a folder. */
static enum feed_state read_next(struct follower *follower, struct feed_wait *wait,
                                 struct error *error)
{
    struct tail *const tail = follower->round.items[follower->next];
    const enum feed_state state = tail_step(tail, wait, error);
    if (state == FEED_FAILED && follower->is_folder) {
        const struct error cause = *error;
        tail_stop(tail);
        if (!sink_warn(follower->sink, error, "%s", cause.text))
            return FEED_FAILED;
    } else if (state != FEED_DONE) {
        return state;
    }
    follower->next++;
    return FEED_BUSY;
}

static enum feed_state end_round(struct follower *follower, struct feed_wait *wait)
{
    const int64_t rest = REST_FACTOR * (clock_now() - follower->round_began);
    wait->delay = figure_min(figure_max(rest, SHORTEST_REST), LONGEST_REST);
    follower->round_began = UNKNOWN;
    follower->rounds++;
    return FEED_WAITING;
}

static enum feed_state step(void *self, struct feed_wait *wait, struct error *error)
{
    struct follower *const follower = self;
    if (!figure_known(follower->round_began))
        begin_round(follower);
    enum feed_state state = FEED_BUSY;
    for (const int64_t until = clock_now() + SLICE; state == FEED_BUSY && clock_now() < until;) {
        if (!follower->walk.ops)
            state = follower->next < follower->round.count ? read_next(follower, wait, error)
                                                           : end_round(follower, wait);
        else if (follower->walk.ops->step(follower->walk.self, wait, error) != FEED_BUSY)
            end_walk(follower);
    }
    return state;
}

static void describe(const void *self, struct feed_progress *progress)
{
    const struct follower *const follower = self;
    if (follower->rounds == 0)
        *progress = (struct feed_progress){"loading", -1};
    else if (!follower->has_sent)
        *progress = (struct feed_progress){follower->activity, -1};
}

static void close_feed(void *self)
{
    struct follower *const follower = self;
    end_walk(follower);
    tdestroy(follower->tails, free_tail);
    ARRAY_FREE(&follower->round);
    free(follower->path);
    free(follower->activity);
    free(follower);
}

bool follow_feed_open(const char *path, uint64_t instance, struct sink sink, struct feed *feed,
                      struct error *error)
{
    static const struct feed_ops OPS = {step, describe, close_feed};
    struct stat status = {0};
    if (capture_is_left_in_parts(path))
        status.st_mode = S_IFREG;
    else if (strcmp(path, "-") != 0 && (access(path, R_OK) != 0 || stat(path, &status) != 0))
        return error_set(error, "%s: %s", path, strerror(errno));
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode)) {
        /* A pipe is followed simply by being read. */
        *feed = file_feed_new(
            &(struct file_request){.path = path, .role = FILE_NAMED, .instance = instance}, sink);
        return true;
    }
    struct follower *const follower = memory_new(1, sizeof *follower);
    char *const name = text_copy_safe(path);
    *follower = (struct follower){.path = memory_copy_text(path),
                                  .activity = memory_format("waiting for a run in %s", name),
                                  .is_folder = S_ISDIR(status.st_mode),
                                  .sink = sink,
                                  .instances = hash_number(HASH_START, instance),
                                  .round_began = UNKNOWN};
    free(name);
    *feed = (struct feed){&OPS, follower};
    return true;
}
