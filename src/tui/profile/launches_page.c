/* Every profile that was found, the longest first. */
#include "base/text.h"
#include "tui/profile/listing.h"

enum {
    DURATION,
    BAR,
    KERNEL,
    DEVICE,
    LAUNCH,
    NOTES,
};

static const struct column COLUMNS[] = {
    [DURATION] = {"duration", 11, ALIGN_RIGHT, 0, 0}, [BAR] = {"", 8, ALIGN_LEFT, 3, 14},
    [KERNEL] = {"kernel", 8, ALIGN_LEFT, 0, 100},     [DEVICE] = {"device", 6, ALIGN_RIGHT, 1, 0},
    [LAUNCH] = {"launch", 6, ALIGN_RIGHT, 1, 0},      [NOTES] = {"", 5, ALIGN_LEFT, 2, 0},
};

static struct listed cell(const void *context, size_t row, int column)
{
    const profile_list *const profiles = context;
    const struct profile *const profile = profiles->items[row];
    const double duration = profile_duration(profile);
    switch (column) {
    case DURATION:
        return listed_measure(duration, MEASURE_MICROSECONDS);
    case BAR:
        return listed_bar(measurement_share(duration, profile_duration(profiles->items[0])));
    case KERNEL:
        return listed_text(profile_name(profile) ? profile_name(profile) : profile->origin.path);
    case DEVICE:
        return listed_id(profile_device(profile));
    case LAUNCH:
        return listed_id(profile->origin.launch);
    default:
        return listed_text(figure_known(profile->cut_at) ? "cut"
                           : profile->notes.count > 0    ? "notes"
                                                         : "");
    }
}

static void draw(const struct page_view *view, struct canvas canvas)
{
    const size_t count = view->profiles->count;
    page_heading(&canvas, view->state, 1, "%zu profile%s, the longest first", count,
                 text_plural((int64_t)count));
    const struct canvas path = page_take_panel(&canvas, 1, 4);
    const struct canvas failures =
        page_take_panel(&canvas, int_min((int)view->failures->count, 3), 4);
    for (int y = 0; y < failures.height; y++)
        canvas_print(failures, 1, y, STYLE_BAD, "Not read: %s", view->failures->items[y]);

    const struct listing listing = {COLUMNS, COUNT_OF(COLUMNS), count, cell, NULL, view->profiles};
    if (listing_draw(&listing, canvas, view->state))
        canvas_align(canvas_inset(path, 1, 0), ALIGN_END, STYLE_DIM,
                     view->profiles->items[view->state->row]->origin.path);
}

const struct page LAUNCHES_PAGE = {"Launches", ">:sort|/:filter|Enter:open", true, draw, NULL};
