#include "model/event/sites.h"

#include "base/hash.h"
#include "base/text.h"

static uint32_t *find_slot(const struct sites *sites, const char *name, size_t length)
{
    const size_t mask = sites->slot_count - 1;
    for (size_t at = hash_bytes(HASH_START, name, length) & mask;; at = (at + 1) & mask) {
        if (sites->slots[at] == 0)
            return &sites->slots[at];
        const char *const known = sites->names.items[sites->slots[at] - 1];
        if (strlen(known) == length && memcmp(known, name, length) == 0)
            return &sites->slots[at];
    }
}

static void grow_slots(struct sites *sites)
{
    free(sites->slots);
    sites->slot_count = sites->slot_count ? sites->slot_count * 2 : 16;
    sites->slots = memory_new(sites->slot_count, sizeof *sites->slots);
    for (uint32_t site = 0; site < sites->names.count; site++) {
        const char *const name = sites->names.items[site];
        *find_slot(sites, name, strlen(name)) = site + 1;
    }
}

static bool add_name(struct sites *sites, uint32_t *slot, struct buffer *name, struct error *error)
{
    if (name->length > SITE_NAME_LIMIT)
        return error_set(error, "a site's name is longer than the limit of %d bytes",
                         SITE_NAME_LIMIT);
    if (sites->names.count == SITE_LIMIT)
        return error_set(error, "a run has more than the limit of 65,536 sites");
    ARRAY_PUSH(&sites->names, buffer_release(name));
    *slot = (uint32_t)sites->names.count;
    return true;
}

bool sites_intern(struct sites *sites, const char *name, size_t length, uint16_t *site,
                  struct error *error)
{
    if (sites->names.count * 2 >= sites->slot_count)
        grow_slots(sites);

    /* Nearly every name is safe as it comes, and is found without a copy. */
    uint32_t *slot = find_slot(sites, name, length);
    if (*slot == 0) {
        struct buffer safe = {0};
        text_add_safe(&safe, name, length);
        slot = find_slot(sites, buffer_text(&safe), safe.length);
        const bool found = *slot != 0 || add_name(sites, slot, &safe, error);
        buffer_free(&safe);
        if (!found)
            return false;
    }
    *site = (uint16_t)(*slot - 1);
    return true;
}

bool sites_find(const struct sites *sites, const char *name, uint16_t *site)
{
    const uint32_t slot = sites->slots ? *find_slot(sites, name, strlen(name)) : 0;
    if (slot != 0)
        *site = (uint16_t)(slot - 1);
    return slot != 0;
}

const char *sites_name(const struct sites *sites, uint16_t site)
{
    return site < sites->names.count ? sites->names.items[site] : "?";
}

void sites_free(struct sites *sites)
{
    ARRAY_EACH (name, &sites->names)
        free(*name);
    ARRAY_FREE(&sites->names);
    free(sites->slots);
    *sites = (struct sites){0};
}
