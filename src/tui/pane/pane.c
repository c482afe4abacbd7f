#include "tui/pane/pane.h"

#include "tui/widget/chrome.h"

void pane_draw_title(struct canvas title, const char *name, const char *summary, const char *hint)
{
    canvas_take_left(&title, chrome_rule(title, name) + 1);
    canvas_take_right(&title, 1);
    if (summary && *summary && canvas_measure(title, summary) + 2 <= title.width)
        canvas_take_left(&title, canvas_print(title, 0, 0, STYLE_PLAIN, " %s ", summary));
    chrome_hints(title, hint);
}

struct label pane_hint(enum view_id view, const char *words)
{
    return label_of("%d:%s", ((int)view + 1) % 10, words);
}
