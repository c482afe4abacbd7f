/* Turns the events of a Chrome trace (trace.json, or block type 2) into a profile's timeline. */
#pragma once

#include "profile/profile.h"
#include "profile/read/trace_event.h"

struct trace_reader;

struct trace_reader *trace_reader_new(struct profile *profile);
void trace_reader_free(struct trace_reader *reader);

/* Fails only past a limit. */
bool trace_reader_add(struct trace_reader *reader, const struct trace_event *event,
                      struct error *error);

/* After the last event, call this until it is false. Only then does the profile change. */
bool trace_reader_finish_step(struct trace_reader *reader);
