#include "capture/open_runs.h"

#include "capture/schema.h"

enum {
    OPEN_RUNS_LIMIT = 4096
};

struct open_runs_key open_runs_key_of(const struct feed_event *event)
{
    const bool is_run = schema_is_about_run(event->kind);
    return (struct open_runs_key){event->source, is_run ? event->run : 0, is_run};
}

struct open_runs_entry *open_runs_find(const struct open_runs *open_runs, struct open_runs_key key)
{
    for (size_t i = open_runs->entries.count; i-- > 0;) {
        const struct open_runs_key other = open_runs->entries.items[i].key;
        if (other.source == key.source && other.run == key.run && other.is_run == key.is_run)
            return &open_runs->entries.items[i];
    }
    return NULL;
}

static void remove_at(struct open_runs *open_runs, size_t index)
{
    if (open_runs->free_state && open_runs->entries.items[index].state)
        open_runs->free_state(open_runs->entries.items[index].state);
    ARRAY_REMOVE(&open_runs->entries, index, 1);
}

void open_runs_follow(struct open_runs *open_runs, const struct feed_event *event)
{
    const struct open_runs_key key = open_runs_key_of(event);
    if (event->kind == EVENT_SOURCE_SEEN || event->kind == EVENT_RUN_BEGAN) {
        if (open_runs_find(open_runs, key))
            return;
        if (open_runs->entries.count == OPEN_RUNS_LIMIT)
            remove_at(open_runs, 0);
        ARRAY_PUSH(&open_runs->entries, (struct open_runs_entry){.key = key});
    } else if (event->kind == EVENT_RUN_ENDED) {
        const struct open_runs_entry *const entry = open_runs_find(open_runs, key);
        if (entry)
            remove_at(open_runs, (size_t)(entry - open_runs->entries.items));
    } else if (event->kind == EVENT_SOURCE_GONE) {
        for (size_t i = open_runs->entries.count; i-- > 0;)
            if (open_runs->entries.items[i].key.source == key.source)
                remove_at(open_runs, i);
    }
}

size_t open_runs_count(const struct open_runs *open_runs)
{
    size_t count = 0;
    ARRAY_EACH (entry, &open_runs->entries)
        count += entry->key.is_run;
    return count;
}

void open_runs_clear(struct open_runs *open_runs)
{
    while (open_runs->entries.count)
        remove_at(open_runs, open_runs->entries.count - 1);
    ARRAY_FREE(&open_runs->entries);
}
