/* Styles and labels for the model's values, the same in every view. Each colour comes with a word
 * or a mark. */
#pragma once

#include "model/diagnosis/alerts.h"
#include "model/run/session.h"
#include "model/summary/job.h"
#include "tui/widget/canvas.h"

/* What a level means by the user's thresholds. */
enum alert_level status_alert_level(const struct run *run, struct pool pool, double percent);

/* For a pool with no alert. Neighbouring rings differ, so that each reads as a group. */
enum style status_pool_style(struct pool pool);

/* `calm` is for ALERT_NONE. */
enum style status_alert_style(enum alert_level level, enum style calm);
const char *status_alert_mark(enum alert_level level); /* "", "!", "!!" */
const char *status_alert_word(enum alert_level level); /* "WARN", "CRIT" */

/* "98%!!" in six columns, with the percent signs in line. */
void status_draw_percent(struct canvas canvas, double percent, enum alert_level level,
                         enum style calm);

enum style status_severity_style(enum severity severity);
enum style status_suspect_style(const struct job *job); /* of a rank that it blames */

/* Each draws a badge, then a summary, wrapped, and returns the rows that it needs. */
int status_draw_answer(struct canvas canvas, enum style badge, const char *word, const char *text);
int status_draw_job(struct canvas canvas, const struct job *job, bool shows_outcome);
int status_draw_verdict(struct canvas canvas, const struct verdict *verdict, bool shows_outcome);

/* A word for a source that can't be read. */
const char *status_refusal_word(const struct source *source);

/* For a process that is gone: it exited, or the link to its host is down. */
const char *status_absence_word(const struct session *session, const struct source *source);

struct label status_time(int64_t time); /* 14:03:27.120 */
