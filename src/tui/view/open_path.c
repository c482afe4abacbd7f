#include "tui/view/open_path.h"

#include <string.h>

static void write_path(struct buffer *path, const struct snapshot *now, int first, bool in_short)
{
    const char *before = "";
    buffer_clear(path);
    buffer_add_text(path, first > 0 ? "…" : "");
    for (int i = first; i < now->totals.open_count; i++) {
        const char *const site =
            run_scope_label(now->run, now->totals.open[i].site, now->totals.open[i].depth);
        const char *const line = strrchr(site, ':');
        const bool same_file = line && strncmp(site, before, (size_t)(line - site) + 1) == 0;
        buffer_format(path, "%s%s", i > 0 ? " › " : "", in_short && same_file ? line : site);
        before = site;
    }
    buffer_add_text(path, path->length > 0 ? " " : now->run->records > 0 ? "none " : "unknown ");
}

void open_path_draw(const struct snapshot *now, bool in_short, struct canvas row)
{
    struct buffer path = {0};
    canvas_take_left(&row, canvas_text(row, 0, 0, STYLE_DIM, " open: "));
    write_path(&path, now, 0, in_short);
    for (int first = 0;
         first < now->totals.open_count && canvas_measure(row, buffer_text(&path)) > row.width;
         first++)
        write_path(&path, now, first, true);
    canvas_align(row, ALIGN_END, STYLE_PLAIN, buffer_text(&path));
    buffer_free(&path);
}
