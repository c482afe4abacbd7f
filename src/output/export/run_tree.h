/* Lays runs out in folders as the runtime does: rank0/d3/scope_stats/scope_stats.jsonl. */
#pragma once

#include "model/run/session.h"

struct run_tree_source {
    uint64_t key;
    char *folder;
};

/* A zeroed one is empty. */
struct run_tree {
    ARRAY(struct run_tree_source) sources;
    ARRAY(char *) made; /* the folders and files that did not exist before, oldest first */
};

/* "rank0/d3", apart from every other run's. The caller frees it. */
char *run_tree_folder(struct run_tree *tree, const struct run *run);

/* Makes the folders that lead to a file about to be written. */
bool run_tree_prepare(struct run_tree *tree, const char *path, struct error *error);

/* Removes what was made. */
void run_tree_undo(struct run_tree *tree);
void run_tree_free(struct run_tree *tree);
