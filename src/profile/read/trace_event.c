#include "profile/read/trace_event.h"

#include "profile/spread.h"

static const struct json_slice NOTHING = {"", 0};

bool trace_event_parse(struct json_slice text, struct trace_event *event)
{
    *event = (struct trace_event){text.length, 0,       MISSING, MISSING, NOTHING,
                                  NOTHING,     NOTHING, NOTHING, NOTHING, NOTHING};
    struct member_scan scan = scan_members(text);
    while (scan_next_member(&scan)) {
        if (!scan.is_string && scan_equals(scan.value, "null"))
            continue;
        if (scan_equals(scan.key, "ph") && scan.value.length == 1)
            event->phase = scan.value.start[0];
        else if (scan_equals(scan.key, "ts"))
            event->time = scan_number(scan.value);
        else if (scan_equals(scan.key, "dur"))
            event->duration = scan_number(scan.value);
        else if (scan_equals(scan.key, "name"))
            event->name = scan.value;
        else if (scan_equals(scan.key, "pid"))
            event->process = scan.value;
        else if (scan_equals(scan.key, "tid"))
            event->thread = scan.value;
        else if (scan_equals(scan.key, "id"))
            event->id = scan.value;
        else if (scan_equals(scan.key, "cname"))
            event->colour = scan.value;
        else if (scan_equals(scan.key, "args") && !scan.is_string)
            event->arguments = scan.value;
    }
    return !scan.broken;
}

struct trace_arguments trace_event_arguments(const struct trace_event *event)
{
    struct trace_arguments arguments = {NOTHING, NOTHING, NOTHING, NOTHING};
    for (struct member_scan scan = scan_members(event->arguments); scan_next_member(&scan);) {
        if (!scan.is_string && isnan(scan_number(scan.value)))
            continue;
        if (scan_equals(scan.key, "pc_addr"))
            arguments.address = scan.value;
        else if (scan_equals(scan.key, "code"))
            arguments.code = scan.value;
        else if (scan_equals(scan.key, "detail"))
            arguments.detail = scan.value;
        else if (scan_equals(scan.key, "name"))
            arguments.name = scan.value;
    }
    return arguments;
}
