#include "profile/read/threads.h"

#include <strings.h>

#include "base/text.h"
#include "profile/read/pipe_names.h"

enum {
    THREAD_LIMIT = 65536,
    KEY_BUDGET = 16 << 20,
    TITLE_LIMIT = 16,   /* of one process */
    PAIRING_REACH = 64, /* how many open B events an E looks through for its own name */
};

static struct trace_thread *find_thread(struct trace_threads *threads,
                                        const struct trace_event *event, const char *hint,
                                        struct error *error)
{
    const struct json_slice pid = event->process;
    const struct json_slice tid = event->thread;
    struct buffer *const key = &threads->key;
    buffer_clear(key);
    buffer_add(key, (const void *)&hint, sizeof hint);
    buffer_add(key, &pid.length, sizeof pid.length);
    buffer_add(key, pid.start, pid.length);
    buffer_add(key, tid.start, tid.length);
    const uint32_t entry = catalog_add(&threads->thread_keys, key->bytes, key->length, KEY_BUDGET);
    if (entry >= THREAD_LIMIT) {
        error_format(error, "over the limit of 65,536 lanes, or of 16 MiB for their names");
        return NULL;
    }
    if (entry == threads->threads.count) {
        const uint32_t process =
            catalog_add(&threads->process_keys, pid.start, pid.length, UINT32_MAX);
        if (process == threads->processes.count)
            ARRAY_PUSH(&threads->processes, (struct trace_process){.id = scan_decode(pid)});
        ARRAY_PUSH(&threads->threads, (struct trace_thread){.process = process,
                                                            .id = scan_decode(tid),
                                                            .hint = hint,
                                                            .unhinted = entry});
    }
    return &threads->threads.items[entry];
}

struct trace_thread *trace_threads_find(struct trace_threads *threads,
                                        const struct trace_event *event, struct error *error)
{
    struct trace_thread *thread = find_thread(threads, event, NULL, error);
    const char *const hint = pipe_hint(event);
    if (!thread || !hint)
        return thread;
    const size_t unhinted = thread->unhinted;
    thread = find_thread(threads, event, hint, error);
    if (thread)
        thread->unhinted = unhinted;
    return thread;
}

/* Takes ownership of the title. */
static void add_process_title(string_list *titles, char *title)
{
    if (titles->count < TITLE_LIMIT && !string_list_has(titles, title))
        ARRAY_PUSH(titles, title);
    else
        free(title);
}

void trace_threads_add_title(struct trace_threads *threads, struct trace_thread *thread,
                             const struct trace_event *event)
{
    const struct json_slice name = trace_event_arguments(event).name;
    if (name.length > 0 && scan_equals(event->name, "process_name"))
        add_process_title(&threads->processes.items[thread->process].titles, scan_decode(name));
    if (name.length > 0 && scan_equals(event->name, "thread_name")) {
        free(thread->title);
        thread->title = scan_decode(name);
    }
}

void trace_thread_add(struct trace_thread *thread, const struct lanes *lanes,
                      struct interval interval)
{
    const bool waits = strncasecmp(catalog_text(&lanes->labels, interval.label), "WAIT_", 5) == 0;
    struct track *const track = waits ? &thread->waits : &thread->work;
    ARRAY_PUSH(&track->intervals, interval);
}

