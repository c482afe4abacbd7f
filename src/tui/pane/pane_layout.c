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

/* Returns the rows that it added. A pane that was left out stays out. */
static int top_up(int *given, int wanted, int spare)
{
    const int added = *given > 0 ? int_clamp(wanted - *given, 0, spare) : 0;
    *given += added;
    return added;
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

    /* The first pane is shown however little room there is. */
    int spare = height;
    int growth = 0;
    for (size_t i = 0; i < panes; i++) {
        const struct pane_rows *const rows = &asked[order[i]];
        if (i == 0 || title_rows + rows->least <= spare) {
            given[order[i]] = int_min(rows->least, spare - title_rows);
            spare -= title_rows + given[order[i]];
            growth += rows->growth;
        }
    }
    for (size_t i = 0; i < panes; i++)
        spare -= top_up(&given[order[i]], asked[order[i]].useful, spare);
    for (size_t i = 0; i < panes; i++)
        spare -= top_up(&given[order[i]], asked[order[i]].all, spare);

    for (size_t i = 0; i < panes && growth > 0; i++) {
        if (given[order[i]] == 0)
            continue;
        const int added = spare * asked[order[i]].growth / growth;
        given[order[i]] += added;
        spare -= added;
        growth -= asked[order[i]].growth;
    }

    /* With no graph to grow, the blank rows go to the bottom, not between two panes. */
    size_t last = count - 1;
    while (given[last] == 0)
        last--;
    given[last] += spare;
}
