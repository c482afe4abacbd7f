#include "tui/state/desk.h"

#include <stdarg.h>
#include <stdio.h>

void desk_open(struct desk *desk, enum view_id view)
{
    if (view == desk->view)
        return;
    if (desk->trail.count == VIEW_COUNT)
        ARRAY_REMOVE(&desk->trail, 0, 1);
    ARRAY_PUSH(&desk->trail, desk->view);
    desk->view = view;
}

void desk_say(struct desk *desk, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(desk->message, sizeof desk->message, format, arguments);
    va_end(arguments);
}

void desk_seek(struct desk *desk, int64_t record)
{
    const struct run *const run = player_run(&desk->player);
    const int64_t first = run ? history_first_record(run) : 0;
    player_seek_record(&desk->player, figure_max(record, 0));
    if (record < first && first > 0)
        desk_say(desk, "Only the peaks are left before record %s: --history keeps more",
                 format_exact(first).text);
}

void desk_free(struct desk *desk)
{
    for (int view = 0; view < VIEW_COUNT; view++) {
        strip_free(&desk->places[view].strip);
        strip_free(&desk->places[view].second_strip);
    }
    source_tree_free(desk->source_tree);
    free(desk->code_site);
    ARRAY_FREE(&desk->trail);
}
