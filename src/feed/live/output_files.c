#include "feed/live/output_files.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/path.h"

enum {
    FOLDER_LIMIT = 32,
    VISIT_LIMIT = 1000, /* for each round: a working folder may be a whole home directory */
    FILE_LIMIT = 4096,
    REST_FACTOR = 200, /* the pause after a search, as a multiple of its cost */
};

void output_files_add_folder(struct output_files *files, const struct process *process,
                             const char *folder)
{
    /* A process in a container has other files under the same names. */
    char *through_proc = memory_format("/proc/%d/root%s", (int)process->pid, folder);
    const char *path = path_is_same_file(through_proc, folder) ? folder : through_proc;
    struct stat status;
    if (files->folders.count < FOLDER_LIMIT && !string_list_has(&files->folders, path) &&
        stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        string_list_add(&files->folders, "%s", path);
    free(through_proc);
}

static void add_arguments(struct output_files *files, const struct process *process,
                          const char *working_folder)
{
    struct buffer words = {0};
    process_read_file(process, "cmdline", &words);
    for (size_t at = 0; at < words.length; at += strlen(words.bytes + at) + 1) {
        const char *equals = strchr(words.bytes + at, '=');
        const char *word = equals ? equals + 1 : words.bytes + at;
        char *path = memory_format("%s/%s", working_folder, word);
        if (*word)
            output_files_add_folder(files, process, *word == '/' ? word : path);
        free(path);
    }
    buffer_free(&words);
}

struct output_files *output_files_new(const struct process *process, int64_t since,
                                      struct sink sink)
{
    struct output_files *files = memory_new(1, sizeof *files);
    *files = (struct output_files){.sink = sink, .since = since};
    char folder[PATH_MAX] = "";
    if (readlinkat(process->directory, "cwd", folder, sizeof folder - 1) > 0)
        output_files_add_folder(files, process, folder);
    add_arguments(files, process, folder);
    return files;
}

void output_files_free(struct output_files *files)
{
    if (!files)
        return;
    ARRAY_EACH (tail, &files->tails) {
        tail_stop(*tail);
        free((*tail)->path);
        free(*tail);
    }
    ARRAY_FREE(&files->tails);
    string_list_free(&files->folders);
    free(files);
}

static bool is_followed(const struct output_files *files, const char *path, const struct stat *file)
{
    ARRAY_EACH (tail, &files->tails)
        if (strcmp((*tail)->path, path) == 0 ||
            (((*tail)->seen.st_ino == 0 || (*tail)->seen.st_ino == file->st_ino) &&
             path_is_same_file((*tail)->path, path)))
            return true;
    return false;
}

static void consider_file(struct output_files *files, const char *folder)
{
    char *path = memory_format("%s/scope_stats/scope_stats.jsonl", folder);
    struct stat file;
    if (files->tails.count == FILE_LIMIT || stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
        clock_from_timespec(file.st_mtim) < files->since || is_followed(files, path, &file) ||
        (files->wants && !files->wants(files->wants_context, folder))) {
        free(path);
        return;
    }
    const struct tail tail = {
        .path = path, .role = FILE_FOUND, .sink = files->sink, .instances = &files->instances};
    ARRAY_PUSH(&files->tails, memory_copy(&tail, sizeof tail));
}

static void visit(struct output_files *files, const char *folder, string_list *queue)
{
    DIR *directory = opendir(folder);
    for (const struct dirent *entry; directory && (entry = readdir(directory));) {
        if (strcmp(entry->d_name, "scope_stats") == 0)
            consider_file(files, folder);
        else if (*entry->d_name != '.' && queue->count < VISIT_LIMIT &&
                 (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN))
            string_list_add(queue, "%s/%s", folder, entry->d_name);
    }
    if (directory)
        closedir(directory);
}

/* Breadth first, so that the limit cuts off the deepest folders. */
static void search(struct output_files *files)
{
    const int64_t began = clock_now();
    string_list queue = {0};
    for (size_t i = files->folders.count; i-- > 0;)
        string_list_add(&queue, "%s", files->folders.items[i]);
    for (size_t i = 0; i < queue.count; i++)
        visit(files, queue.items[i], &queue);
    string_list_free(&queue);
    files->next = 0;
    files->round_due = began + figure_max(REST_FACTOR * (clock_now() - began), 250 * MILLISECOND);
}

void output_files_hurry(struct output_files *files)
{
    files->round_due = 0;
}

enum feed_state output_files_step(struct output_files *files, struct error *error)
{
    if (files->next == files->tails.count && clock_now() >= files->round_due)
        search(files);
    if (files->next == files->tails.count)
        return FEED_WAITING;
    struct tail *tail = files->tails.items[files->next];
    struct feed_wait unused = {-1, UNKNOWN};
    struct error cause;
    const enum feed_state state = tail_step(tail, &unused, &cause);
    files->next += state != FEED_BUSY;
    if (state != FEED_FAILED)
        return FEED_BUSY;
    tail_stop(tail);
    return sink_warn(files->sink, error, "%s", cause.text) ? FEED_BUSY : FEED_FAILED;
}
