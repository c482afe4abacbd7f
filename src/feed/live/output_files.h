/*
 * The scope stats files of a process whose runs can't be followed in memory. They are looked for
 * where the process may write them, and each that is newer than the process is read as a file.
 */
#pragma once

#include "base/string_list.h"
#include "feed/follow/tail.h"
#include "runtime/process/process.h"

struct output_files {
    struct sink sink;
    int64_t since;       /* when the process started, by CLOCK_REALTIME */
    string_list folders; /* kept, since files are wanted most when the process has gone */
    ARRAY(struct tail *) tails;
    size_t next; /* the tail that this round is at */
    int64_t round_due;
    uint64_t instances;
    bool (*wants)(void *context, const char *prefix); /* NULL takes the files of every prefix */
    void *wants_context;
};

/* Starts with the folders in its arguments and its working folder. */
struct output_files *output_files_new(const struct process *process, int64_t since,
                                      struct sink sink);
void output_files_free(struct output_files *files);

/* An absolute path, as the process sees it. It is searched before those added earlier. */
void output_files_add_folder(struct output_files *files, const struct process *process,
                             const char *folder);

/* Makes the next step look for files at once. */
void output_files_hurry(struct output_files *files);

/* FEED_BUSY, FEED_WAITING, or FEED_FAILED if the sink has. A bad file is only warned of. */
enum feed_state output_files_step(struct output_files *files, struct error *error);
