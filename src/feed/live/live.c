#include "feed/live/live.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "feed/live/discovery.h"

#define SLICE (4 * MILLISECOND)
/* With `once`, added to the caller's timeout so that a tick falls after it. */
#define GRACE (300 * MILLISECOND)

struct live {
    struct target_commons commons;
    struct discovery discovery;
    int64_t poll_due;
    bool reading;         /* some reader has more to do at once */
    bool has_logs;        /* some are still open */
    bool has_shown;       /* some source, so that ending is no failure */
    int64_t caught_up_at; /* when all that was there at first had been read, or UNKNOWN */
    size_t turn;          /* the target that searches first */
    char activity[160];
    double percent;
};

/* How things stand over all targets. */
struct survey {
    int sources;
    int64_t interval; /* until the next poll */
    int undecided;    /* runners that have not been seen to move */
    int with_data;
    const struct target *searching; /* and no runner is known in it yet */
    const struct target *without_runner;
    const struct target *refused;
    bool unsearched;
    double percent;
};

static void survey_reader(struct survey *survey, const struct reader *reader)
{
    const struct live_run *run = reader->run;
    survey->sources += reader->announced;
    survey->interval = figure_min(survey->interval, reader_interval(reader));
    survey->undecided += run && !run->has_moved && !figure_known(reader->last_length);
    survey->with_data += reader->announced;
}

static struct survey take_survey(const struct live *live)
{
    struct survey survey = {.interval = READER_LONGEST_INTERVAL, .percent = -1};
    ARRAY_EACH (each, &live->discovery.targets) {
        const struct target *target = *each;
        if (target->refusal && target->is_denied && !survey.refused)
            survey.refused = target;
        survey.sources += target->refusal && !target->is_denied;
        survey.with_data += target->refusal && !target->is_denied;
        ARRAY_EACH (reader, &target->readers)
            survey_reader(&survey, *reader);
        ARRAY_EACH (runtime, &target->runtimes) {
            if (!(*runtime)->model.layout || target->gone)
                continue;
            survey.unsearched |= !(*runtime)->searched;
            survey.without_runner = target;
            if ((*runtime)->search && target->readers.count == 0) {
                survey.searching = target;
                survey.percent = search_percent((*runtime)->search);
            }
        }
    }
    return survey;
}

static void note_activity(struct live *live, const struct survey *survey)
{
    char *text = live->activity;
    const size_t room = sizeof live->activity;
    const int root = (int)live->discovery.root;
    live->percent = survey->percent;
    if (survey->searching)
        snprintf(text, room, "searching the memory of process %d",
                 (int)survey->searching->process.pid);
    else if (survey->sources > 0 || survey->refused)
        *text = '\0';
    else if (survey->without_runner)
        snprintf(text, room, "waiting for process %d to open a device",
                 (int)survey->without_runner->process.pid);
    else if (root != 0)
        snprintf(text, room, "waiting for process %d or a descendant to load the runtime", root);
    else
        snprintf(text, room, "waiting for a runtime process%s",
                 live->discovery.unreadable > 0 ? " that this user may read" : "");
}

static bool explain_refusal(const struct target *target, struct error *error)
{
    return error_set(error, "process %d: %s", (int)target->process.pid, target->refusal);
}

static bool explain_nothing(const struct live *live, const struct survey *survey,
                            struct error *error)
{
    if (survey->refused)
        return explain_refusal(survey->refused, error);
    if (survey->without_runner)
        return error_set(error,
                         "process %d has loaded the runtime but has no device open; try again "
                         "once the job is running",
                         (int)survey->without_runner->process.pid);
    if (live->discovery.root != 0)
        return error_set(error,
                         "process %d is not the runtime: neither it nor a descendant has "
                         "loaded " RUNTIME_LIBRARY "; run scopetop without -p to find one that has",
                         (int)live->discovery.root);
    return error_set(error,
                     "no process %shas loaded the runtime (" RUNTIME_LIBRARY "); start a job, or "
                     "name a file to read",
                     live->discovery.unreadable > 0 ? "that this user may read " : "");
}

static bool has_seen_enough(struct live *live, const struct survey *survey)
{
    const int64_t polled_at = live->commons.sender.now;
    const bool first = !figure_known(live->caught_up_at);
    if (first && (live->discovery.rounds == 0 || survey->unsearched))
        return false;
    if (first || (live->reading && survey->undecided > 0))
        live->caught_up_at = polled_at;
    return survey->with_data == 0 || (survey->undecided == 0 && !live->reading) ||
           polled_at - live->caught_up_at > live->commons.options.timeout + GRACE;
}

