#include "tui/state/sites_so_far.h"

#include "model/run/source.h"

enum {
    LEAST_SPACING = 1 << 14,
    SLICE_RECORDS = 1 << 12,    /* about a millisecond of work */
    CHECKPOINT_NODES = 1 << 17, /* in all checkpoints together: some 20 MiB */
};

static void thin_checkpoints(struct sites_so_far *sites)
{
    size_t kept = 0;
    sites->spacing *= 2;
    ARRAY_EACH (checkpoint, &sites->checkpoints) {
        if (checkpoint->records % sites->spacing == 0)
            sites->checkpoints.items[kept++] = *checkpoint;
        else
            site_tree_free(&checkpoint->tree);
    }
    sites->checkpoints.count = kept;
}

static void keep_checkpoint(struct sites_so_far *sites)
{
    const struct site_checkpoint *const current = &sites->current;
    if (current->records % sites->spacing != 0 ||
        (sites->checkpoints.count > 0 &&
         ARRAY_LAST(&sites->checkpoints).records >= current->records))
        return;
    ARRAY_PUSH(&sites->checkpoints,
               (struct site_checkpoint){current->records, site_tree_copy(&current->tree)});
    if (sites->checkpoints.count * current->tree.nodes.count > CHECKPOINT_NODES)
        thin_checkpoints(sites);
}

/*
 * Goes to the last checkpoint at or before `records`, or else to where the run's history starts,
 * unless `current` is already closer.
 */
static void start_nearby(struct sites_so_far *sites, const struct run *run, int64_t records)
{
    struct site_checkpoint nearest = {history_first_record(run), run->folded_sites};
    ARRAY_EACH (checkpoint, &sites->checkpoints) {
        if (checkpoint->records > nearest.records && checkpoint->records <= records)
            nearest = *checkpoint;
    }
    if (sites->current.records <= records && sites->current.records >= nearest.records)
        return;
    site_tree_free(&sites->current.tree);
    sites->current = (struct site_checkpoint){nearest.records, site_tree_copy(&nearest.tree)};
}

bool sites_so_far_seek(struct sites_so_far *sites, const struct run *run, int64_t records)
{
    if (sites->spacing == 0 || sites->source != run->source->key || sites->run != run->order) {
        sites_so_far_free(sites);
        *sites = (struct sites_so_far){
            .source = run->source->key, .run = run->order, .spacing = LEAST_SPACING};
    }
    start_nearby(sites, run, records);

    struct site_checkpoint *const current = &sites->current;
    const int64_t end = figure_min(records, current->records + SLICE_RECORDS);
    while (current->records < end) {
        const int64_t stop =
            figure_min(end, (current->records / sites->spacing + 1) * sites->spacing);
        run_add_to_sites(run, current->records, stop, &current->tree);
        current->records = stop;
        keep_checkpoint(sites);
    }
    return current->records == records;
}

void sites_so_far_free(struct sites_so_far *sites)
{
    ARRAY_EACH (checkpoint, &sites->checkpoints)
        site_tree_free(&checkpoint->tree);
    ARRAY_FREE(&sites->checkpoints);
    site_tree_free(&sites->current.tree);
    *sites = (struct sites_so_far){0};
}
