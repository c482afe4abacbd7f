#include "profile/read/pipe_names.h"

#include <ctype.h>
#include <strings.h>

#include "base/text.h"

#define WARP_PREFIX "WARP_"
#define SIMT_PREFIX "SIMT_" /* of the instructions that warps run */
#define UNKNOWN_PIPE "OTHER"

static const struct {
    const char *pid;
    const char *name;
} NUMBERED_PIPES[] = {
    {"10", "SCALAR"},   {"20", "SCALARLDST"}, {"30", "VECTOR"},     {"40", "CUBE"},
    {"50", "MTE1"},     {"60", "MTE2"},       {"70", "MTE3"},       {"80", "FIXP"},
    {"90", "FLOWCTRL"}, {"100", "ALL"},       {"110", "CACHEMISS"}, {"120", "USERMARK"},
};

/* Only the colour tells these apart: the same instruction, such as RV_SEND, runs on several. */
static const struct {
    const char *colour;
    const char *name;
} COLOURED_PIPES[] = {
    {"thread_state_unknown", "PUSHQ"},   {"thread_state_running", "RVECEX"},
    {"thread_state_iowait", "RVECLP"},   {"startup", "RVECLD"},
    {"thread_state_runnable", "RVECST"}, {"yellow", "RVECSU"},
};

static bool slice_starts_with(struct json_slice slice, const char *prefix)
{
    return slice.length >= strlen(prefix) && strncasecmp(slice.start, prefix, strlen(prefix)) == 0;
}

const char *pipe_hint(const struct trace_event *event)
{
    if (event->phase != 'X' || event->process.length == 0 ||
        !isdigit((unsigned char)event->process.start[0]))
        return NULL;
    if (slice_starts_with(event->name, SIMT_PREFIX))
        return WARP_PREFIX;
    /* A wait for a flag is yellow on every pipe. */
    if (!scan_equals(event->process, "0") || slice_starts_with(event->name, "WAIT_"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(COLOURED_PIPES); i++) {
        if (scan_equals(event->colour, COLOURED_PIPES[i].colour))
            return COLOURED_PIPES[i].name;
    }
    return NULL;
}

static const char *pipe_with_pid(const char *pid)
{
    for (size_t i = 0; i < COUNT_OF(NUMBERED_PIPES); i++) {
        if (strcmp(pid, NUMBERED_PIPES[i].pid) == 0)
            return NUMBERED_PIPES[i].name;
    }
    return NULL;
}

/* The profiler's spelling of a pipe's name, or NULL if it is not a pipe. */
static const char *pipe_with_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(NUMBERED_PIPES); i++) {
        if (strcasecmp(name, NUMBERED_PIPES[i].name) == 0)
            return NUMBERED_PIPES[i].name;
    }
    for (size_t i = 0; i < COUNT_OF(COLOURED_PIPES); i++) {
        if (strcasecmp(name, COLOURED_PIPES[i].name) == 0)
            return COLOURED_PIPES[i].name;
    }
    return NULL;
}

bool pipe_is_known(const char *pid, const string_list *names)
{
    ARRAY_EACH (name, names) {
        if (pipe_with_name(*name))
            return true;
    }
    return names->count == 0 && pipe_with_pid(pid);
}

static const char *choose_name(const string_list *names, const char *hint)
{
    const char *unhinted = NULL;
    size_t candidates = 0;
    ARRAY_EACH (name, names) {
        if (names->count == 1 || (hint && text_starts_with(*name, hint)))
            return *name;
        if (!text_starts_with(*name, WARP_PREFIX)) {
            unhinted = *name;
            candidates++;
        }
    }
    return candidates == 1 ? unhinted : UNKNOWN_PIPE;
}

const char *pipe_name(const char *pid, const string_list *names, const char *hint)
{
    const char *const given = names->count > 0 ? choose_name(names, hint) : pid;
    const char *const known = names->count > 0 ? pipe_with_name(given) : pipe_with_pid(pid);
    return known ? known : given;
}
