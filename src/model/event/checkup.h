/* What `scopetop doctor` found: what can be read of a host, its processes or a library file. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/string_list.h"

enum finding_level {
    FINDING_FINE,
    FINDING_NOTE,    /* worth knowing, but nothing that could be read is lost */
    FINDING_PROBLEM, /* something can't be read */
};

struct finding {
    enum finding_level level;
    const char *topic; /* a word for programs: "permission" */
    char *text;
    char *fix; /* or NULL */
};

typedef ARRAY(struct finding) findings;

/* A row of the table of names that a build does not have. */
struct missing_name {
    const char *key;
    string_list looked_for;
    bool is_misshapen; /* the name is there, but not with a type that can be read */
};

typedef ARRAY(struct missing_name) missing_name_list;

enum availability {
    AVAILABLE,
    UNAVAILABLE,
    NOT_ON_THIS_PLATFORM,
};

struct capability_check {
    const char *key;
    const char *label;
    enum availability availability;
    const char *loss;  /* these three are NULL if it is available */
    const char *needs; /* the label of another capability that it fails for, or NULL */
    const char *fix;
    missing_name_list names;
};

/* A library file, or a process with one copy of the runtime. */
struct subject {
    int64_t pid;   /* UNKNOWN for a file */
    char *name;    /* the command, or the path */
    char *library; /* this and the next two may be NULL */
    char *build_id;
    const char *platform;
    ARRAY(int64_t) devices;
    findings findings;
    ARRAY(struct capability_check) capabilities; /* none if the library can't be read at all */
    missing_name_list other_names; /* missing too, but no capability depends on them */
    bool is_readable;              /* in part, at least */
};

struct checkup {
    findings host; /* none unless the whole host was checked */
    ARRAY(struct subject) subjects;
};

enum checkup_result {
    CHECKUP_ALL_READABLE,
    CHECKUP_PART_READABLE,
    CHECKUP_NOTHING_READABLE,
};

/* Both texts are copied and made safe to show. `fix` may be NULL. */
void findings_add(findings *list, enum finding_level level, const char *topic, const char *fix,
                  const char *format, ...) PRINTF_LIKE(5);

enum checkup_result checkup_result(const struct checkup *checkup);
void checkup_free(struct checkup *checkup);
