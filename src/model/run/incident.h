/* The facts that one log gives about one run, kept apart from those of other ranks and runs. */
#pragma once

#include "base/array.h"
#include "model/event/fact.h"
#include "model/event/record.h"

struct run;

struct incident {
    ARRAY(struct fact) facts;    /* their text is owned, and safe */
    uint64_t serial;             /* within its log */
    int64_t time;                /* when its latest fact was observed, or UNKNOWN */
    int64_t agreed[FIELD_COUNT]; /* speaker, epoch, ring, codes: what every fact must agree on */

    struct run *run;     /* where it was placed, or NULL */
    size_t fits;         /* how many runs it fits equally well */
    bool contested;      /* a different failure fits its run as well */
    bool had_candidates; /* the session has runs that it might have been about */
};

typedef ARRAY(struct incident *) incident_list;

/* Adds a fact to the incident that it continues, or to a new one. */
void incidents_add_fact(incident_list *incidents, const struct fact *fact, int64_t time);
void incident_free(struct incident *incident);

const struct fact *incident_find(const struct incident *incident, enum fact_kind kind);

/* The fact that says what went wrong, or NULL if there are only codes or warnings. */
const struct fact *incident_cause(const struct incident *incident);
bool incident_is_failure(const struct incident *incident);
bool incident_is_harmless(const struct incident *incident); /* counts that match, and no more */

/* Could they be two parts of one story, such as the host's and the device's? */
bool incidents_agree(const struct incident *a, const struct incident *b);
bool incidents_have_same_cause(const struct incident *a, const struct incident *b);
