#include "tui/state/jump.h"

#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "base/text.h"
#include "model/diagnosis/verdict_rules.h"
#include "tui/state/runs.h"

static const int64_t DAY = 86400 * SECOND;

/* "14:03" or "14:03:27.5", on the day that puts it nearest to `near`. */
static bool parse_time_of_day(const char *text, int64_t near, int64_t *time)
{
    const time_t seconds = (time_t)(figure_max(near, 0) / SECOND);
    struct tm local;
    localtime_r(&seconds, &local);
    local.tm_sec = 0;
    const char *const rest = strptime(text, "%H:%M", &local);
    int64_t within = 0;
    if (!rest || (*rest && (*rest != ':' || !parse_duration(rest + 1, &within) || within > DAY)))
        return false;
    *time = (int64_t)mktime(&local) * SECOND + within;
    *time += *time - near > DAY / 2 ? -DAY : near - *time > DAY / 2 ? DAY : 0;
    return true;
}

static bool jump_to_time(struct player *player, const struct run *run, int64_t time,
                         struct error *error)
{
    if (!run_is_timed(run))
        return error_set(error, "This input has no times: give a record or a percentage");
    player_seek_time(player, time);
    return true;
}

/* Of an old run that was nothing special, only its times are left, or those of its stretch. */
static bool explain_absence(const struct source *source, int64_t number, struct error *error)
{
    const struct timed_run *const timed = run_series_find(&source->series, number);
    if (timed)
        return error_set(error, "Run %s took %s; no more of it was kept", format_exact(number).text,
                         format_duration(timed->timing.duration).text);
    ARRAY_EACH (stretch, &source->series.stretches)
        if (number >= stretch->first && number <= stretch->last &&
            number < source->series.runs.items[0].timing.number)
            return error_set(error, "Runs %s to %s took %s to %s; --run %lld reads that one",
                             format_exact(stretch->first).text, format_exact(stretch->last).text,
                             format_duration(stretch->shortest).text,
                             format_duration(stretch->longest).text, (long long)number);
    return error_set(error, "Run %s is not here", format_exact(number).text);
}

static bool jump_to_run(struct player *player, const struct source *source, int64_t number,
                        struct error *error)
{
    const struct run *const run = runs_find(source, number);
    if (run->number != number)
        return explain_absence(source, number, error);
    player_show_run(player, run);
    return true;
}

/* Without the blanks, commas and '#' that people type: "#1,024", "run 12". */
static struct label strip_punctuation(const char *text)
{
    struct label bare = {{0}};
    for (size_t length = 0; *text && length + 1 < sizeof bare.text; text++) {
        if (!strchr(" ,_#", *text))
            bare.text[length++] = *text;
    }
    return bare;
}

bool jump_to_typed(struct player *player, const struct snapshot *here, const char *text,
                   struct error *error)
{
    const struct run *const run = here->run;
    const struct label bare = strip_punctuation(text);
    const int64_t sign = bare.text[0] == '+' ? 1 : bare.text[0] == '-' ? -1 : 0;
    const char *const amount = bare.text + (sign != 0);
    int64_t number = 0;
    double percent = 0;

    if (parse_count(amount, &number)) {
        number = figure_min(sign ? number : run_record_index(run, number), run->records);
        player_seek_record(player, sign ? here->totals.records - 1 + sign * number : number);
        return true;
    }
    if (!sign && text_ends_with(amount, "%") && parse_percent(amount, &percent) && percent <= 100) {
        player_seek_record(player, (int64_t)((double)run->records * percent / 100));
        return true;
    }
    if (parse_duration(amount, &number))
        return jump_to_time(player, run,
                            sign < 0 ? figure_max(here->time - number, 0)
                                     : figure_sum(sign ? here->time : run->first_seen, number),
                            error);
    if (parse_time_of_day(bare.text, here->time, &number))
        return jump_to_time(player, run, number, error);
    if (text_starts_with(bare.text, "run") && parse_count(bare.text + strlen("run"), &number))
        return jump_to_run(player, run->source, number, error);
    return error_set(error, "Not understood: try 120, +50, 75%%, 2.5s, 14:03:27 or run 3");
}

void jump_to_stall(struct player *player, const struct stall *stall)
{
    player_seek_time(player, figure_sum(stall->began, player->session->settings.stall_after));
}

/* A moment in a run. Those between the same two records are ordered by time, UNKNOWN first. */
struct moment {
    int64_t records;
    int64_t time;
};

struct search {
    struct moment from;
    int direction;
    struct moment best;
    bool found;
};

static int compare_moments(struct moment a, struct moment b)
{
    if (a.records != b.records)
        return a.records < b.records ? -1 : 1;
    return (a.time > b.time) - (a.time < b.time);
}

static void consider(struct search *search, struct moment moment)
{
    if (compare_moments(moment, search->from) == search->direction &&
        (!search->found || compare_moments(search->best, moment) == search->direction)) {
        search->best = moment;
        search->found = true;
    }
}

bool jump_to_alert(struct player *player, const struct snapshot *here, int direction)
{
    const struct run *const run = here->run;
    const struct moment end = {run->records, INT64_MAX};
    const int64_t stall_after = run->settings->stall_after;
    struct search search = {
        .from = here->latest ? end : (struct moment){here->totals.records, player->time},
        .direction = direction};

    ARRAY_EACH (raise, &run->raises) {
        if (raise->mark.record >= history_first_record(run) &&
            raise->mark.record + 1 < run->records)
            consider(&search, (struct moment){raise->mark.record + 1, UNKNOWN});
        else if (raise->mark.record + 1 == run->records)
            consider(&search, end);
    }
    ARRAY_EACH (stall, &run->timeline.stalls) {
        const int64_t time = figure_sum(stall->began, stall_after);
        if (time < run->last_seen && stall->records >= history_first_record(run))
            consider(&search, (struct moment){timeline_records_at(&run->timeline, time), time});
    }
    if (verdict_kind_is_bad(verdict_kind_of(run)))
        consider(&search, end);

    if (!search.found)
        return false;
    if (search.best.time == end.time)
        player_show_run(player, run);
    else if (figure_known(search.best.time))
        player_seek_time(player, search.best.time);
    else
        player_seek_record(player, search.best.records - 1);
    return true;
}
