/* Hits and misses: the totals, and then each block or each cache line. */
#include "tui/profile/listing.h"

enum {
    ID,
    HITS,
    MISSES,
    HIT_RATE,
    BAR,
    HIT_SHARE,
    MISS_SHARE,
};

enum {
    TOTALS_SHOWN = 6
};

static struct listed cell(const void *context, size_t index, int column)
{
    const struct cache_row *const row = context;
    const struct cache_cell *const counts = &row->cells.items[index];
    switch (column) {
    case ID:
        return listed_id(counts->id);
    case HITS:
        return listed_measure(counts->hit, MEASURE_PLAIN);
    case MISSES:
        return listed_measure(counts->miss, MEASURE_PLAIN);
    case HIT_RATE:
        return listed_measure(cache_hit_rate(counts), MEASURE_PERCENT);
    case BAR:
        return listed_bar(cache_hit_rate(counts) / 100);
    case HIT_SHARE:
        return listed_measure(measurement_share(counts->hit, row->total.hit), MEASURE_FRACTION);
    default:
        return listed_measure(measurement_share(counts->miss, row->total.miss), MEASURE_FRACTION);
    }
}

/* Cache lines come first, when the file has them. */
static const struct cache_row *row_at(const struct cache *cache, size_t index)
{
    const bool has_lines = cache->lines.cells.count > 0;
    return has_lines && index == 0 ? &cache->lines : &cache->rows.items[index - has_lines];
}

static void draw_totals(struct canvas canvas, const struct cache *cache, int count, int choice)
{
    struct list scroll = {.selected = choice};
    list_fit(&scroll, count, canvas.height - 1);
    for (int y = 0; y < scroll.page; y++) {
        const int index = scroll.top + y;
        const struct cache_row *const row = row_at(cache, (size_t)index);
        canvas_print(canvas, 0, y, index == choice ? STYLE_STRONG : STYLE_DIM,
                     "%s%-16s %6s of %11s hit, %11s missed", index == choice ? "▸" : " ", row->name,
                     wording_measure(row->hit_rate, MEASURE_PERCENT).text,
                     wording_number(row->total.hit + row->total.miss).text,
                     wording_number(row->total.miss).text);
    }
}

static void draw(const struct page_view *view, struct canvas canvas)
{
    const struct cache *const cache = &view->profile->cache;
    const size_t count = cache->rows.count + (cache->lines.cells.count > 0);
    const struct cache_row *const row = row_at(cache, page_choice(view->state, count));
    const char *const unit = row == &cache->lines ? "line" : "block";
    page_heading(&canvas, view->state, count, "Cache: %s, by %s", row->name, unit);
    const int total_rows = int_min((int)count, TOTALS_SHOWN) + 1;
    if (canvas.height >= total_rows + 4)
        draw_totals(canvas_take_top(&canvas, total_rows), cache, (int)count, view->state->choice);

    const struct column columns[] = {
        [ID] = {unit, 6, ALIGN_RIGHT, 0, 0},
        [HITS] = {"hits", 11, ALIGN_RIGHT, 2, 0},
        [MISSES] = {"misses", 11, ALIGN_RIGHT, 1, 0},
        [HIT_RATE] = {"hit rate", 9, ALIGN_RIGHT, 0, 0},
        [BAR] = {"", 8, ALIGN_LEFT, 5, 40},
        [HIT_SHARE] = {"of hits", 8, ALIGN_RIGHT, 4, 0},
        [MISS_SHARE] = {"of misses", 10, ALIGN_RIGHT, 3, 0},
    };
    const struct listing listing = {columns, COUNT_OF(columns), row->cells.count, cell, NULL, row};
    listing_draw(&listing, canvas, view->state);
}

const struct page CACHE_PAGE = {"Cache", ">:sort|/:filter|Tab:cache", true, draw, NULL};
