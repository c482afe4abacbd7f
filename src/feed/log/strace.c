#include "feed/log/strace.h"

#include "feed/log/line_prefix.h"
#include "feed/log/strace_line.h"

enum {
    PROCESS_LIMIT = 1024,
    OPEN_RUNS_LIMIT = 16, /* hardware prepares a few runs ahead */
    SUBMITS_KEPT = 16,
};

struct open_run {
    struct run_timing timing;
    bool unsent;
};

struct process {
    struct logged_process identity;
    int64_t wall_offset; /* from its monotonic clock to Unix time, or UNKNOWN */
    int64_t latest;      /* the highest `inv` that has ended */
    bool has_run;
    ARRAY(struct open_run) open;
};

struct submit {
    int64_t run_id;
    int64_t task_slot;
    int64_t group_size;
};

struct strace {
    struct sink sink;
    uint64_t key;
    bool growing;
    int64_t rank;
    ARRAY(struct process) processes;
    int64_t wall_offset; /* the latest of any process */
    int64_t last_time;   /* the latest in any span */
    bool has_orphans;    /* children whose parent has printed nothing yet */
    struct submit submits[SUBMITS_KEPT];
    size_t submit_count;
};

struct strace *strace_new(struct sink sink, uint64_t key, bool growing, int64_t rank)
{
    struct strace *const strace = memory_new(1, sizeof *strace);
    *strace = (struct strace){
        .sink = sink, .key = key, .growing = growing, .rank = rank, .wall_offset = UNKNOWN};
    return strace;
}

void strace_free(struct strace *strace)
{
    ARRAY_EACH (process, &strace->processes)
        ARRAY_FREE(&process->open);
    ARRAY_FREE(&strace->processes);
    free(strace);
}

static bool send(const struct strace *strace, struct feed_event event, struct error *error)
{
    event.source = strace->key;
    event.time = strace->growing ? clock_now() : UNKNOWN;
    return sink_send(strace->sink, &event, error);
}

static bool send_run(const struct strace *strace, const struct process *process,
                     const struct run_timing *timing, struct error *error)
{
    const bool is_open = !figure_known(timing->duration) && figure_known(timing->started);
    const struct logged_run run = {
        process->identity.pid,
        is_open ? figure_max(strace->last_time - timing->started, 0) : UNKNOWN, *timing};
    return send(strace, (struct feed_event){EVENT_LOGGED_RUN, .logged_run = &run}, error);
}

static bool send_identity(const struct strace *strace, const struct process *process,
                          struct error *error)
{
    return send(strace,
                (struct feed_event){EVENT_LOGGED_PROCESS, .logged_process = &process->identity},
                error);
}

static bool send_open_runs(const struct strace *strace, struct process *process,
                           struct error *error)
{
    ARRAY_EACH (run, &process->open) {
        if (run->unsent && !send_run(strace, process, &run->timing, error))
            return false;
        run->unsent = false;
    }
    return true;
}

bool strace_flush(struct strace *strace, struct error *error)
{
    ARRAY_EACH (process, &strace->processes)
        if (!send_open_runs(strace, process, error))
            return false;
    return true;
}

static struct process *process_of(struct strace *strace, int64_t pid, struct error *error)
{
    for (size_t i = strace->processes.count; i-- > 0;)
        if (strace->processes.items[i].identity.pid == pid)
            return &strace->processes.items[i];
    if (strace->processes.count == PROCESS_LIMIT) {
        if (!send_open_runs(strace, &strace->processes.items[0], error))
            return NULL;
        ARRAY_FREE(&strace->processes.items[0].open);
        ARRAY_REMOVE(&strace->processes, 0, 1);
    }
    ARRAY_PUSH(&strace->processes, (struct process){.identity = {pid, UNKNOWN, UNKNOWN, UNKNOWN},
                                                    .wall_offset = UNKNOWN});
    return &ARRAY_LAST(&strace->processes);
}

/* Processes of one host get one offset, so that their times compare exactly. */
static void set_wall_offset(struct strace *strace, struct process *process, int64_t offset)
{
    if (offset >= 0 &&
        (!figure_known(strace->wall_offset) || llabs(offset - strace->wall_offset) > SECOND))
        strace->wall_offset = offset;
    process->wall_offset = strace->wall_offset;
}

