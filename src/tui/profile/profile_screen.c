#include "tui/profile/profile_screen.h"

#include "tui/profile/page.h"
#include "tui/widget/chrome.h"
#include "tui/widget/graph.h"

enum {
    HEIGHT_FOR_HINTS = 12,
    WIDTH_FOR_DURATION = 32,
    WIDTH_FOR_NAME = 60,
    PROGRESS_WIDTH = 60,
};

static const struct binding BINDINGS[] = {
    {PAGE_FIRST_SECTION + SECTION_BASIC, {'1'}, "summary: the kernel, its bound, the advice"},
    {PAGE_FIRST_SECTION + SECTION_OCCUPANCY, {'2'}, "occupancy: how evenly the cores are loaded"},
    {PAGE_FIRST_SECTION + SECTION_COMPUTE, {'3'}, "compute: the use of each pipe, by block"},
    {PAGE_FIRST_SECTION + SECTION_MEMORY, {'4'}, "memory: paths and tables"},
    {PAGE_FIRST_SECTION + SECTION_CACHE, {'5'}, "cache: hits and misses"},
    {PAGE_FIRST_SECTION + SECTION_ROOFLINE, {'6'}, "roofline: a letter is a point, ◆ its knee"},
    {PAGE_FIRST_SECTION + SECTION_TIMELINE, {'7'}, "timeline: a lane for each pipe of each core"},
    {PAGE_FIRST_SECTION + SECTION_HOT_SPOTS, {'8'}, "hot spots: instructions and source lines"},
    {PAGE_FIRST_SECTION + SECTION_ONCHIP, {'9'}, "on-chip memory: addresses and lifetimes"},
    {PAGE_LAUNCHES, {'0'}, "all kernels and launches, the longest first"},
    {PAGE_PREVIOUS_PROFILE, {','}, "the previous, the next launch"},
    {PAGE_NEXT_PROFILE, {'.'}, NULL},
    {PAGE_NEXT_CHOICE, {INPUT_TAB}, "the next, the previous metric, table or chart"},
    {PAGE_PREVIOUS_CHOICE, {INPUT_BACK_TAB}, NULL},
    {PAGE_PAN_LEFT, {'['}, "pan the timeline by half a screen"},
    {PAGE_PAN_RIGHT, {']'}, NULL},
    {PAGE_NEXT_EVENT, {'n'}, "the next, the previous event of the lane"},
    {PAGE_PREVIOUS_EVENT, {'N'}, NULL},
};

static const struct keymap KEYMAP = {"Profiles", BINDINGS, COUNT_OF(BINDINGS)};

struct profile_screen {
    const struct profile_loader *loader;
    bool has_opened; /* the first page has been chosen */
    size_t current;  /* profile */
    int page;
    struct page_state states[PAGE_COUNT];
    bool shows_help;
    struct list help_scroll;
};

static const profile_list *profiles_of(const struct profile_screen *screen)
{
    return profile_loader_profiles(screen->loader);
}

static bool is_ready(const struct profile_screen *screen)
{
    return profile_loader_is_done(screen->loader) && profiles_of(screen)->count > 0;
}

static struct page_view view_of(struct profile_screen *screen)
{
    return (struct page_view){profiles_of(screen)->items[screen->current], profiles_of(screen),
                              profile_loader_failures(screen->loader),
                              &screen->states[screen->page]};
}

static bool has_data(const struct profile *profile, int page)
{
    return page == LAUNCHES || page == SECTION_BASIC ||
           profile_has(profile, (enum profile_section)page);
}

/* The summary of a trace or a memory plan is nearly empty, unless something went wrong. */
static int first_page_of(const struct profile *profile)
{
    for (enum profile_section section = 0; section < SECTION_COUNT; section++) {
        if (profile->notes.count == 0 && profile_has(profile, section))
            return (int)section;
    }
    return SECTION_BASIC;
}

/* Pages keep their state, so that launches can be compared. The time window is reset. */
static void show_profile(struct profile_screen *screen, size_t index)
{
    if (index != screen->current)
        screen->states[SECTION_TIMELINE].window = (struct time_window){0};
    screen->current = index;
}

