#include "output/html/caveats.h"

#include "output/html/markup.h"
#include "output/html/names.h"

bool caveats_are_the_failure(const struct outline *outline)
{
    const bool job_failed = outline->jobs.count > 0 && outline->jobs.items[0].is_bad;
    return !outline->passes && !job_failed &&
           (outline->ranked.count == 0 || !outline_run_fails(outline->ranked.items[0]));
}

static void add_items(struct buffer *items, const struct outline *outline)
{
    const struct session *const session = outline->session;
    if (command_end_is_bad(session->command) && !caveats_are_the_failure(outline))
        buffer_format(items, "<li>The command %s.", command_end_label(session->command).text);
    char *const dropped = session_describe_dropped(session);
    if (dropped)
        markup_element(items, "li", dropped);
    free(dropped);
    ARRAY_EACH (source, &session->sources) {
        const char *const problem = (*source)->info.problem;
        if (!problem && (*source)->runs_missed <= 0)
            continue;
        buffer_add_text(items, "<li>");
        names_add_source(items, outline->folder, *source);
        if ((*source)->runs_missed > 0)
            buffer_format(items, ": %s runs came and went unseen",
                          format_exact((*source)->runs_missed).text);
        buffer_add_text(items, problem ? ": " : "");
        markup_text(items, problem ? problem : "");
    }
    ARRAY_EACH (warning, &session->warnings)
        markup_element(items, "li", *warning);
    if (session->warning_count > (int64_t)session->warnings.count)
        buffer_format(items, "<li>There were %s warnings in all.",
                      format_exact(session->warning_count).text);
    if (session->evicted.count > 0)
        buffer_format(items,
                      "<li>%s older runs are only counted: raise <code>--history</code> to keep "
                      "their peaks.",
                      format_exact(session->evicted.count).text);
    if (outline->fail_over >= 0 && session->evicted.fullest > outline->fail_over)
        buffer_format(items, "<li>One of those reached %.1f%%, over the limit of %g%%.",
                      session->evicted.fullest, outline->fail_over);
}

void caveats_add(struct buffer *page, const struct outline *outline)
{
    const struct command_end command = outline->session->command;
    struct buffer items = {0};
    add_items(&items, outline);
    if (caveats_are_the_failure(outline) && command_end_is_bad(command))
        buffer_format(page,
                      "<section class=\"verdict crit\"><p class=tags><b "
                      "class=badge>FAILED</b></p><h2>The command %s</h2>"
                      "<ul class=caveats><li>No run that was seen failed. Look at the command's "
                      "own output.%s</ul></section>\n",
                      command_end_label(command).text, buffer_text(&items));
    else if (caveats_are_the_failure(outline))
        buffer_format(
            page,
            "<section class=\"verdict warn\"><p class=tags><b class=badge>INCOMPLETE</b></p>"
            "<h2>Some of the input is not on this page</h2><ul class=caveats>%s</ul></section>\n",
            buffer_text(&items));
    else if (items.length > 0)
        buffer_format(page,
                      "<div class=\"lists remarks\"><div><h3>Warnings</h3><ul "
                      "class=caveats>%s</ul></div></div>\n",
                      buffer_text(&items));
    buffer_free(&items);
}
