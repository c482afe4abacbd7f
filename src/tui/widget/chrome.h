/* What surrounds a screen's content: frames, rules, badges, tabs and key hints. */
#pragma once

#include <stddef.h>

#include "tui/widget/canvas.h"

/* Draws a frame and returns its inside. The title may be NULL. */
struct canvas chrome_box(struct canvas canvas, const char *title);

/* A line across the first row, with a title. Returns the column after the title. */
int chrome_rule(struct canvas canvas, const char *title);

/* Takes room for a few dim words off the right end of a rule, if they fit. */
void chrome_rule_note(struct canvas *rule, const char *note);

/* A word on a background, padded. Returns the column after it. */
int chrome_badge(struct canvas canvas, int x, enum style style, const char *word);

/* Numbered from 1; a NULL name is left out, and the rest shrink to fit. Returns the column after
 * the last. */
int chrome_tabs(struct canvas canvas, const char *const *names, int count, int current);

/* "Enter:open|/:filter" as keys and words, on the right. The first ones go if room is short. */
void chrome_hints(struct canvas canvas, const char *hints);

/* A few words in the middle of a canvas that has nothing else to show. */
void chrome_placeholder(struct canvas canvas, const char *text);
