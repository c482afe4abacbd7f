#include "tui/view/guide.h"

enum {
    TERM_MARGIN = 14
};

static const struct passage {
    const char *term;
    const char *text; /* NULL makes the term a heading */
} GUIDE[] = {
    {"Rings", NULL},
    {"ring",
     "A scope at depth d uses ring d; all from depth 3 on share ring 3. Tasks are freed "
     "in order, and only once their scope has closed, so the oldest one holds back the rest."},
    {"tasks", "Slots of the task window (ring_task_window). One always stays empty, so 127 of 128 "
              "is 100%. On a5 it can read up to 15 high."},
    {"heap", "Bytes for task outputs (ring_heap). A request needs one unbroken block, so it can "
             "wait at any percentage. An idle ring reads high."},
    {"deps", "Dependency entries (ring_dep_pool). They are freed only when short: a sawtooth up "
             "to 100% is healthy, and raises no alert."},
    {"tensormap", "One pool for all rings, sized when the runtime is built. It is cleaned in "
                  "batches, so it reads high."},
    {"Figures", NULL},
    {"level", "head - tail, at a record: what is in use. A peak is the highest level."},
    {"high_water", "head at a scope's end - tail at its start. An upper bound, marked ≤. It can "
                   "pass 100% in a healthy run."},
    {"live_at_exit", "head - tail, at a scope's end."},
    {"scope_alloc", "head at a scope's end - head at its start: what it allocated on its ring."},
    {"Marks", NULL},
    {"! and !!", "Past --warn, and past --crit or blamed by the verdict. A full ring that keeps "
                 "draining is only slowing "
                 "the orchestrator down."},
    {"?", "Unknown, which is not zero."},
    {"#120", "A record's number, from 0. The start and the end of each scope write one."},
    {"~", "An old sample. A record measures only its own ring, so an outer ring can fill unseen."},
    {"Graphs", NULL},
    {"▂▅▇", "The highest level in each column, so no zoom hides a spike. A sparkline is scaled to "
            "the peak beside it; its colour, and the bar, follow the capacity."},
    {"⣄⣇⣧", "The pool filled and drained within the column: the left half is its highest level, "
            "and the right half its lowest."},
    {"─── and ░░░", "A level that never changed."},
    {"···", "No level is known, as between two runs."},
    {"▲", "A run took longer than the graph is high. The first run also warms up, so it does not "
          "set the scale."},
    {"recent highs",
     "Levels change faster than the screen, so each row has its highest of the last moments."},
};

void guide_describe(struct document *text)
{
    for (size_t i = 0; i < COUNT_OF(GUIDE); i++) {
        if (GUIDE[i].text)
            document_item(text, STYLE_STRONG, GUIDE[i].term, TERM_MARGIN, "%s", GUIDE[i].text);
        else
            document_heading(text, GUIDE[i].term);
    }
}