static void draw_loading(const struct profile_screen *screen, struct canvas canvas)
{
    const struct loader_progress progress = profile_loader_progress(screen->loader);
    canvas_text(canvas_take_top(&canvas, 1), 1, 0, STYLE_TITLE, "scopetop");
    chrome_hints(canvas_inset(canvas_take_bottom(&canvas, 1), 1, 0), "?:help|q:quit");
    const int width = int_min(canvas.width - 2, PROGRESS_WIDTH);
    const struct canvas box = canvas_part(canvas, (canvas.width - width) / 2,
                                          int_max(canvas.height - 3, 0) / 2, width, 3);
    canvas_print(box, 0, 0, STYLE_STRONG, "Loading %s",
                 progress.percent >= 0 ? format_percent(progress.percent).text
                                       : format_size(progress.bytes).text);
    graph_bar(canvas_row(box, 1), progress.percent / 100, 0, STYLE_BLUE);
    canvas_align(canvas_row(box, 2), ALIGN_END, STYLE_DIM, progress.path);
}

static void draw_help(struct profile_screen *screen, struct canvas canvas)
{
    struct document help = {0};
    chrome_hints(canvas_inset(canvas_take_bottom(&canvas, 1), 1, 0), "↑↓:scroll|Esc:back");
    keymap_describe(&KEYMAP, &help);
    keymap_describe(&KEYMAP_COMMON, &help);
    document_blank(&help);
    document_add(&help, STYLE_DIM, "A ? is a figure that the profile does not have.");
    canvas_take_left(&canvas, 1);
    document_draw(&help, canvas, &screen->help_scroll);
    document_free(&help);
}

static void take_badge(struct canvas *row, enum style style, const char *word)
{
    chrome_badge(canvas_take_right(row, canvas_measure(*row, word) + 3), 0, style, word);
}

static void draw_title(const struct page_view *view, size_t current, struct canvas row)
{
    const struct profile *const profile = view->profile;
    const bool roomy = row.width >= WIDTH_FOR_NAME;
    if (view->failures->count > 0)
        take_badge(&row, STYLE_BADGE_BAD, label_of("%zu NOT READ", view->failures->count).text);
    if (profile->notes.count > 0)
        take_badge(&row, STYLE_BADGE_WARN, figure_known(profile->cut_at) ? "CUT" : "NOTES");
    struct buffer facts = {0};
    if (view->profiles->count > 1)
        buffer_format(&facts, "  %zu/%zu", current + 1, view->profiles->count);
    if (roomy && profile->kernel.soc)
        buffer_format(&facts, "  %.20s", profile->kernel.soc);
    if (row.width >= WIDTH_FOR_DURATION && !isnan(profile_duration(profile)))
        buffer_format(&facts, "  %s",
                      wording_measure(profile_duration(profile), MEASURE_MICROSECONDS).text);
    canvas_text(canvas_take_right(&row, canvas_measure(row, buffer_text(&facts)) + 1), 0, 0,
                STYLE_PLAIN, buffer_text(&facts));
    buffer_free(&facts);

    canvas_take_left(&row, roomy ? canvas_text(row, 1, 0, STYLE_TITLE, "scopetop") + 2 : 1);
    const char *const name = profile_name(profile);
    canvas_align(row, name ? ALIGN_LEFT : ALIGN_END, STYLE_STRONG,
                 name ? name : profile->origin.path);
}

static void draw_footer(const struct profile_screen *screen, const struct page_view *view,
                        struct canvas *canvas)
{
    const char *names[SECTION_COUNT];
    for (size_t i = 0; i < SECTION_COUNT; i++)
        names[i] = PAGES[i]->tab;
    const struct canvas tabs = canvas_take_bottom(canvas, 1);
    if (view->state->filter.question)
        prompt_draw(&view->state->filter, tabs);
    else
        chrome_tabs(tabs, names, SECTION_COUNT, screen->page == LAUNCHES ? -1 : screen->page);
    if (canvas->height < HEIGHT_FOR_HINTS)
        return;
    const bool offers_list = view->profiles->count > 1 && screen->page != LAUNCHES;
    const bool has_keys = has_data(view->profile, screen->page);
    char *const hints = memory_format("%s%s%s?:help", has_keys ? PAGES[screen->page]->hints : "",
                                      has_keys ? "|" : "", offers_list ? "0:launches|" : "");
    chrome_hints(canvas_inset(canvas_take_bottom(canvas, 1), 1, 0), hints);
    free(hints);
}

