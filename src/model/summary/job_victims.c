#include "model/summary/job_victims.h"

#include <inttypes.h>

#include "model/summary/run_report.h"

static void add_stuck_task(struct buffer *out, const struct run_report *report)
{
    const struct stuck_task *const stuck = &report->verdict.stuck;
    if (!figure_known(stuck->id))
        return;
    buffer_format(out, " in task %" PRId64, task_id_number(stuck->id));
    if (task_id_ring(stuck->id) > 0)
        buffer_format(out, " of ring %d", task_id_ring(stuck->id));
    if (stuck->kernel.name)
        buffer_format(out, ", kernel %s", stuck->kernel.name);
    else if (figure_known(stuck->kernel.id))
        buffer_format(out, ", kernel %" PRId64, stuck->kernel.id);
    if (figure_known(stuck->holder.record))
        buffer_format(out, ", from %s", run_site_label(report->run, stuck->holder.site));
}

struct victims victims_of(const struct job *job, const struct job_judgement *judgement)
{
    struct victims victims = {.longest = UNKNOWN, .alike = true};
    uint32_t symptom = 0;
    for (size_t i = 0; i < job->ranks.count; i++) {
        const struct rank_finding *const finding = &judgement->ranks[i];
        if (finding->role != ROLE_VICTIM)
            continue;
        victims.count++;
        victims.by_outcome[finding->run->outcome]++;
        victims.longest = figure_max(victims.longest, finding->run->duration);
        if (symptom == 0 && (finding->run->symptom != 0 || !victims.sample)) {
            symptom = finding->run->symptom;
            victims.sample = job->ranks.items[i].run;
        }
        victims.alike &= finding->run->symptom == 0 || finding->run->symptom == symptom;
    }
    return victims;
}

static const char *what_victims_did(const struct victims *victims)
{
    const size_t waiting = victims->by_outcome[RANK_RUN_PAUSED] +
                           victims->by_outcome[RANK_RUN_OVERDUE] +
                           victims->by_outcome[RANK_RUN_STALLED];
    if (waiting == victims->count)
        return victims->count == 1 ? "is waiting" : "are waiting";
    if (victims->by_outcome[RANK_RUN_TIMED_OUT] == victims->count)
        return "timed out waiting";
    if (victims->by_outcome[RANK_RUN_TIMED_OUT] + waiting == victims->count)
        return "timed out or still wait";
    return victims->by_outcome[RANK_RUN_FAILED] == victims->count      ? "failed"
           : victims->by_outcome[RANK_RUN_CUT_SHORT] == victims->count ? "ended without finishing"
                                                                       : "waited or failed";
}

void victims_add_fate(struct buffer *out, const struct victims *victims)
{
    buffer_format(out, " %s", what_victims_did(victims));
    if (!victims->alike && victims->by_outcome[RANK_RUN_FAILED] == 0) {
        buffer_add_text(out, ", in different tasks");
    } else if (victims->alike && victims->sample) {
        struct run_report *const report = run_report_new(victims->sample, -1);
        add_stuck_task(out, report);
        run_report_free(report);
    }
}
