#include "output/html/names.h"

#include <string.h>

#include "base/text.h"
#include "model/summary/run_summary.h"
#include "output/html/markup.h"

static const char USUAL_FILE[] = "/scope_stats/scope_stats.jsonl";

/* Every run's file has the same name, so a path ends where it stops saying anything. */
static size_t telling_length(const char *path)
{
    return strlen(path) - (text_ends_with(path, USUAL_FILE) ? strlen(USUAL_FILE) : 0);
}

char *names_shared_folder(const struct session *session)
{
    const char *first = "";
    size_t length = 0;
    size_t paths = 0;
    size_t sources = 0;
    ARRAY_EACH (source, &session->sources) {
        const char *const label = (*source)->label;
        sources += (*source)->runs.count > 0;
        if ((*source)->runs.count == 0 || !strchr(label, '/'))
            continue;
        if (paths++ == 0) {
            first = label;
            length = strlen(label);
        }
        while (length > 0 && (length >= telling_length(label) || first[length - 1] != '/' ||
                              strncmp(first, label, length) != 0))
            length--;
    }
    return memory_format("%.*s", sources > 1 && length > 1 ? (int)length : 0, first);
}

char *names_shorten(const char *folder, const char *text)
{
    struct buffer shorter = {0};
    for (const char *found; *folder && (found = strstr(text, folder));
         text = found + strlen(folder))
        buffer_add(&shorter, text, (size_t)(found - text));
    buffer_add_text(&shorter, text);
    return buffer_release(&shorter);
}

static void add_path(struct buffer *page, const char *folder, const char *path)
{
    const size_t skipped = text_starts_with(path, folder) ? strlen(folder) : 0;
    const size_t end = skipped > 0 ? telling_length(path) : strlen(path);
    char *const name =
        memory_format("%.*s", end > skipped ? (int)(end - skipped) : -1, path + skipped);
    markup_text(page, name);
    free(name);
}

void names_add_source(struct buffer *page, const char *folder, const struct source *source)
{
    if (source->info.kind == SOURCE_PROCESS && figure_known(source->info.rank))
        buffer_format(page, "rank %s, ", format_exact(source->info.rank).text);
    add_path(page, folder, source->label);
}

/* The folder is what the user knows a run by: the 78th may be d77, or d90. */
void names_add_run_in_source(struct buffer *page, const struct run *run)
{
    const char *const label = run->source->label;
    const char *const path = run->info.path;
    const char *const below = path && text_starts_with(path, label) ? path + strlen(label) : "";
    const char *const end = strstr(below, "/scope_stats/");
    if (below[0] != '/' || !end || end == below) {
        buffer_format(page, "run %s", format_exact(run->number).text);
        return;
    }
    char *const folder = memory_format("%.*s", (int)(end - below - 1), below + 1);
    markup_text(page, folder);
    free(folder);
}

void names_add_run(struct buffer *page, const char *folder, const struct run *run)
{
    if (run->source->info.kind == SOURCE_LOG) {
        char *const origin = run_origin(run);
        add_path(page, folder, origin);
        free(origin);
        return;
    }
    names_add_source(page, folder, run->source);
    if (run->source->runs_begun > 1) {
        buffer_add_text(page, ", ");
        names_add_run_in_source(page, run);
    }
}