static int64_t start_of(struct strace *strace, struct process *process,
                        const struct strace_span *span, struct line line)
{
    const int64_t end = figure_sum(span->start, span->duration);
    if (!figure_known(process->wall_offset) && process->latest == 0 && process->open.count == 0) {
        int64_t wall = strace_wall_time(line);
        /* A log that is being written is from this host, unless its times are yet to come. */
        if (strace->growing && end <= clock_read(CLOCK_MONOTONIC))
            wall = clock_from_monotonic(end);
        set_wall_offset(strace, process, figure_known(wall) ? wall - end : UNKNOWN);
    }
    strace->last_time = figure_max(strace->last_time, figure_sum(end, process->wall_offset));
    return figure_sum(span->start, process->wall_offset);
}

static struct open_run *open_run_of(struct strace *strace, struct process *process,
                                    const struct strace_span *span, struct error *error)
{
    ARRAY_EACH (run, &process->open)
        if (run->timing.number == span->inv)
            return run;
    if (process->open.count == OPEN_RUNS_LIMIT) {
        if (!send_open_runs(strace, process, error))
            return NULL;
        ARRAY_REMOVE(&process->open, 0, 1);
    }
    struct open_run run = {run_timing_new(span->inv), true};
    run.timing.program = span->hid;
    run.timing.has_program = run.timing.exact = true;
    ARRAY_PUSH(&process->open, run);
    return &ARRAY_LAST(&process->open);
}

static void add_span(struct run_timing *timing, const struct strace_span *span, int64_t start)
{
    switch (span->kind) {
    case SPAN_RUN: {
        const int64_t dispatch = strace_number(span->attributes, " dispatch_id=");
        timing->dispatch = dispatch > 0 ? dispatch : UNKNOWN; /* 0 without a parent */
        timing->started = start;
        timing->duration = span->duration;
        timing->program = span->hid;
        break;
    }
    case SPAN_BIND:
        timing->started = start;
        timing->phases[TIMED_BIND] = span->duration;
        break;
    case SPAN_RUNNER_RUN:
        timing->launched = start;
        timing->phases[TIMED_DEVICE] = span->duration;
        break;
    case SPAN_VALIDATE:
        timing->phases[TIMED_VALIDATE] = span->duration;
        break;
    case SPAN_DEVICE_WALL: /* only a good run prints it */
        timing->on_device = span->duration;
        timing->outcome = OUTCOME_SUCCEEDED;
        break;
    default:
        break;
    }
    timing->started = figure_or(timing->started, start);
}

static bool take_run_span(struct strace *strace, struct process *process,
                          const struct strace_span *span, int64_t start, int64_t line_number,
                          struct error *error)
{
    /* A minor span that is printed after its root must not open the run again. */
    if (span->inv == process->latest && span->kind != SPAN_RUN &&
        (!figure_known(start) || span->kind == SPAN_OTHER_PART))
        return true;
    struct open_run *const run = open_run_of(strace, process, span, error);
    if (!run)
        return false;
    add_span(&run->timing, span, start);
    run->timing.line = line_number;
    run->unsent = true;
    if (span->kind != SPAN_RUN)
        return true;
    const struct run_timing timing = run->timing;
    process->latest = span->inv;
    ARRAY_REMOVE(&process->open, (size_t)(run - process->open.items), 1);
    return send_run(strace, process, &timing, error);
}

static bool is_orphan(const struct process *process)
{
    return figure_known(process->identity.device) && !figure_known(process->identity.parent);
}

/* No line ties a child to its rank. A parent forks them in that order, so their pids rise. */
static bool adopt_orphans(struct strace *strace, int64_t parent, struct error *error)
{
    strace->has_orphans = false;
    ARRAY_EACH (child, &strace->processes) {
        int64_t elders = 0;
        ARRAY_EACH (other, &strace->processes)
            elders += is_orphan(other) && other->identity.pid < child->identity.pid;
        if (is_orphan(child))
            child->identity.rank = figure_or(child->identity.rank, elders);
    }
    ARRAY_EACH (child, &strace->processes) {
        if (!is_orphan(child))
            continue;
        child->identity.parent = parent;
        if (!send_identity(strace, child, error))
            return false;
    }
    return true;
}

