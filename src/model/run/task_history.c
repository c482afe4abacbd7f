#include "model/run/task_history.h"

enum {
    STATE_LIMIT = 32
};

/* Of two empty states in a row, the second says nothing. */
static void drop_repeats(struct task_history *history)
{
    bool was_empty = true;
    for (size_t i = 0; i < history->states.count;) {
        const bool is_empty = task_state_is_empty(&history->states.items[i].state);
        if (is_empty && was_empty)
            ARRAY_REMOVE(&history->states, i, 1);
        else
            i++;
        was_empty = is_empty;
    }
}

/* The latest state is never chosen: how long it will hold is not known yet. */
static void empty_the_shortest(struct task_history *history)
{
    struct timed_task_state *shortest = NULL;
    for (struct timed_task_state *at = history->states.items; at < &ARRAY_LAST(&history->states);
         at++)
        if (!task_state_is_empty(&at->state) &&
            (!shortest || at[1].time - at->time < shortest[1].time - shortest->time))
            shortest = at;
    if (shortest)
        task_state_free(&shortest->state);
}

void task_history_add(struct task_history *history, const struct task_state *state, int64_t time)
{
    time = figure_or(time, 0);
    if (history->states.count > 0 && time <= ARRAY_LAST(&history->states).time) {
        if (time < ARRAY_LAST(&history->states).time)
            return; /* a capture repeats its context */
        task_state_free(&ARRAY_LAST(&history->states).state);
        history->states.count--;
    }
    ARRAY_PUSH(&history->states, (struct timed_task_state){time, task_state_copy(state)});
    drop_repeats(history);
    while (history->states.count > STATE_LIMIT) {
        empty_the_shortest(history);
        drop_repeats(history);
    }
}

const struct task_state *task_history_at(const struct task_history *history, int64_t time)
{
    const struct task_state *found = NULL;
    ARRAY_EACH (timed, &history->states)
        if (timed->time <= time)
            found = &timed->state;
    return found && !task_state_is_empty(found) ? found : NULL;
}

size_t task_history_bytes(const struct task_history *history)
{
    size_t bytes = ARRAY_BYTES(&history->states);
    ARRAY_EACH (timed, &history->states)
        bytes += task_state_bytes(&timed->state);
    return bytes;
}

void task_history_free(struct task_history *history)
{
    ARRAY_EACH (timed, &history->states)
        task_state_free(&timed->state);
    ARRAY_FREE(&history->states);
}