static void draw(void *self, struct frame *frame)
{
    struct profile_screen *const screen = self;
    struct canvas canvas = frame->canvas;
    if (screen->shows_help) {
        draw_help(screen, canvas);
        return;
    }
    if (!is_ready(screen)) {
        draw_loading(screen, canvas);
        return;
    }
    if (!screen->has_opened) {
        const profile_list *const profiles = profiles_of(screen);
        screen->page = profiles->count > 1 ? LAUNCHES : first_page_of(profiles->items[0]);
        screen->has_opened = true;
    }
    const struct canvas title = canvas_take_top(&canvas, 1);
    struct page_view view = view_of(screen);
    draw_footer(screen, &view, &canvas);
    if (has_data(view.profile, screen->page))
        PAGES[screen->page]->draw(&view, canvas);
    else
        chrome_placeholder(canvas, wording_section_hint((enum profile_section)screen->page));
    if (screen->page == LAUNCHES && view.state->row >= 0)
        show_profile(screen, (size_t)view.state->row);
    view = view_of(screen);
    draw_title(&view, screen->current, title);
}

static void step_profile(struct profile_screen *screen, bool forward)
{
    const size_t count = profiles_of(screen)->count;
    show_profile(screen, (screen->current + (forward ? 1 : count - 1)) % count);
    screen->states[LAUNCHES] = (struct page_state){.list.selected = (int)screen->current};
}

static void act(struct profile_screen *screen, int action)
{
    const struct page *const page = PAGES[screen->page];
    const struct page_view view = view_of(screen);
    const bool shown = has_data(view.profile, screen->page);
    struct prompt *const filter = &view.state->filter;
    if (action >= PAGE_FIRST_SECTION)
        screen->page = action - PAGE_FIRST_SECTION;
    else if (action == PAGE_PREVIOUS_PROFILE || action == PAGE_NEXT_PROFILE)
        step_profile(screen, action == PAGE_NEXT_PROFILE);
    else if (action == ACTION_FILTER && shown && page->filters)
        prompt_open(filter, "filter", "");
    else if (action == ACTION_BACK && *filter->text)
        *filter = (struct prompt){0};
    else if (action == ACTION_OPEN && screen->page == LAUNCHES)
        screen->page = first_page_of(view.profile);
    else if (shown && ((page->act && page->act(&view, action)) || page_act(view.state, action)))
        return;
    else if (action == PAGE_LAUNCHES || action == ACTION_BACK)
        screen->page =
            action == PAGE_LAUNCHES || view.profiles->count > 1 ? LAUNCHES : SECTION_BASIC;
}

static enum screen_reply press(void *self, int key)
{
    struct profile_screen *const screen = self;
    struct prompt *const filter = &screen->states[screen->page].filter;
    if (filter->question) {
        if (prompt_press(filter, key) == PROMPT_CANCELLED)
            *filter = (struct prompt){0};
        return SCREEN_STAY;
    }
    const int own = keymap_action(&KEYMAP, key);
    const int action = own != ACTION_NONE ? own : keymap_action(&KEYMAP_COMMON, key);
    if (action == ACTION_QUIT || action == ACTION_REDRAW)
        return action == ACTION_QUIT ? SCREEN_QUIT : SCREEN_REPAINT;
    if (screen->shows_help && list_scroll(&screen->help_scroll, action))
        return SCREEN_STAY;
    const bool acts = screen->has_opened && (!screen->shows_help || action >= PAGE_LAUNCHES);
    screen->shows_help = action == ACTION_HELP && !screen->shows_help;
    if (acts)
        act(screen, action);
    return SCREEN_STAY;
}

struct screen profile_screen_open(const struct profile_loader *loader)
{
    static const struct screen_ops OPS = {draw, press};
    struct profile_screen *const screen = memory_new(1, sizeof *screen);
    screen->loader = loader;
    return (struct screen){&OPS, screen};
}

void profile_screen_close(struct screen screen)
{
    free(screen.self);
}