static int compare_marks(const void *left, const void *right)
{
    const struct trace_mark *const a = left;
    const struct trace_mark *const b = right;
    if (a->pair != b->pair)
        return a->pair < b->pair ? -1 : 1;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void trace_threads_sort_marks(struct trace_threads *threads, struct sorter *sorter)
{
    ARRAY_EACH (thread, &threads->threads)
        sorter_add(sorter, (struct sorter_range){(char *)thread->marks.items, thread->marks.count,
                                                 sizeof(struct trace_mark), compare_marks});
}

static bool is_end(const struct trace_mark *mark)
{
    return mark->order & 1;
}

/* The latest of the open marks with this name; failing that, the latest. */
static size_t find_begin(const struct trace_mark *open, size_t count, const struct lanes *lanes,
                         uint32_t label)
{
    const char *const name = catalog_text(&lanes->labels, label);
    for (size_t back = 1; back <= count && back <= PAIRING_REACH; back++) {
        if (strcmp(catalog_text(&lanes->labels, open[count - back].label), name) == 0)
            return count - back;
    }
    return count - 1;
}

/* Returns how many marks are left over. The open ones are stacked at the front of the array. */
static size_t pair_marks(struct trace_thread *thread, const struct lanes *lanes)
{
    struct trace_mark *const marks = thread->marks.items;
    size_t unpaired = thread->marks.count;
    size_t open = 0;
    for (size_t i = 0; i < thread->marks.count; i++) {
        const struct trace_mark mark = marks[i];
        /* An E with no open B can still pair with a B at the same instant, but not a later one. */
        const bool end_waits = open > 0 && is_end(&marks[0]);
        if (open > 0 && (marks[0].pair != mark.pair || (end_waits && marks[0].time != mark.time)))
            open = 0;
        if (open == 0 || is_end(&mark) == is_end(&marks[0])) {
            marks[open++] = mark;
            continue;
        }
        const size_t other = find_begin(marks, open, lanes, mark.label);
        const struct trace_mark *const begin = is_end(&mark) ? &marks[other] : &mark;
        trace_thread_add(thread, lanes,
                         (struct interval){begin->time, mark.time, begin->label, begin->detail});
        array_remove(marks, &open, other, 1, sizeof mark);
        unpaired -= 2;
    }
    ARRAY_FREE(&thread->marks);
    return unpaired;
}

static bool is_number(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

static const char *process_name(const struct trace_process *process)
{
    return process->titles.count > 0 ? ARRAY_LAST(&process->titles) : process->id;
}

/* In a trace of one core, a process is a pipe, and its threads only keep overlaps apart. */
static bool shows_one_core(const struct trace_threads *threads)
{
    bool has_pipe = false;
    ARRAY_EACH (thread, &threads->threads) {
        const struct trace_process *const process = &threads->processes.items[thread->process];
        if (is_number(process->id) && is_number(thread->id) &&
            pipe_is_known(process->id, &process->titles))
            has_pipe = true;
        else if (process->titles.count > 0 && text_starts_with(process_name(process), "core"))
            return false;
    }
    return has_pipe;
}

/* For Perfetto, the runtime's tools split a pipe into MTE1#0, MTE1#1 and so on. */
static void drop_sublane_number(char *tid)
{
    char *const mark = strrchr(tid, '#');
    if (mark && mark > tid && is_number(mark + 1))
        *mark = '\0';
}

static void move_intervals(struct track *to, struct track *from)
{
    if (to->intervals.count < from->intervals.count) {
        const struct track smaller = *to;
        *to = *from;
        *from = smaller;
    }
    ARRAY_EACH (interval, &from->intervals)
        ARRAY_PUSH(&to->intervals, *interval);
    track_free(from);
}

static struct lane *lane_named(struct lanes *lanes, struct catalog *keys, const char *core,
                               const char *pipe)
{
    char *const key = memory_format("%.256s\n%.256s", core, pipe);
    const uint32_t entry = catalog_add(keys, key, strlen(key), UINT32_MAX);
    free(key);
    if (entry == lanes->lanes.count)
        ARRAY_PUSH(&lanes->lanes, (struct lane){.core = memory_format("%.256s", core),
                                                .pipe = memory_format("%.256s", pipe)});
    return &lanes->lanes.items[entry];
}

void trace_threads_make_lanes(struct trace_threads *threads, struct lanes *lanes, const char *core)
{
    const bool one_core = shows_one_core(threads);
    struct catalog keys = {0};
    ARRAY_EACH (thread, &threads->threads) {
        threads->unpaired_count += pair_marks(thread, lanes);
        if (thread->work.intervals.count + thread->waits.intervals.count == 0)
            continue;
        const struct trace_process *const process = &threads->processes.items[thread->process];
        const char *const title = threads->threads.items[thread->unhinted].title;
        const char *outer = process_name(process);
        const char *inner = title ? title : thread->id;
        if (one_core && is_number(process->id)) {
            inner = pipe_name(process->id, &process->titles, thread->hint);
            outer = core ? core : "core";
        } else if (text_starts_with(outer, "core")) {
            drop_sublane_number(thread->id);
        }
        struct lane *const lane = lane_named(lanes, &keys, outer, inner);
        move_intervals(&lane->work, &thread->work);
        move_intervals(&lane->waits, &thread->waits);
    }
    catalog_free(&keys);
}

void trace_threads_free(struct trace_threads *threads)
{
    ARRAY_EACH (thread, &threads->threads) {
        free(thread->id);
        free(thread->title);
        track_free(&thread->work);
        track_free(&thread->waits);
        ARRAY_FREE(&thread->marks);
    }
    ARRAY_EACH (process, &threads->processes) {
        free(process->id);
        string_list_free(&process->titles);
    }
    ARRAY_FREE(&threads->threads);
    ARRAY_FREE(&threads->processes);
    catalog_free(&threads->process_keys);
    catalog_free(&threads->thread_keys);
    buffer_free(&threads->key);
}
