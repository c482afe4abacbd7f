#include "tui/pane/pane_layout.h"

#include "base/integer.h"

/* Fills `order` with the panes that ask for rows, by priority. Returns how many. */
static size_t order_by_priority(const struct pane_rows *asked, size_t count, size_t *order)
{
    size_t ordered = 0;
    for (size_t pane = 0; pane < count && ordered < PANE_LIMIT; pane++) {
        if (asked[pane].least == 0)
            continue;
        size_t at = ordered++;
        for (; at > 0 && asked[order[at - 1]].priority < asked[pane].priority; at--)
            order[at] = order[at - 1];
        order[at] = pane;
    }
    return ordered;
}

/* Rows as they are being given out. */
struct sharing {
    const struct pane_rows *asked;
    int *given;
    int title_rows;
    int spare;
};

/* The first pane is shown however little room there is. */
static void admit(struct sharing *sharing, size_t pane, bool is_first)
{
    const int least = sharing->asked[pane].least;
    if (!is_first && sharing->title_rows + least > sharing->spare)
        return;
    sharing->given[pane] = int_min(least, sharing->spare - sharing->title_rows);
    sharing->spare -= sharing->title_rows + sharing->given[pane];
}

/* A pane that was left out stays out. */
static void top_up(struct sharing *sharing, size_t pane, int wanted)
{
    int *const given = &sharing->given[pane];
    const int added = *given > 0 ? int_clamp(wanted - *given, 0, sharing->spare) : 0;
    *given += added;
    sharing->spare -= added;
}

/* With no pane that stretches, the blank rows go to the bottom, not between two panes. */
static size_t taker_of_the_rest(const struct sharing *sharing, const size_t *order, size_t panes)
{
    size_t lowest = 0;
    for (size_t i = 0; i < panes; i++) {
        const size_t pane = order[i];
        if (sharing->given[pane] > 0 && sharing->asked[pane].stretches)
            return pane;
        if (sharing->given[pane] > 0 && pane > lowest)
            lowest = pane;
    }
    return lowest;
}

void pane_lay_out(const struct pane_rows *asked, size_t count, int height, int title_rows,
                  int *given)
{
    size_t order[PANE_LIMIT];
    const size_t panes = order_by_priority(asked, count, order);
    for (size_t pane = 0; pane < count; pane++)
        given[pane] = 0;
    if (panes == 0 || height <= title_rows)
        return;

    struct sharing sharing = {asked, given, title_rows, height};
    size_t needed = 0;
    for (; needed < panes && asked[order[needed]].priority > PRIORITY_CONTEXT; needed++)
        admit(&sharing, order[needed], needed == 0);
    for (size_t i = 0; i < needed && asked[order[i]].priority == PRIORITY_CAUSE; i++)
        top_up(&sharing, order[i], asked[order[i]].useful);
    for (; needed < panes && asked[order[needed]].priority > PRIORITY_SPARE; needed++)
        admit(&sharing, order[needed], needed == 0);
    for (size_t i = 0; i < needed; i++)
        top_up(&sharing, order[i], asked[order[i]].useful);
    for (size_t i = 0; i < needed; i++)
        top_up(&sharing, order[i], asked[order[i]].all);
    for (size_t i = 0; i < needed; i++)
        top_up(&sharing, order[i], asked[order[i]].most);
    for (size_t i = needed; i < panes; i++) {
        admit(&sharing, order[i], i == 0);
        top_up(&sharing, order[i], asked[order[i]].all);
    }
    given[taker_of_the_rest(&sharing, order, panes)] += sharing.spare;
}
