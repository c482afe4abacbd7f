/* Any bytes as an operator profile: read in pieces, reported both ways, and drawn on every page. */
#include <json.h>

#include "fuzz/fuzz.h"
#include "output/profile/profile_report.h"
#include "profile/read/parser.h"
#include "tui/profile/page.h"

static bool read_profile(struct profile *profile, const char *bytes, size_t size)
{
    struct error error;
    struct profile_parser *const parser =
        profile_parser_new(profile, size % 2 ? UNKNOWN : (int64_t)size);
    const size_t piece = 1 + size % 509;
    bool fine = true;
    for (size_t at = 0; fine && at < size; at += piece)
        fine =
            profile_parser_add(parser, bytes + at, size - at < piece ? size - at : piece, &error);
    fine = fine && profile_parser_end(parser, &error);
    while (fine && profile_parser_finish_step(parser))
        continue;
    profile_parser_free(parser);
    if (fine)
        profile_parser_summarise(profile);
    return fine;
}

/* The caller frees it. */
static char *safe_report(void (*report)(FILE *, const profile_list *), const profile_list *profiles)
{
    char *text = NULL;
    size_t length = 0;
    FILE *const stream = open_memstream(&text, &length);
    report(stream, profiles);
    fclose(stream);
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)text[i] < ' ' && text[i] != '\n')
            abort();
    }
    return text;
}

static void visit(const struct page *page, const profile_list *profiles, size_t seed)
{
    static const int ACTIONS[] = {ACTION_RIGHT, ACTION_DOWN,      PAGE_NEXT_EVENT, ACTION_OPEN,
                                  ACTION_LAST,  ACTION_SORT_NEXT, PAGE_NEXT_CHOICE};
    struct grid grid = {0};
    struct page_state state = {0};
    const struct page_view view = {profiles->items[0], profiles, &(string_list){0}, &state};
    page->draw(&view, grid_reset(&grid, 20, 3));
    for (size_t i = 0; i < COUNT_OF(ACTIONS); i++) {
        if (!page->act || !page->act(&view, ACTIONS[i]))
            page_act(&state, ACTIONS[i]);
        if ((i + seed) % 3 == 0)
            page->draw(&view, grid_reset(&grid, 20 + (int)(seed % 90), 3 + (int)(seed % 17)));
    }
    grid_free(&grid);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    profile_list profiles = {0};
    const struct profile_origin origin = {
        .path = memory_copy_text("input"), .device = UNKNOWN, .launch = UNKNOWN};
    ARRAY_PUSH(&profiles, profile_new(origin));
    profile_parser_recognise((const char *)data, size);
    if (read_profile(profiles.items[0], (const char *)data, size)) {
        char *const json = safe_report(profile_report_json, &profiles);
        json_object *const parsed = json_tokener_parse(json);
        if (!parsed)
            abort();
        json_object_put(parsed);
        free(json);
        free(safe_report(profile_report_text, &profiles));
        for (enum profile_section section = 0; section < SECTION_COUNT; section++) {
            if (profile_has(profiles.items[0], section))
                visit(PAGES[section], &profiles, size);
        }
    }
    profile_list_free(&profiles);
    return 0;
}
