#include "output/metrics/peak_window.h"

#include "base/array.h"
#include "base/figure.h"

struct peak peak_max(struct peak a, struct peak b)
{
    return (struct peak){figure_max(a.level, b.level),
                         a.percent > b.percent ? a.percent : b.percent};
}

static int64_t slot_number(int64_t span, int64_t now)
{
    return now / (span / PEAK_SLOTS + 1) + 1;
}

void peak_window_add(struct peak_window *window, int64_t span, int64_t now, struct peak peak)
{
    const int64_t number = slot_number(span, now);
    struct peak_slot *const slot = &window->slots[(size_t)number % COUNT_OF(window->slots)];
    *slot = (struct peak_slot){number, slot->number == number ? peak_max(slot->peak, peak) : peak};
}

struct peak peak_window_read(const struct peak_window *window, int64_t span, int64_t now)
{
    const int64_t oldest = figure_max(slot_number(span, now) - PEAK_SLOTS, 1);
    struct peak peak = NO_PEAK;
    for (size_t i = 0; i < COUNT_OF(window->slots); i++)
        if (window->slots[i].number >= oldest)
            peak = peak_max(peak, window->slots[i].peak);
    return peak;
}
