/* The profiler's advice: each line once, without its number. */
#include <string.h>

#include "profile/read/section.h"

enum {
    ADVICE_LIMIT = 1024
};

static const char *skip_numbering(const char *line)
{
    const char *const mark = line + strspn(line, "0123456789");
    if (mark > line && (mark[0] == ')' || (mark[0] == '.' && mark[1] == ' ')))
        return mark + 1 + strspn(mark + 1, " ");
    return line;
}

static void add_line(struct profile *profile, const char *line)
{
    if (!*line || profile->advice.count == ADVICE_LIMIT || string_list_has(&profile->advice, line))
        return;
    ARRAY_PUSH(&profile->advice, memory_copy_text(line));
    if (profile->advice.count == ADVICE_LIMIT)
        profile_note(profile, "only the first %d lines of advice are kept", ADVICE_LIMIT);
}

static void add_text(struct profile *profile, json_object *string)
{
    if (!json_object_is_type(string, json_type_string))
        return;
    char *const text = memory_copy_text(json_object_get_string(string));
    for (char *rest = text; rest;) {
        char *const line = line_from_text(strsep(&rest, "\n"));
        add_line(profile, skip_numbering(line));
        free(line);
    }
    free(text);
}

void section_read_advice(struct profile *profile, const json_object *object)
{
    json_object *const advice = field_of(object, "advice");
    if (advice)
        profile->has_advice = true;
    add_text(profile, advice);
    LIST_EACH (entry, advice)
        add_text(profile, entry);
}
