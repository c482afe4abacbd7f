#include "capture/roster.h"

#include "capture/schema.h"

enum {
    ROSTER_LIMIT = 4096
};

struct roster_key roster_key_of(const struct feed_event *event)
{
    const bool is_run = schema_is_about_run(event->kind);
    return (struct roster_key){event->source, is_run ? event->run : 0, is_run};
}

struct roster_entry *roster_find(const struct roster *roster, struct roster_key key)
{
    for (size_t i = roster->entries.count; i-- > 0;) {
        const struct roster_key other = roster->entries.items[i].key;
        if (other.source == key.source && other.run == key.run && other.is_run == key.is_run)
            return &roster->entries.items[i];
    }
    return NULL;
}

static void remove_at(struct roster *roster, size_t index)
{
    if (roster->free_state && roster->entries.items[index].state)
        roster->free_state(roster->entries.items[index].state);
    ARRAY_REMOVE(&roster->entries, index, 1);
}

void roster_follow(struct roster *roster, const struct feed_event *event)
{
    const struct roster_key key = roster_key_of(event);
    if (event->kind == EVENT_SOURCE_SEEN || event->kind == EVENT_RUN_BEGAN) {
        if (roster_find(roster, key))
            return;
        if (roster->entries.count == ROSTER_LIMIT)
            remove_at(roster, 0);
        ARRAY_PUSH(&roster->entries, (struct roster_entry){.key = key});
    } else if (event->kind == EVENT_RUN_ENDED) {
        const struct roster_entry *const entry = roster_find(roster, key);
        if (entry)
            remove_at(roster, (size_t)(entry - roster->entries.items));
    } else if (event->kind == EVENT_SOURCE_GONE) {
        for (size_t i = roster->entries.count; i-- > 0;)
            if (roster->entries.items[i].key.source == key.source)
                remove_at(roster, i);
    }
}

size_t roster_run_count(const struct roster *roster)
{
    size_t count = 0;
    ARRAY_EACH (entry, &roster->entries)
        count += entry->key.is_run;
    return count;
}

void roster_clear(struct roster *roster)
{
    while (roster->entries.count)
        remove_at(roster, roster->entries.count - 1);
    ARRAY_FREE(&roster->entries);
}
