/* One event of a Chrome trace, taken apart in place. */
#pragma once

#include "profile/read/scan.h"

/* A part that the event lacks is empty. Numbers and strings alike are given as their text. */
struct trace_event {
    size_t length; /* of all its text */
    char phase;
    double time; /* microseconds, whatever displayTimeUnit says */
    double duration;
    struct json_slice name;
    struct json_slice process;
    struct json_slice thread;
    struct json_slice id;
    struct json_slice colour;
    struct json_slice arguments; /* an object */
};

struct trace_arguments {
    struct json_slice address;
    struct json_slice code;
    struct json_slice detail;
    struct json_slice name; /* of a process or thread */
};

/* False if the text is not an object. */
bool trace_event_parse(struct json_slice text, struct trace_event *event);
struct trace_arguments trace_event_arguments(const struct trace_event *event);
