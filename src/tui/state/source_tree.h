/*
 * The files under --source-dir. A site gives only a file's name, perhaps cut short, so names are
 * matched against an index, and never used as paths.
 */
#pragma once

#include <stdbool.h>

#include "base/array.h"

struct source_tree;

struct excerpt {
    const char *path;    /* NULL if no readable file has that name */
    int namesakes;       /* other files that have it too */
    int line;            /* the site's, from 1 */
    ARRAY(char *) lines; /* the whole file, as safe text */
};

struct source_tree *source_tree_new(const char *directory);
void source_tree_free(struct source_tree *tree);

/* Indexes for a few milliseconds a call, and is NULL until that is done. Good until the next. */
const struct excerpt *source_tree_find(struct source_tree *tree, const char *site);
