#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/figure.h"
#include "base/text.h"
#include "output/report/doctor.h"
#include "output/report/text_wrap.h"

#define INDENT "           "

static void write_fix(FILE *out, const char *fix)
{
    if (fix)
        text_wrap(out, INDENT "Fix: ", fix);
}

static void write_findings(FILE *out, const findings *list)
{
    static const char *const LEADS[] = {[FINDING_FINE] = "  ok       ",
                                        [FINDING_NOTE] = "  note     ",
                                        [FINDING_PROBLEM] = "  PROBLEM  "};
    ARRAY_EACH (finding, list) {
        text_wrap(out, LEADS[finding->level], finding->text);
        write_fix(out, finding->fix);
    }
}

/* As --layout takes them, so that a line can be copied and corrected. */
static void write_names(FILE *out, const missing_name_list *names)
{
    ARRAY_EACH (name, names)
        ARRAY_EACH (path, &name->looked_for)
            fprintf(out, INDENT "  %s = %s%s\n", name->key, *path,
                    name->is_misshapen ? "  # can't be read with its type" : "");
}

/* Lists those that need no more than their name: the available, or the ones that lack `needs`. */
static void write_labels(FILE *out, const struct subject *subject, const char *lead,
                         enum availability availability, const char *ending)
{
    struct buffer labels = {0};
    ARRAY_EACH (capability, &subject->capabilities)
        if (capability->availability == availability && !capability->fix)
            buffer_format(&labels, "%s%s", labels.length ? ", " : "", capability->label);
    if (labels.length > 0) {
        buffer_add_text(&labels, ending);
        text_wrap(out, lead, buffer_text(&labels));
    }
    buffer_free(&labels);
}

static bool have_same_keys(const missing_name_list *a, const missing_name_list *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->items[i].key == b->items[i].key;
    return same;
}

/* `above` is the one that was written last, or NULL. */
static void write_capability(FILE *out, const struct capability_check *capability,
                             const struct capability_check *above)
{
    char *text = memory_format("%s: %s", capability->label, capability->loss);
    text_wrap(out, capability->availability == UNAVAILABLE ? "  MISSING  " : "  note     ", text);
    free(text);
    const bool has_same_fix = above && above->fix == capability->fix;
    if (has_same_fix && have_same_keys(&above->names, &capability->names)) {
        fputs(INDENT "Looked for the same names, and the fix is the same.\n", out);
        return;
    }
    if (capability->names.count > 0)
        fputs(INDENT "Looked for:\n", out);
    write_names(out, &capability->names);
    write_fix(out, has_same_fix ? "as above" : capability->fix);
}

static void write_build(FILE *out, const struct subject *subject)
{
    const struct capability_check *above = NULL;
    write_labels(out, subject, "  ok       ", AVAILABLE, "");
    ARRAY_EACH (capability, &subject->capabilities)
        if (capability->fix) {
            write_capability(out, capability, above);
            above = capability;
        }
    write_labels(out, subject, "  MISSING  ", UNAVAILABLE, ": these need what is missing above");
    write_labels(out, subject, "  note     ", NOT_ON_THIS_PLATFORM, ": not on this platform");
}

static void write_heading(FILE *out, const struct subject *subject)
{
    if (figure_known(subject->pid))
        fprintf(out, "\nProcess %" PRId64 ": %s\n", subject->pid, subject->name);
    else
        fputs("\nLibrary\n", out);
    if (!subject->library)
        return;
    fprintf(out, "  %s\n  platform %s, build id %s", subject->library,
            subject->platform ? subject->platform : "unknown",
            subject->build_id ? subject->build_id : "unknown");
    const size_t count = subject->devices.count;
    if (count > 0)
        fprintf(out, ", device%s", text_plural((int64_t)count));
    ARRAY_EACH (device, &subject->devices)
        fprintf(out, " %" PRId64, *device);
    fputs("\n", out);
}

/* The ranks of a job share a build, which is described once. */
static const struct subject *first_with_build(const struct checkup *checkup,
                                              const struct subject *subject)
{
    const struct subject *first = checkup->subjects.items;
    while (first < subject && !(first->build_id && subject->build_id &&
                                strcmp(first->build_id, subject->build_id) == 0))
        first++;
    return first;
}

/* The last step of a path that names something. --json has the whole paths. */
static const char *last_name(const char *path)
{
    const char *name = path;
    for (const char *dot = path; (dot = strchr(dot, '.'));)
        if (!strchr("[*", *++dot))
            name = dot;
    return name;
}

static void write_other_names(FILE *out, const struct subject *subject)
{
    if (subject->other_names.count == 0)
        return;
    fprintf(out, "\nFor a bug report, other names that build %.8s lacks (none has them all):\n",
            subject->build_id ? subject->build_id : "unknown");
    struct buffer words = {0};
    ARRAY_EACH (name, &subject->other_names) {
        const char *previous = "";
        buffer_format(&words, "%s%s", words.length ? " " : "", name->key);
        ARRAY_EACH (path, &name->looked_for) {
            if (strcmp(last_name(*path), previous) != 0)
                buffer_format(&words, "%c%s", *previous ? '|' : ':', last_name(*path));
            previous = last_name(*path);
        }
    }
    text_wrap(out, "  ", buffer_text(&words));
    buffer_free(&words);
}

void doctor_text_write(FILE *out, const struct checkup *checkup, const char *about)
{
    static const char *const CONCLUSIONS[] = {
        [CHECKUP_ALL_READABLE] = "All that this platform allows can be read.",
        [CHECKUP_PART_READABLE] = "A part can't be read: see PROBLEM and MISSING below.",
        [CHECKUP_NOTHING_READABLE] = "Nothing can be read: see below."};
    fprintf(out, "%s\n%s\n", about, CONCLUSIONS[checkup_result(checkup)]);
    if (checkup->host.count > 0)
        fputs("\nThis host, and this shell's variables\n", out);
    write_findings(out, &checkup->host);
    ARRAY_EACH (subject, &checkup->subjects) {
        const struct subject *first = first_with_build(checkup, subject);
        write_heading(out, subject);
        if (first == subject)
            write_build(out, subject);
        else
            fprintf(out, INDENT "the same build as process %" PRId64 "\n", first->pid);
        write_findings(out, &subject->findings);
    }
    ARRAY_EACH (subject, &checkup->subjects)
        if (first_with_build(checkup, subject) == subject)
            write_other_names(out, subject);
}
