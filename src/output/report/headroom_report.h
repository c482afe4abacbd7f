/* A healthy job's headroom, in the text and JSON reports. */
#pragma once

#include "model/summary/headroom_survey.h"
#include "output/report/json_values.h"

/* Writes nothing unless the session's runs are healthy. */
void headroom_write_text(FILE *out, const struct session *session);

/* Each is NULL, json-c's null, unless those runs are healthy. */
json_object *headroom_json_of_session(const struct session *session);
json_object *headroom_json_of_source(const struct source *source);