static bool take_parent_span(struct strace *strace, const struct strace_span *span, int64_t start,
                             struct error *error)
{
    const struct line more = span->attributes;
    const bool is_back = span->kind == SPAN_COMPLETE;
    struct dispatch dispatch = {.parent = span->pid,
                                .worker = strace_number(more, " worker_id="),
                                .id = strace_number(more, " dispatch_id="),
                                .run_id = span->inv,
                                .task_slot = strace_number(more, " task_slot="),
                                .group_size = strace_number(more, " group_size="),
                                .sent = is_back ? UNKNOWN : start,
                                .completed = is_back ? start : UNKNOWN,
                                .outcome = strace_number(more, " outcome=")};
    if (strace->has_orphans && !adopt_orphans(strace, span->pid, error))
        return false;
    if (span->kind == SPAN_SUBMIT) {
        strace->submits[strace->submit_count++ % SUBMITS_KEPT] =
            (struct submit){dispatch.run_id, dispatch.task_slot, dispatch.group_size};
        return true;
    }
    for (size_t i = 0; i < SUBMITS_KEPT && i < strace->submit_count; i++) {
        const struct submit *const submit =
            &strace->submits[(strace->submit_count - 1 - i) % SUBMITS_KEPT];
        if (submit->run_id == dispatch.run_id && submit->task_slot == dispatch.task_slot)
            dispatch.group_size = figure_or(dispatch.group_size, submit->group_size);
    }
    return !figure_known(dispatch.worker) || !figure_known(dispatch.id) ||
           send(strace, (struct feed_event){EVENT_DISPATCH, .dispatch = &dispatch}, error);
}

static int64_t launcher_rank(const struct strace *strace, struct line line)
{
    struct buffer scratch = {0};
    const int64_t rank = line_prefix_strip(line, &scratch).rank;
    buffer_free(&scratch);
    return figure_or(rank, strace->rank);
}

static bool take_span(struct strace *strace, struct line line, const struct strace_span *span,
                      int64_t number, struct error *error)
{
    struct process *const process = process_of(strace, span->pid, error);
    if (!process)
        return false;
    const bool on_host_clock =
        span->kind != SPAN_DEVICE_WALL &&
        (span->kind != SPAN_OTHER_PART || !strace_after(span->attributes, " clk=dev").text);
    const int64_t start = on_host_clock ? start_of(strace, process, span, line) : UNKNOWN;
    if (span->kind >= SPAN_SUBMIT)
        return take_parent_span(strace, span, start, error);
    const int64_t rank = process->has_run ? UNKNOWN : launcher_rank(strace, line);
    process->has_run = true;
    if (figure_known(rank) && !figure_known(process->identity.rank)) {
        process->identity.rank = rank;
        if (!send_identity(strace, process, error))
            return false;
    }
    return span->inv == 0 || take_run_span(strace, process, span, start, number, error);
}

static bool take_anchor(struct strace *strace, struct line text, struct error *error)
{
    const int64_t pid = strace_number(text, " pid=");
    const int64_t monotonic = strace_number(text, " mono_ns=");
    const int64_t wall = strace_number(text, " wall_ns=");
    if (!figure_known(pid) || !figure_known(monotonic) || !time_is_unix(wall))
        return true;
    struct process *const process = process_of(strace, pid, error);
    if (process)
        set_wall_offset(strace, process, wall - monotonic);
    return process != NULL;
}

/* Children print at the same moment, so one line may hold several of these. */
static bool take_ready(struct strace *strace, struct line text, struct error *error)
{
    const int64_t rank = launcher_rank(strace, text);
    while ((text = strace_after(text, "[chip_process")).text) {
        const int64_t pid = strace_number(text, " pid=");
        const int64_t device = strace_number(text, " dev=");
        if (!figure_known(pid) || !figure_known(device) || !strace_after(text, "] ready").text)
            continue;
        struct process *const process = process_of(strace, pid, error);
        if (!process)
            return false;
        process->identity = (struct logged_process){pid, device, rank, UNKNOWN};
        strace->has_orphans = true;
        if (!send_identity(strace, process, error))
            return false;
    }
    return true;
}

bool strace_take_row(struct strace *strace, const struct row *row, int64_t line_number,
                     struct error *error)
{
    const struct line line = row->text;
    struct line rest = {row->keyword, line.length - (size_t)(row->keyword - line.text)};
    /* Python writes a line and its end apart, so another process's line may follow on its row. */
    if (row->keyword[1] == 'c' && !take_ready(strace, line, error))
        return false;
    if (row->keyword[1] != 'S') {
        const struct line anchor = strace_after(rest, "[CLOCK_ANCHOR]");
        if (anchor.text && !take_anchor(strace, anchor, error))
            return false;
    }
    rest = strace_after(rest, "[STRACE]");
    struct strace_span span;
    return !rest.text || !strace_span_parse(rest, &span) ||
           take_span(strace, line, &span, line_number, error);
}
