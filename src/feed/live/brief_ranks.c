#include "feed/live/brief_ranks.h"

#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "feed/run_path.h"

enum {
    WATCHED_LIMIT = 1024
};

static char *rank_folder(const char *prefix)
{
    char *const file = memory_format("%s/scope_stats/scope_stats.jsonl", prefix);
    char *const folder =
        run_path_rank(prefix) >= 0 ? run_path_parse(file).source : memory_copy_text(prefix);
    free(file);
    return folder;
}

void brief_ranks_note(struct brief_ranks *ranks, const char *prefix)
{
    char *const folder = rank_folder(prefix);
    if (ranks->watched.count == WATCHED_LIMIT || string_list_has(&ranks->watched, folder))
        free(folder);
    else
        ARRAY_PUSH(&ranks->watched, folder);
}

/* Where some ranks were seen, any other file is taken only if it is of a rank beside them. */
static bool is_wanted(void *context, const char *prefix)
{
    const struct brief_ranks *const ranks = context;
    char *const folder = rank_folder(prefix);
    char *const parent = path_join(folder, "..");
    bool is_beside = ranks->watched.count == 0;
    bool was_watched = false;
    ARRAY_EACH (watched, &ranks->watched) {
        char *const its_parent = path_join(*watched, "..");
        was_watched |= path_is_same_file(*watched, folder);
        is_beside |= run_path_rank(prefix) >= 0 && path_is_same_file(its_parent, parent);
        free(its_parent);
    }
    free(parent);
    free(folder);
    return is_beside && !was_watched;
}

/* Our own arguments hold the command's, and our working folder is the one that it started in. */
static void start_search(struct brief_ranks *ranks, int64_t since, struct sink sink)
{
    /* File times come from the kernel's tick, and so lag a little. */
    const int64_t age = clock_now() - since + 20 * MILLISECOND;
    struct process self;
    if (!process_open(&self, getpid()))
        return;
    ranks->files = output_files_new(&self, clock_read(CLOCK_REALTIME) - age, sink);
    ranks->files->wants = is_wanted;
    ranks->files->wants_context = ranks;
    if (ranks->watched.count > 0) {
        char *const parent = path_join(ranks->watched.items[0], "..");
        char *const real = realpath(parent, NULL);
        if (real)
            output_files_add_folder(ranks->files, &self, real);
        free(real);
        free(parent);
    }
    process_close(&self);
}

enum feed_state brief_ranks_step(struct brief_ranks *ranks, int64_t since, struct sink sink,
                                 struct error *error)
{
    if (!ranks->files && !ranks->is_done)
        start_search(ranks, since, sink);
    if (!ranks->files || ranks->is_done)
        return FEED_DONE;
    const enum feed_state state = output_files_step(ranks->files, error);
    ranks->files->round_due = INT64_MAX;
    if (state != FEED_WAITING)
        return state;
    ranks->is_done = true;
    const size_t count = ranks->files->tails.count;
    return count == 0 ||
                   sink_warn(sink, error,
                             "read %zu scope stats file%s, written during the job by no process "
                             "that lived long enough to be watched",
                             count, text_plural((int64_t)count))
               ? FEED_DONE
               : FEED_FAILED;
}

void brief_ranks_free(struct brief_ranks *ranks)
{
    string_list_free(&ranks->watched);
    output_files_free(ranks->files);
}
