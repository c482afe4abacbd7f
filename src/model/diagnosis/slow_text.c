#include "model/diagnosis/slow_text.h"

#include "base/buffer.h"

struct label format_ratio(int64_t duration, int64_t usual)
{
    const double ratio = (double)duration / (double)figure_max(usual, 1);
    return ratio < 9.95 ? label_of("%.1f", ratio)
                        : format_exact(ratio < 1e18 ? (int64_t)(ratio + 0.5) : INT64_MAX);
}

char *timed_run_describe_slow(const struct timed_run *run)
{
    const struct slowness slow = run->slow;
    struct buffer text = {0};
    buffer_format(&text, "%s, %s times the usual %s", format_duration(run->timing.duration).text,
                  format_ratio(run->timing.duration, slow.usual).text,
                  format_duration(slow.usual).text);
    if (figure_known(slow.usual_phase))
        buffer_format(&text, "; its %s phase grew from %s to %s", timed_phase_name(slow.phase),
                      format_duration(slow.usual_phase).text,
                      format_duration(run->timing.phases[slow.phase]).text);
    return buffer_release(&text);
}
