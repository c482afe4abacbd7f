#include "tui/keys.h"

static const struct binding VIEWS[] = {
    {ACTION_MAIN, {'1'}, "Main: rings, runs, tasks and ranks now"},
    {ACTION_PEAKS, {'2'}, "Peaks: the fullest that each pool got"},
    {ACTION_SCOPES, {'3'}, "Scopes: what each site allocates"},
    {ACTION_CHART, {'4'}, "Chart: one pool at full size"},
    {ACTION_DIAGNOSIS, {'5', 'd'}, "Diagnosis: the cause, evidence and steps"},
    {ACTION_LEDGER, {'6'}, "Ledger: where every record is"},
    {ACTION_DEVICES, {'7'}, "Devices: all sources and their runs"},
    {ACTION_TASKS, {'8'}, "Tasks: the cores, and who waits for whom"},
    {ACTION_JOB, {'9'}, "Job: the ranks, and which is to blame"},
    {ACTION_RUNS, {'0'}, "Runs: how long each took"},
    {ACTION_MODE, {'m'}, "change the view's mode; see its hints"},
    {ACTION_SCALE, {'s'}, "scale graphs to their peak or capacity"},
    {ACTION_CODE, {'v'}, "the site's code (with --source-dir)"},
};

static const struct binding TIME[] = {
    {ACTION_PAUSE, {' '}, "pause or play; collection goes on"},
    {ACTION_SLOWER, {'['}, "play slower, faster"},
    {ACTION_FASTER, {']'}, NULL},
    {ACTION_JUMP, {'b', ':'}, "go to a record, a time or a run"},
    {ACTION_NEXT_ALERT, {'n'}, "go to the next, the previous alert"},
    {ACTION_PREVIOUS_ALERT, {'N'}, NULL},
    {ACTION_PEAK, {'p'}, "go to the selected row's peak"},
    {ACTION_PREVIOUS_RUN, {','}, "the previous, the next run"},
    {ACTION_NEXT_RUN, {'.'}, NULL},
    {ACTION_FAILED_RUN, {'f'}, "the previous run that went wrong"},
    {ACTION_NEXT_SOURCE, {INPUT_TAB}, "the next, the previous source"},
    {ACTION_PREVIOUS_SOURCE, {INPUT_BACK_TAB}, NULL},
    {ACTION_SAVE, {'w'}, "save the session as a capture"},
};

static const struct keymap KEYMAP_VIEWS = {"Views", VIEWS, COUNT_OF(VIEWS)};
static const struct keymap KEYMAP_TIME = {"Time and runs", TIME, COUNT_OF(TIME)};
static const struct keymap *const KEYMAPS[] = {&KEYMAP_VIEWS, &KEYMAP_TIME, &KEYMAP_COMMON};

int keys_action(int key)
{
    int action = ACTION_NONE;
    for (size_t i = 0; i < COUNT_OF(KEYMAPS) && action == ACTION_NONE; i++)
        action = keymap_action(KEYMAPS[i], key);
    return action;
}

void keys_describe(struct document *help)
{
    for (size_t i = 0; i < COUNT_OF(KEYMAPS); i++)
        keymap_describe(KEYMAPS[i], help);
}
