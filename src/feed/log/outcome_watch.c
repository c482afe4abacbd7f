#include "feed/log/outcome_watch.h"

#include <string.h>

#include "base/text.h"
#include "feed/log/message.h"

static const char *const FAILURES[] = {"Traceback (most recent", "FAILED", "Segmentation fault",
                                       " failed, ", " failed in "};
static const char *const SUCCESSES[] = {"PASSED", " passed in ", " passed, "};
static const char COMPLETED[] = " completed tasks ";

void outcome_watch_add_keywords(struct keywords *keywords, int tag)
{
    for (size_t i = 0; i < COUNT_OF(FAILURES); i++)
        keywords_add(keywords, FAILURES[i], tag);
    for (size_t i = 0; i < COUNT_OF(SUCCESSES); i++)
        keywords_add(keywords, SUCCESSES[i], tag);
    keywords_add(keywords, COMPLETED, tag);
}

void outcome_watch_note(struct outcome_watch *watch, const struct log_entry *entry)
{
    const enum log_kind kind = entry->kind;
    if (kind == LOG_RECONCILE || kind == LOG_IGNORED_SETTING || kind == LOG_WENT_ON ||
        kind == LOG_RUN_OVER || kind == LOG_JOB_FAILED)
        return;
    *watch = (struct outcome_watch){.state = kind == LOG_RUN_FAILED ? WATCH_LATER : WATCH_RUN,
                                    .since = entry->fields[FIELD_LOGGED_AT]};
}

static int64_t number_after(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    at = at ? at + strlen(label) : "";
    return message_read_number(&at);
}

/* A failed run prints its outermost span too. Only a good one prints its time on the device. */
static enum log_kind read_span(struct outcome_watch *watch, const char *span)
{
    if (strstr(span, ".device_wall "))
        return LOG_WENT_ON;
    if (!strstr(span, "name=chip.run") && !strstr(span, "name=simpler_run") &&
        !strstr(span, "name=run_prepared"))
        return LOG_KIND_COUNT;
    if (number_after(span, " depth=") != 0) {
        watch->has_parts = true;
        return LOG_KIND_COUNT;
    }
    int64_t wait = 0;
    const bool began_later =
        log_time_between(watch->since, number_after(span, " ts="), &wait) && wait > 0;
    if (watch->state != WATCH_RUN)
        return LOG_KIND_COUNT;
    return began_later || !watch->has_parts ? LOG_WENT_ON : LOG_RUN_OVER;
}

/* pytest's summary has a count before the word. */
static bool has_sign(const char *text, const char *const *signs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *const at = strstr(text, signs[i]);
        if (at && (*at != ' ' || (at > text && at[-1] >= '0' && at[-1] <= '9' &&
                                  !(at[-1] == '0' && (at - 1 == text || at[-2] == ' ')))))
            return true;
    }
    return false;
}

static enum log_kind read_sign(const char *text)
{
    const char *counts = strstr(text, COMPLETED);
    if (counts) {
        counts += strlen(COMPLETED);
        const int64_t completed = message_read_number(&counts);
        return *counts++ == '/' && completed > 0 && completed == message_read_number(&counts)
                   ? LOG_WENT_ON
                   : LOG_KIND_COUNT;
    }
    const char *const raised = strstr(text, "Error: ");
    if (has_sign(text, FAILURES, COUNT_OF(FAILURES)) ||
        (raised && raised > text && !memchr(text, ' ', (size_t)(raised - text))))
        return LOG_JOB_FAILED;
    return has_sign(text, SUCCESSES, COUNT_OF(SUCCESSES)) ? LOG_WENT_ON : LOG_KIND_COUNT;
}

bool outcome_watch_read(struct outcome_watch *watch, const char *text, enum log_kind *outcome)
{
    const char *const span = strstr(text, "[STRACE]");
    *outcome = span ? read_span(watch, span) : read_sign(text);
    if (*outcome == LOG_KIND_COUNT)
        return false;
    watch->state = *outcome == LOG_RUN_OVER ? WATCH_LATER : WATCH_OFF;
    return true;
}
