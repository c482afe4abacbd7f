/* Could a log's incident be about this run? A wrong match would give a wrong, confident verdict. */
#pragma once

#include "model/run/session.h"

/* 0 if anything contradicts it; otherwise the higher, the more speaks for it. */
int fit_score(const struct incident *incident, const struct source *log, const struct run *run);

/* Nothing that says who spoke contradicts the run's source. */
bool fit_speaker(const struct incident *incident, const struct run *run);

/* The log lies in the folder that holds the run's scope_stats/. */
bool fit_is_beside(const struct source *log, const struct run *run);
