#include "tui/view/status_style.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "tui/widget/chrome.h"
#include "tui/widget/document.h"

enum alert_level status_alert_level(const struct run *run, struct pool pool, double percent)
{
    return alert_level_for(pool, percent, run->settings);
}

enum style status_pool_style(struct pool pool)
{
    return pool.ring != NO_RING && pool.ring % 2 == 1 ? STYLE_CALM : STYLE_BLUE;
}

enum style status_alert_style(enum alert_level level, enum style calm)
{
    return level == ALERT_CRITICAL ? STYLE_BAD : level == ALERT_WARNING ? STYLE_WARN : calm;
}

const char *status_alert_mark(enum alert_level level)
{
    return level == ALERT_CRITICAL ? "!!" : level == ALERT_WARNING ? "!" : "";
}

const char *status_alert_word(enum alert_level level)
{
    return level == ALERT_CRITICAL ? "CRIT" : "WARN";
}

void status_draw_percent(struct canvas canvas, double percent, enum alert_level level,
                         enum style calm)
{
    canvas_print(canvas, 0, 0, status_alert_style(level, calm), "%4s%s",
                 format_percent(percent).text, status_alert_mark(level));
}

enum style status_suspect_style(const struct job *job)
{
    return job->is_bad ? STYLE_BAD : STYLE_WARN;
}

enum style status_severity_style(enum severity severity)
{
    return severity == SEVERITY_FINE   ? STYLE_GOOD
           : severity < SEVERITY_STALL ? STYLE_WARN
                                       : STYLE_BAD;
}

int status_draw_answer(struct canvas canvas, enum style badge, const char *word, const char *text)
{
    canvas_take_left(&canvas, chrome_badge(canvas, 0, badge, word) + 1);
    const bool bad = badge == STYLE_BADGE_WARN || badge == STYLE_BADGE_BAD;
    return document_wrap(canvas, bad ? STYLE_STRONG : STYLE_PLAIN, text);
}

static int draw_judgement(struct canvas canvas, enum severity severity, const char *word,
                          const char *summary, enum confidence confidence, bool shows_outcome)
{
    static const enum style BADGES[] = {
        [SEVERITY_FINE] = STYLE_BADGE_GOOD,   [SEVERITY_UNCLEAR] = STYLE_BADGE,
        [SEVERITY_LOSS] = STYLE_BADGE_WARN,   [SEVERITY_STALL] = STYLE_BADGE_BAD,
        [SEVERITY_FAILURE] = STYLE_BADGE_BAD,
    };
    const bool hedged = severity >= SEVERITY_LOSS && confidence == CONFIDENCE_LIKELY;
    const char *const when = !shows_outcome ? "" : canvas.width >= 60 ? "in the end: " : "later: ";
    char *const text = memory_format("%s%s%s", when, summary, hedged ? " (likely)" : "");
    const int rows = status_draw_answer(canvas, BADGES[severity], word, text);
    free(text);
    return rows;
}

int status_draw_verdict(struct canvas canvas, const struct verdict *verdict, bool shows_outcome)
{
    return draw_judgement(canvas, verdict_kind_severity(verdict->kind),
                          verdict_kind_banner(verdict->kind), verdict->summary, verdict->confidence,
                          shows_outcome);
}

int status_draw_job(struct canvas canvas, const struct job *job, bool shows_outcome)
{
    const bool lags = job->kind == JOB_RANK_LATE || job->kind == JOB_RANK_SLOW;
    return draw_judgement(canvas, lags ? SEVERITY_LOSS : job_severity(job), job_banner(job),
                          job->summary, job->confidence, shows_outcome);
}

const char *status_refusal_word(const struct source *source)
{
    return source->info.kind == SOURCE_HOST ? "NO LINK" : "NOT READ";
}

const char *status_absence_word(const struct session *session, const struct source *source)
{
    return source_is_cut_off(session, source) ? "CUT OFF" : "EXITED";
}

struct label status_time(int64_t time)
{
    struct label label = format_time(time);
    const size_t length = strlen(label.text);
    if (figure_known(time))
        snprintf(label.text + length, sizeof label.text - length, ".%03d",
                 (int)(time % SECOND / MILLISECOND));
    return label;
}
