/* Runs bytes through a decoder into a session, and then asks the session everything. */
#pragma once

#include "feed/decoder.h"
#include "model/run/session.h"

void fuzz_decode(struct session *session, const struct decoder_ops *ops, const char *bytes,
                 size_t length);

/* Aborts if a level is out of bounds or a run with an open scope is called finished. */
void fuzz_query(struct session *session);
