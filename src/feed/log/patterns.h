/* Recognises the runtime's and the driver's messages, and reads each into a log entry. */
#pragma once

#include "feed/log/keywords.h"
#include "feed/log/message.h"
#include "model/event/log_entry.h"

struct pattern;

/* Adds a phrase of each message, for the scanner to look for. */
void patterns_add_keywords(struct keywords *keywords, int tag);

/* NULL if the message is none that we read. */
const struct pattern *pattern_find(const struct message *message);

/* Nothing that we read of it can be on a following line. */
bool pattern_is_complete(const struct pattern *pattern, const struct message *message);

/*
 * `pattern` may be NULL, as an unknown error is an entry too. False if the message gives none. The
 * entry's text points into the message.
 */
bool pattern_read(const struct pattern *pattern, const struct message *message,
                  struct log_entry *entry);