/* FEED_WAITING unless it is time to stop. */
static enum feed_state conclude(struct live *live, const struct survey *survey, struct error *error)
{
    const struct live_options *options = &live->commons.options;
    const bool job_is_over = options->job_is_over && *options->job_is_over;
    ARRAY_EACH (target, &live->discovery.targets)
        (*target)->gone |= job_is_over;
    const bool has_processes =
        job_is_over ? live->discovery.targets.count > 0 : discovery_has_processes(&live->discovery);
    const bool over =
        options->once ? has_seen_enough(live, survey) : !has_processes && !live->has_logs;
    const struct target *refused = survey->refused;
    const bool root_refused = refused && refused->process.pid == live->discovery.root;
    live->has_shown |= options->once ? over && survey->with_data > 0
                                     : survey->sources > 0 || (refused && !root_refused);
    if (options->own_job)
        return over ? brief_ranks_step(&live->commons.brief_ranks, live->commons.opened,
                                       live->commons.sender.sink, error)
                    : FEED_WAITING;

    /* Waiting would not help the very process that was asked for. */
    if (root_refused && !live->has_shown && !live->discovery.in_round && !survey->without_runner &&
        !explain_refusal(refused, error))
        return FEED_FAILED;
    if (!over)
        return FEED_WAITING;
    return live->has_shown || explain_nothing(live, survey, error) ? FEED_DONE : FEED_FAILED;
}

static bool search_targets(struct live *live, int64_t deadline)
{
    const size_t count = live->discovery.targets.count;
    bool searching = false;
    live->turn++;
    for (size_t i = 0; i < count; i++) {
        struct target *target = live->discovery.targets.items[(live->turn + i) % count];
        const size_t readers = target->readers.count;
        searching |= target_search(target, deadline);
        live->reading |= target->readers.count > readers;
    }
    return searching;
}

static void poll_targets(struct live *live)
{
    live->reading = false;
    ARRAY_EACH (target, &live->discovery.targets)
        live->reading |= target_poll(*target);
    struct event_sender *const sender = &live->commons.sender;
    const enum feed_state logs =
        sender->failed ? FEED_FAILED : job_logs_step(&live->commons.logs, &sender->error);
    sender->failed = logs == FEED_FAILED;
    live->reading |= logs == FEED_BUSY;
    live->has_logs = logs != FEED_DONE;
}

static enum feed_state step(void *self, struct feed_wait *wait, struct error *error)
{
    struct live *live = self;
    const int64_t now = live->commons.sender.now = clock_now();
    bool busy = discovery_step(&live->discovery, now + SLICE);
    busy |= search_targets(live, now + SLICE);
    const bool polled = live->reading || !busy || now >= live->poll_due;
    if (polled)
        poll_targets(live);
    if (live->commons.sender.failed) {
        *error = live->commons.sender.error;
        return FEED_FAILED;
    }

    const struct survey survey = take_survey(live);
    if (polled)
        live->poll_due = now + survey.interval;
    note_activity(live, &survey);
    const enum feed_state state = conclude(live, &survey, error);
    if (state != FEED_WAITING)
        return state;
    if (busy || live->reading)
        return FEED_BUSY;
    const int64_t due = live->discovery.targets.count || live->has_logs ? live->poll_due
                                                                        : live->discovery.round_due;
    wait->delay = figure_max(due - clock_now(), MILLISECOND);
    return FEED_WAITING;
}

static void describe(const void *self, struct feed_progress *progress)
{
    const struct live *live = self;
    *progress = (struct feed_progress){*live->activity ? live->activity : NULL, live->percent};
}

static void close_feed(void *self)
{
    struct live *live = self;
    discovery_close(&live->discovery);
    target_commons_free(&live->commons);
    free(live);
}

static const struct feed_ops LIVE_FEED = {step, describe, close_feed};

/* The wrapper reads what its job writes to our own output. */
static void leave_logs_alone(struct job_logs *logs, const struct live_options *options)
{
    struct stat file;
    for (int output = STDOUT_FILENO; options->own_job && output <= STDERR_FILENO; output++)
        if (fstat(output, &file) == 0)
            job_logs_leave_alone(logs, &file);
    for (size_t i = 0; i < options->log_count; i++)
        if (stat(options->logs[i], &file) == 0)
            job_logs_leave_alone(logs, &file);
}

bool live_feed_open(const struct live_options *options, struct sink sink, struct feed *feed,
                    struct error *error)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    struct live *live = memory_new(1, sizeof *live);
    live->commons =
        (struct target_commons){.options = *options,
                                .sender = {.sink = sink, .stall_after = options->timeout},
                                .logs = {.sink = sink},
                                .libraries = {.extra = options->names},
                                .host_identity = hash_text(HASH_START, host),
                                .opened = clock_now()};
    leave_logs_alone(&live->commons.logs, options);
    live->caught_up_at = UNKNOWN;
    live->percent = -1;
    if (!discovery_open(&live->discovery, &live->commons, error)) {
        close_feed(live);
        return false;
    }
    *feed = (struct feed){&LIVE_FEED, live};
    return true;
}
