/* Could a log group be about this run? A wrong match would give a wrong, confident verdict. */
#pragma once

#include "model/run/session.h"

/* 0 if anything contradicts it; otherwise the higher, the more speaks for it. */
int log_match_score(const struct log_group *group, const struct source *log, const struct run *run);

/* Nothing that says who logged it contradicts the run's source. */
bool log_sender_matches(const struct log_group *group, const struct run *run);

/* The log lies in the folder that holds the run's scope_stats/. */
bool log_is_beside_run(const struct source *log, const struct run *run);

/* The log lies in a folder such as rank1/d7/, which is of one dispatch. */
bool log_is_of_one_dispatch(const struct source *log);
