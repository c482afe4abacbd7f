#include "app/run_filter.h"

#include "capture/schema.h"
#include "model/intake/intake.h"

struct run_filter run_filter_new(struct number_range numbers, struct settings settings,
                                 struct sink sink)
{
    settings.retention = RETAIN_SUMMARIES;
    return (struct run_filter){.sink = sink, .numbers = numbers, .all = session_new(settings)};
}

static bool is_selected(const struct run_filter *filter, int64_t number)
{
    return number >= filter->numbers.first && number <= filter->numbers.last;
}

static void hold(struct run_filter *filter, const struct feed_event *event, int64_t line)
{
    ARRAY_PUSH(&filter->logged, held_event_of(event));
    ARRAY_PUSH(&filter->lines, line);
}

/* The run keeps its number, although those before it are left out. */
static bool take_run_event(struct run_filter *filter, const struct feed_event *event,
                           struct error *error)
{
    const struct source *const source = session_find_source(filter->all, event->source);
    const struct run *const run = source ? source_find_run(source, event->run) : NULL;
    if (!run || !is_selected(filter, run->number))
        return true;
    filter->has_found = true;
    if (event->kind != EVENT_RUN_BEGAN)
        return sink_send(filter->sink, event, error);
    struct run_info info = *event->run_info;
    struct feed_event numbered = *event;
    info.number = run->number;
    numbered.run_info = &info;
    return sink_send(filter->sink, &numbered, error);
}

static bool take(void *context, const struct feed_event *event, struct error *error)
{
    struct run_filter *const filter = context;
    if (!session_take(filter->all, event, error))
        return false;
    if (schema_is_about_run(event->kind))
        return take_run_event(filter, event, error);
    const struct source *const source = session_find_source(filter->all, event->source);
    switch (event->kind) {
    case EVENT_LOG_ENTRY:
        hold(filter, event,
             event->entry->kind == LOG_IGNORED_SETTING ? UNKNOWN
                                                       : event->entry->fields[FIELD_LINE]);
        return true;
    case EVENT_LOGGED_RUN:
        if (is_selected(filter, event->logged_run->timing.number)) {
            filter->has_found = true;
            hold(filter, event, UNKNOWN);
        }
        return true;
    case EVENT_DISPATCH: /* these three are about other runs, or the whole job */
    case EVENT_RUNS_MISSED:
    case EVENT_COMMAND_ENDED:
        return true;
    default:
        if (event->kind != EVENT_SOURCE_GONE || !source || source->info.kind != SOURCE_LOG)
            return sink_send(filter->sink, event, error);
        hold(filter, event, UNKNOWN);
        return true;
    }
}

struct sink run_filter_sink(struct run_filter *filter)
{
    return (struct sink){take, filter};
}

typedef ARRAY(const struct log_group *) group_list;

static bool has_line(const group_list *groups, uint64_t log, int64_t line)
{
    ARRAY_EACH (group, groups)
        ARRAY_EACH (entry, &(*group)->entries)
            if ((*group)->log->key == log && entry->fields[FIELD_LINE] == line)
                return true;
    return false;
}

bool run_filter_finish(struct run_filter *filter, struct error *error)
{
    group_list groups = {0};
    session_match_logs(filter->all);
    ARRAY_EACH (source, &filter->all->sources)
        ARRAY_EACH (run, &(*source)->runs)
            for (size_t i = 0; is_selected(filter, (*run)->number) && i < (*run)->log_groups.count;
                 i++)
                ARRAY_PUSH(&groups, (*run)->log_groups.items[i]);

    const struct number_range numbers = filter->numbers;
    bool passed =
        filter->has_found || groups.count > 0 ||
        (numbers.first == numbers.last
             ? error_set(error, "--run: there is no run %lld here", (long long)numbers.first)
             : error_set(error, "--run: there is no run from %lld to %lld here",
                         (long long)numbers.first, (long long)numbers.last));
    for (size_t i = 0; passed && i < filter->logged.count; i++) {
        const struct held_event *const held = &filter->logged.items[i];
        const int64_t line = filter->lines.items[i];
        if (!figure_known(line) || has_line(&groups, held->event.source, line))
            passed = held_event_send(held, filter->sink, error);
    }
    ARRAY_FREE(&groups);
    return passed;
}

void run_filter_free(struct run_filter *filter)
{
    ARRAY_EACH (held, &filter->logged)
        held_event_free(held);
    ARRAY_FREE(&filter->logged);
    ARRAY_FREE(&filter->lines);
    if (filter->all)
        session_free(filter->all);
}
