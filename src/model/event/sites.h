/* The names of a run's scope sites ("decoder.cpp:39"), numbered in order of first appearance. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"

enum {
    SITE_LIMIT = 65536,
    SITE_NAME_LIMIT = 1024
};

struct sites {
    ARRAY(char *) names; /* safe text */
    uint32_t *slots;     /* open addressing: a site's number plus one */
    size_t slot_count;
};

/* Finds or adds a name, given as raw bytes. Fails past either limit. */
bool sites_intern(struct sites *sites, const char *name, size_t length, uint16_t *site,
                  struct error *error);
bool sites_find(const struct sites *sites, const char *name, uint16_t *site);
const char *sites_name(const struct sites *sites, uint16_t site);
void sites_free(struct sites *sites);
