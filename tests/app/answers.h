/* What the text, JSON and HTML reports and the screen each say about one session. */
#pragma once

#include <json.h>

#include "model/run/session.h"

/* The three texts are reduced to their words: no tags, no box lines, and one blank between. */
struct answers {
    char *text;
    char *page;
    char *screen; /* every view in turn, at the end of the input */
    json_object *json;
};

struct answers answers_of(struct session *session, double fail_over);
void answers_free(struct answers *answers);

/* The value at a JSON pointer, as text; "null" for null. Fails the test if there is none. */
const char *answers_field(const struct answers *answers, const char *pointer);
