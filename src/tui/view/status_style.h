/* How the model's things look, the same in every view. Each colour comes with a word or a mark. */
#pragma once

#include "model/diagnosis/alerts.h"
#include "model/run/session.h"
#include "tui/widget/canvas.h"

/* What a level means by the user's thresholds. */
enum alert_level look_level(const struct run *run, struct pool pool, double percent);

/* `calm` is for ALERT_NONE. */
enum style look_alert_style(enum alert_level level, enum style calm);
const char *look_alert_mark(enum alert_level level); /* "", "!", "!!" */
const char *look_alert_word(enum alert_level level); /* "WARN", "CRIT" */

/* "98%!!" in six columns, with the percent signs in line. */
void look_draw_percent(struct canvas canvas, double percent, enum alert_level level,
                       enum style calm);

enum style look_severity_style(enum severity severity);

/* A badge, then the summary, wrapped. Returns the rows that it needs. */
int look_draw_verdict(struct canvas canvas, const struct verdict *verdict, bool shows_outcome);

/* A word for a source that has a problem in place of runs. */
const char *look_refusal(const struct source *source);

/* For a process that is gone: it exited, or the link to its host is down. */
const char *look_absence(const struct session *session, const struct source *source);

struct label look_time(int64_t time); /* 14:03:27.120 */
