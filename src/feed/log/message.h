/*
 * One log message, searched with no regard to spaces. Wrapping moves and drops spaces and may
 * break a word, so a phrase is found however its line was folded.
 */
#pragma once

#include "base/figure.h"
#include "feed/lines.h"

enum {
    MESSAGE_LIMIT = 2048
}; /* the runtime's are far shorter; the rest is dropped */

struct message {
    char text[MESSAGE_LIMIT + 1];
    size_t length;
    char squeezed[MESSAGE_LIMIT + 1];
    uint16_t origins[MESSAGE_LIMIT]; /* where each squeezed byte is in `text` */
    size_t squeezed_length;
};

void message_clear(struct message *message);
void message_add(struct message *message, struct line more);

/* Where a phrase is in `text`; both are NULL if it is not there. */
struct place {
    const char *start;
    const char *after;
};

struct place message_find(const struct message *message, const char *phrase);
bool message_has(const struct message *message, const char *phrase);

/* Reads a decimal or 0x number after any spaces, and moves `*text` past it. Negative is UNKNOWN. */
int64_t message_read_number(const char **text);
int64_t message_number_after(const struct message *message, const char *phrase);
