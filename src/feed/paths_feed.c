#include "feed/paths_feed.h"

#include <dirent.h>
#include <errno.h>
#include <search.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "feed/capture_feed.h"
#include "feed/log_paths.h"
#include "feed/run_path.h"

struct pending {
    char *path;
    enum file_role role;
    enum {
        PENDING_FILE,
        PENDING_FOLDER,
        PENDING_VERDICT_ON_FOLDER
    } kind;
    bool was_found;
    bool may_be_other; /* a log that nothing but its name speaks for */
};

struct paths_feed {
    struct sink sink;
    ARRAY(struct pending) named; /* in order */
    size_t next_named;
    ARRAY(struct pending) found; /* a stack, for the folder being walked */
    ARRAY(char *) other_logs;    /* in that folder: they are read if it has no records */
    void *visited;               /* a tsearch(3) tree of folders and logs */
    struct feed file;
    char *file_path;
    bool is_capture; /* that feed */
    int64_t since;
    int64_t until;
    uint64_t files_read;
    bool folder_has_input;
    bool folder_has_records;
    bool folder_is_of_logs; /* it was given with --log */
    bool has_named_file;
    bool has_log_folder;
    file_lister *list;
    void *list_context;
};

struct identity {
    uint64_t device;
    uint64_t inode;
};

static int compare_identities(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct identity));
}

/* Links can lead to a folder twice, and a folder's log may also be named with --log. */
static bool visit_once(struct paths_feed *paths, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    const struct identity identity = {status.st_dev, status.st_ino};
    return !tfind(&identity, &paths->visited, compare_identities) &&
           tsearch(memory_copy(&identity, sizeof identity), &paths->visited, compare_identities);
}

static bool was_visited(const struct paths_feed *paths, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && tfind(&(struct identity){status.st_dev, status.st_ino},
                                             &paths->visited, compare_identities);
}

/* One mode of the runtime writes NAME.tmp and links NAME to it. */
static bool is_spare_copy(const char *path)
{
    if (!text_ends_with(path, ".tmp"))
        return false;
    char *const final = memory_format("%.*s", (int)(strlen(path) - strlen(".tmp")), path);
    const bool exists = access(final, F_OK) == 0;
    free(final);
    return exists;
}

static void push_entry(struct paths_feed *paths, const char *folder, const char *name,
                       bool wants_logs)
{
    char *const path = path_join(folder, name);
    const bool is_log = log_path_is_log(name);
    struct stat status;
    const bool exists = name[0] != '.' && stat(path, &status) == 0;
    const bool is_file = exists && S_ISREG(status.st_mode);
    if (exists && S_ISDIR(status.st_mode))
        ARRAY_PUSH(&paths->found,
                   (struct pending){.path = path, .role = FILE_FOUND, .kind = PENDING_FOLDER});
    else if (is_file && is_log && !wants_logs && !log_path_is_of_runtime(path))
        ARRAY_PUSH(&paths->other_logs, path);
    else if (is_file && (is_log || !(paths->folder_is_of_logs || is_spare_copy(path))))
        ARRAY_PUSH(&paths->found, (struct pending){.path = path,
                                                   .role = is_log ? FILE_LOG : FILE_FOUND,
                                                   .was_found = true});
    else
        free(path);
}

/* A failed run may leave a log and no file, so a rank's folder brings its logs, as does a named
 * folder of nothing else. */
static bool wants_logs(const struct pending *folder, struct dirent *const *entries, int count)
{
    if (run_path_is_rank_folder(folder->path))
        return true;
    bool only_logs = folder->role == FILE_NAMED;
    for (int i = 0; i < count; i++) {
        const char *const name = entries[i]->d_name;
        if (strcmp(name, "scope_stats") == 0)
            return true;
        only_logs = only_logs && (name[0] == '.' || log_path_is_log(name));
    }
    return only_logs;
}

