/* The dashboard's keys, beyond those that every screen has. */
#pragma once

#include "tui/widget/keymap.h"

enum dashboard_action {
    ACTION_MAIN = ACTION_OWN, /* one for each view with a tab, in the order of enum view_id */
    ACTION_PEAKS,
    ACTION_SCOPES,
    ACTION_CHART,
    ACTION_DIAGNOSIS,
    ACTION_LEDGER,
    ACTION_DEVICES,
    ACTION_TASKS,
    ACTION_JOB,
    ACTION_RUNS,
    ACTION_PAUSE,
    ACTION_SLOWER,
    ACTION_FASTER,
    ACTION_JUMP,
    ACTION_NEXT_ALERT,
    ACTION_PREVIOUS_ALERT,
    ACTION_PEAK,
    ACTION_NEXT_SOURCE,
    ACTION_PREVIOUS_SOURCE,
    ACTION_PREVIOUS_RUN,
    ACTION_NEXT_RUN,
    ACTION_FAILED_RUN,
    ACTION_MODE,
    ACTION_SCALE,
    ACTION_CODE,
    ACTION_SAVE,
};

int keys_action(int key);
void keys_describe(struct document *help);
