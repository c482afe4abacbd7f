#include "model/event/checkup.h"

#include "base/text.h"

void findings_add(findings *list, enum finding_level level, const char *topic, const char *fix,
                  const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(list, (struct finding){level, topic, text_copy_safe(buffer_text(&text)),
                                      text_copy_safe(fix)});
    buffer_free(&text);
}

static bool has_problem(const findings *list)
{
    ARRAY_EACH (finding, list)
        if (finding->level == FINDING_PROBLEM)
            return true;
    return false;
}

enum checkup_result checkup_result(const struct checkup *checkup)
{
    bool some = false;
    bool all = !has_problem(&checkup->host);
    ARRAY_EACH (subject, &checkup->subjects) {
        some |= subject->is_readable;
        all &= subject->is_readable && !has_problem(&subject->findings);
        ARRAY_EACH (capability, &subject->capabilities)
            all &= capability->availability != UNAVAILABLE;
    }
    return !some ? CHECKUP_NOTHING_READABLE : all ? CHECKUP_ALL_READABLE : CHECKUP_PART_READABLE;
}

static void free_findings(findings *list)
{
    ARRAY_EACH (finding, list) {
        free(finding->text);
        free(finding->fix);
    }
    ARRAY_FREE(list);
}

static void free_names(missing_name_list *names)
{
    ARRAY_EACH (name, names)
        string_list_free(&name->looked_for);
    ARRAY_FREE(names);
}

void checkup_free(struct checkup *checkup)
{
    ARRAY_EACH (subject, &checkup->subjects) {
        ARRAY_EACH (capability, &subject->capabilities)
            free_names(&capability->names);
        ARRAY_FREE(&subject->capabilities);
        ARRAY_FREE(&subject->devices);
        free_names(&subject->other_names);
        free_findings(&subject->findings);
        free(subject->name);
        free(subject->library);
        free(subject->build_id);
    }
    ARRAY_FREE(&checkup->subjects);
    free_findings(&checkup->host);
}
