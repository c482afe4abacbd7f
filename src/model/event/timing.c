#include "model/event/timing.h"

#include <inttypes.h>
#include <signal.h>

#include "base/array.h"

struct run_timing run_timing_new(int64_t number)
{
    return (struct run_timing){.number = number,
                               .started = UNKNOWN,
                               .launched = UNKNOWN,
                               .duration = UNKNOWN,
                               .phases = {UNKNOWN, UNKNOWN, UNKNOWN},
                               .on_device = UNKNOWN,
                               .dispatch = UNKNOWN,
                               .line = UNKNOWN};
}

void run_timing_merge(struct run_timing *timing, const struct run_timing *news)
{
    const struct run_timing old = *timing;
    const bool old_is_better = old.exact && (!news->exact || !figure_known(news->duration));
    const struct run_timing *const best = old_is_better ? &old : news;
    const struct run_timing *const other = old_is_better ? news : &old;

    /* Memory gives the start exactly too, and as a date, which a log may be unable to do. */
    const struct run_timing *const dated =
        time_is_unix(other->started) && !time_is_unix(best->started) ? other : best;
    timing->started = figure_or(dated->started, other->started);
    timing->launched = dated == best ? figure_or(best->launched, other->launched) : other->launched;
    timing->duration = figure_or(best->duration, other->duration);
    timing->exact =
        figure_known(best->duration) || !figure_known(other->duration) ? best->exact : other->exact;
    for (enum timed_phase phase = 0; phase < TIMED_PHASE_COUNT; phase++)
        timing->phases[phase] = figure_or(best->phases[phase], other->phases[phase]);
    timing->on_device = figure_or(best->on_device, other->on_device);
    timing->dispatch = figure_or(best->dispatch, other->dispatch);
    timing->line = figure_or(news->line, old.line);
    timing->program = best->has_program ? best->program : other->program;
    timing->has_program = best->has_program || other->has_program;
    timing->outcome = old.outcome > news->outcome ? old.outcome : news->outcome;
}

const char *timed_phase_name(enum timed_phase phase)
{
    static const char *const NAMES[TIMED_PHASE_COUNT] = {"bind", "device", "validate"};
    return NAMES[phase];
}

struct label program_label(uint64_t program)
{
    return label_of("%" PRIx64, program);
}

struct run_status run_status_new(void)
{
    return (struct run_status){STAGE_UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN,
                               UNKNOWN,       UNKNOWN, UNKNOWN, {UNKNOWN, UNKNOWN}};
}

struct label signal_label(int64_t signal)
{
    /* sigabbrev_np() is missing from the C libraries of the older systems that hosts still run. */
#define NAMED(name) [name] = #name
    static const char *const NAMES[] = {
        NAMED(SIGHUP),  NAMED(SIGINT),  NAMED(SIGQUIT),   NAMED(SIGILL),  NAMED(SIGTRAP),
        NAMED(SIGABRT), NAMED(SIGBUS),  NAMED(SIGFPE),    NAMED(SIGKILL), NAMED(SIGUSR1),
        NAMED(SIGSEGV), NAMED(SIGUSR2), NAMED(SIGPIPE),   NAMED(SIGALRM), NAMED(SIGTERM),
        NAMED(SIGXCPU), NAMED(SIGXFSZ), NAMED(SIGVTALRM), NAMED(SIGPROF), NAMED(SIGIO),
        NAMED(SIGPWR),  NAMED(SIGSYS)};
    const bool is_named = signal > 0 && signal < (int64_t)COUNT_OF(NAMES) && NAMES[signal];
    return is_named ? label_of("%s", NAMES[signal]) : label_of("signal %" PRId64, signal);
}

struct label command_end_label(struct command_end end)
{
    return figure_known(end.signal) ? label_of("was ended by %s", signal_label(end.signal).text)
                                    : label_of("exited with status %" PRId64, end.status);
}
