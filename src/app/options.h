/* What the user asked for. cli/command_line.h fills it in. */
#pragma once

#include "base/array.h"
#include "model/event/settings.h"
#include "runtime/layout/extra_names.h"

enum command {
    COMMAND_WATCH,
    COMMAND_RECORD,
    COMMAND_REPORT,
    COMMAND_DIFF,
    COMMAND_EXPORT,
    COMMAND_SERVE,
    COMMAND_PROFILE,
    COMMAND_DOCTOR,
    COMMAND_COUNT
};

typedef ARRAY(const char *) words;

struct number_range {
    int64_t first;
    int64_t last; /* 0 if none was given */
};

struct options {
    enum command command;
    bool help;
    bool version;
    struct settings settings;

    /* What to read. */
    words paths;
    words logs;
    words layout_files;
    extra_names layout; /* what they hold */
    words names;
    int64_t pid;       /* or 0 */
    const char *hosts; /* separated by commas; this and the other strings may be NULL */
    const char *ssh;
    const char *remote_path;
    char *const *job; /* the command after --, ended by NULL */
    const char *since;
    const char *until;
    struct number_range runs;
    bool follow;
    bool once;
    bool tap;

    /* The screen. */
    int64_t delay;
    bool ascii;
    bool no_color;
    const char *source_dir;

    /* What to write. */
    bool json;
    bool html;
    double fail_over; /* negative if not given */
    const char *output;
    bool force;
    bool append;
    int64_t max_size; /* or 0 */
    int64_t keep;     /* or 0 */
    const char *on_failure;
    int64_t hook_timeout; /* or 0 */
    const char *export_format;
    const char *listen;
    int64_t peak_window; /* or 0 */
};