static bool open_folder(struct paths_feed *paths, const struct pending *folder, struct error *error)
{
    const bool is_named = folder->role != FILE_FOUND;
    if (!visit_once(paths, folder->path) && !is_named)
        return true;
    struct dirent **entries = NULL;
    const int count = scandir(folder->path, &entries, NULL, versionsort);
    if (count < 0)
        return sink_warn(paths->sink, error, "%s: skipped: %s", folder->path, strerror(errno));

    if (is_named) {
        paths->folder_has_input = paths->folder_has_records = false;
        paths->folder_is_of_logs = folder->role == FILE_LOG;
        ARRAY_PUSH(&paths->found, (struct pending){.path = memory_copy_text(folder->path),
                                                   .kind = PENDING_VERDICT_ON_FOLDER});
    }
    paths->folder_has_records |= paths->list && strcmp(basename(folder->path), "scope_stats") == 0;
    const bool logs = paths->folder_is_of_logs || wants_logs(folder, entries, count);
    for (int i = count - 1; i >= 0; i--) {
        push_entry(paths, folder->path, entries[i]->d_name, logs);
        free(entries[i]);
    }
    free(entries);
    return true;
}

/* A capture is read whole from whichever of its parts comes first, and only once. */
static bool start_capture(struct paths_feed *paths, const char *path)
{
    capture_files parts = capture_files_of(path);
    paths->is_capture = parts.count > 0;
    paths->folder_has_input |= paths->is_capture;
    paths->folder_has_records |= paths->is_capture;
    if (!paths->is_capture)
        return false;
    if (!visit_once(paths, parts.items[0].path)) {
        capture_files_free(&parts);
        return true;
    }
    for (size_t i = 1; i < parts.count; i++)
        visit_once(paths, parts.items[i].path);
    paths->file = capture_feed_new(parts, paths->since, paths->until, paths->sink);
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* With no records anywhere, any log in the folder may be all that the job left. */
static bool take_other_logs(struct paths_feed *paths, const char *folder)
{
    const bool wanted = !paths->folder_has_records && paths->other_logs.count > 0;
    if (wanted) {
        qsort((void *)paths->other_logs.items, paths->other_logs.count, sizeof(char *),
              compare_paths);
        ARRAY_PUSH(&paths->found, (struct pending){.path = memory_copy_text(folder),
                                                   .kind = PENDING_VERDICT_ON_FOLDER});
    }
    while (paths->other_logs.count > 0) {
        char *const path = paths->other_logs.items[--paths->other_logs.count];
        if (wanted)
            ARRAY_PUSH(&paths->found, (struct pending){.path = path,
                                                       .role = FILE_LOG,
                                                       .was_found = true,
                                                       .may_be_other = true});
        else
            free(path);
    }
    return wanted;
}

/* An empty folder is an error, unless something that was named with it may have the answer. */
static bool judge_folder(struct paths_feed *paths, const char *folder, struct error *error)
{
    static const char NO_RECORDS[] =
        "no scope_stats.jsonl or capture in this folder, and no log of the runtime's. A run writes "
        "scope stats only if they are on, and on older simulators only if it succeeds";
    if (take_other_logs(paths, folder) || paths->folder_has_input || paths->list)
        return true;
    const char *const lack = paths->folder_is_of_logs ? "no *.log file in this folder" : NO_RECORDS;
    const bool has_other =
        paths->has_named_file || (paths->has_log_folder && !paths->folder_is_of_logs);
    return has_other ? sink_warn(paths->sink, error, "%s: %s", folder, lack)
                     : error_set(error, "%s: %s", folder, lack);
}

static bool start(struct paths_feed *paths, const struct pending *next, struct error *error)
{
    if (next->kind == PENDING_FOLDER)
        return open_folder(paths, next, error);
    if (next->kind == PENDING_VERDICT_ON_FOLDER)
        return judge_folder(paths, next->path, error);
    if (next->role == FILE_LOG && !visit_once(paths, next->path)) {
        paths->folder_has_input = true;
        return true;
    }
    if (paths->found.count > 0 && access(next->path, R_OK) != 0)
        return sink_warn(paths->sink, error, "%s: skipped: %s", next->path, strerror(errno));
    if (paths->list) {
        paths->list(paths->list_context, next->path, next->role);
        return true;
    }
    paths->is_capture = false;
    if (next->role != FILE_LOG &&
        (was_visited(paths, next->path) || start_capture(paths, next->path)))
        return true;
    const struct file_request request = {.path = next->path,
                                         .role = next->role,
                                         .instance = paths->files_read++,
                                         .was_found = next->was_found,
                                         .may_be_other = next->may_be_other};
    free(paths->file_path);
    paths->file_path = memory_copy_text(next->path);
    paths->file = file_feed_new(&request, paths->sink);
    return true;
}

static enum feed_state paths_step(void *self, struct feed_wait *wait, struct error *error)
{
    struct paths_feed *const paths = self;
    if (paths->file.ops) {
        const enum feed_state state = paths->file.ops->step(paths->file.self, wait, error);
        if (state != FEED_DONE)
            return state;
        const bool is_input = paths->is_capture || file_feed_is_recognised(paths->file);
        const bool is_log = !paths->is_capture && file_feed_is_log(paths->file);
        paths->folder_has_input |= is_input;
        paths->folder_has_records |= is_input && !is_log;
        if (is_log)
            visit_once(paths, paths->file_path);
        paths->file.ops->close(paths->file.self);
        paths->file.ops = NULL;
    }
    if (paths->found.count == 0 && paths->next_named == paths->named.count)
        return FEED_DONE;

    const struct pending next = paths->found.count ? paths->found.items[--paths->found.count]
                                                   : paths->named.items[paths->next_named++];
    const bool started = start(paths, &next, error);
    free(next.path);
    return started ? FEED_BUSY : FEED_FAILED;
}

static void paths_describe(const void *self, struct feed_progress *progress)
{
    const struct paths_feed *const paths = self;
    if (paths->file.ops)
        paths->file.ops->describe(paths->file.self, progress);
    else
        progress->activity = "loading";
}

static void paths_close(void *self)
{
    struct paths_feed *const paths = self;
    if (paths->file.ops)
        paths->file.ops->close(paths->file.self);
    for (size_t i = paths->next_named; i < paths->named.count; i++)
        free(paths->named.items[i].path);
    ARRAY_EACH (pending, &paths->found)
        free(pending->path);
    ARRAY_EACH (path, &paths->other_logs)
        free(*path);
    free(paths->file_path);
    ARRAY_FREE(&paths->other_logs);
    ARRAY_FREE(&paths->named);
    ARRAY_FREE(&paths->found);
    tdestroy(paths->visited, free);
    free(paths);
}

struct feed paths_feed_new(struct sink sink)
{
    static const struct feed_ops OPS = {paths_step, paths_describe, paths_close};
    struct paths_feed *const paths = memory_new(1, sizeof *paths);
    paths->sink = sink;
    paths->since = paths->until = UNKNOWN;
    return (struct feed){&OPS, paths};
}

bool paths_feed_add(struct feed feed, const char *path, bool is_log, struct error *error)
{
    struct paths_feed *const paths = feed.self;
    const bool is_input = strcmp(path, "-") == 0;
    if (!is_input && !capture_is_left_in_parts(path) && access(path, R_OK) != 0)
        return error_set(error, "%s: %s", path, strerror(errno));
    const bool folder = !is_input && path_is_folder(path);
    paths->has_named_file |= !folder;
    paths->has_log_folder |= folder && is_log;
    ARRAY_PUSH(&paths->named, (struct pending){.path = memory_copy_text(path),
                                               .role = is_log ? FILE_LOG : FILE_NAMED,
                                               .kind = folder ? PENDING_FOLDER : PENDING_FILE});
    return true;
}

void paths_feed_seek(struct feed feed, int64_t since, int64_t until)
{
    struct paths_feed *const paths = feed.self;
    paths->since = since;
    paths->until = until;
}

void paths_feed_only_list(struct feed feed, file_lister *list, void *context)
{
    struct paths_feed *const paths = feed.self;
    paths->list = list;
    paths->list_context = context;
}
