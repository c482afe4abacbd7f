/* Totals for each site at each place in the nesting: a site under two parents is two nodes. */
#pragma once

#include "base/array.h"
#include "model/run/run_totals.h"

#define NO_NODE UINT32_MAX

struct site_totals {
    int64_t count;                   /* scopes begun */
    int64_t total[RING_RESOURCES];   /* scope_alloc, summed over closed scopes */
    int64_t largest[RING_RESOURCES]; /* and its maximum; UNKNOWN if none */
    int64_t peak[RESOURCE_COUNT];    /* the highest level at the site's boundaries */
    int64_t peak_record[RESOURCE_COUNT];
};

struct site_node {
    uint32_t parent;
    uint32_t first_child; /* children are in order of first appearance */
    uint32_t last_child;
    uint32_t next_sibling;
    uint16_t site;
    uint8_t depth;
    uint8_t ring;
    struct site_totals totals;
};

struct site_tree {
    ARRAY(struct site_node) nodes;  /* node 0 is no site: its children are the outermost ones */
    uint32_t open[DEPTH_LIMIT + 1]; /* the node of each open scope */
    uint32_t *slots;                /* open addressing, by parent and site */
    size_t slot_count;
};

/* One site on one ring, wherever it is nested. */
struct site_row {
    uint16_t site;
    uint8_t ring;
    struct site_totals totals;
};

void site_tree_add(struct site_tree *tree, const struct run_totals *after,
                   const struct sample *sample);
uint32_t site_tree_child(const struct site_tree *tree, uint32_t parent, uint16_t site);

/* Ordered by site, then ring. The caller frees the rows. */
struct site_row *site_tree_rows(const struct site_tree *tree, size_t *count);
struct site_tree site_tree_copy(const struct site_tree *tree);
void site_tree_free(struct site_tree *tree);
