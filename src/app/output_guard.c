#include "app/output_guard.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "base/input.h"
#include "base/path.h"
#include "base/text.h"
#include "capture/capture_files.h"
#include "capture/part_names.h"
#include "feed/paths_feed.h"
#include "feed/sniff.h"

struct guard {
    part_names written; /* the files that exist, and that the command may replace */
    char *tree;  /* the real path of the folder that an export fills, with a slash; or NULL */
    char *clash; /* the first input among them, or NULL */
};

/* An export puts each run at SOURCE/dN/scope_stats/scope_stats.jsonl. */
static bool is_in_tree(const struct guard *guard, const char *path)
{
    char *const real = guard->tree ? realpath(path, NULL) : NULL;
    const bool is_there =
        real && text_starts_with(real, guard->tree) &&
        fnmatch("*/d[0-9]*/scope_stats/scope_stats.jsonl", real + strlen(guard->tree), 0) == 0;
    free(real);
    return is_there;
}

static void check_file(struct guard *guard, const char *path)
{
    if (!guard->clash && is_in_tree(guard, path))
        guard->clash = memory_copy_text(path);
    ARRAY_EACH (name, &guard->written)
        if (!guard->clash && path_is_same_file(path, name->path))
            guard->clash = memory_copy_text(path);
}

/* A folder may also hold last time's report, which is no input and may be replaced. */
static bool is_input(const char *path, enum file_role role)
{
    const char *const name = basename(path);
    if (role == FILE_LOG || text_starts_with(name, "scope_stats.jsonl") ||
        strcmp(name, "kernel_config.py") == 0 ||
        (text_starts_with(name, "name_map") && text_ends_with(name, ".json")) ||
        strcmp(name, "deps.json") == 0)
        return true;
    struct error unreadable;
    struct chunk head = {0};
    struct input *const input = input_open(path, &unreadable);
    const bool has_records = input && input_read(input, &head, &unreadable) == INPUT_DATA &&
                             sniff_has_records(head.bytes, head.length);
    input_close(input);
    return has_records;
}

static void check_found(void *context, const char *path, enum file_role role)
{
    struct guard *const guard = context;
    if (guard->clash)
        return;
    check_file(guard, path);
    if (guard->clash && !is_input(path, role)) {
        free(guard->clash);
        guard->clash = NULL;
    }
}

/* Reading the folder for real will give the same warnings. */
static bool ignore(void *context, const struct feed_event *event, struct error *error)
{
    (void)context, (void)event, (void)error;
    return true;
}

static void check_folder(struct guard *guard, const char *path)
{
    struct error ignored;
    const struct feed walk = paths_feed_new((struct sink){ignore, NULL});
    paths_feed_only_list(walk, check_found, guard);
    paths_feed_add(walk, path, false, &ignored);
    while (!guard->clash &&
           walk.ops->step(walk.self, &(struct feed_wait){0}, &ignored) == FEED_BUSY)
        continue;
    walk.ops->close(walk.self);
}

static void check_inputs(struct guard *guard, const words *paths)
{
    ARRAY_EACH (path, paths) {
        if (path_is_folder(*path))
            check_folder(guard, *path);
        check_file(guard, *path);
        /* A shell's `FILE*` names every part, and one look at the capture is enough. */
        char *const first = part_path(*path, 1);
        char *const before = path > paths->items ? part_path(path[-1], 1) : NULL;
        capture_files parts =
            before && strcmp(first, before) == 0 ? (capture_files){0} : capture_files_of(*path);
        ARRAY_EACH (part, &parts)
            check_file(guard, part->path);
        capture_files_free(&parts);
        free(first);
        free(before);
    }
}

bool output_guard_check(const struct options *options, struct error *error)
{
    if (!options->output || strcmp(options->output, "-") == 0)
        return true;
    struct guard guard = {0};
    if (options->command == COMMAND_RECORD)
        guard.written = part_names_beside(options->output);
    if (access(options->output, F_OK) == 0)
        ARRAY_PUSH(&guard.written, (struct part_name){memory_copy_text(options->output), 1});
    char *const real = options->command == COMMAND_EXPORT ? realpath(options->output, NULL) : NULL;
    guard.tree = real ? path_join(real, "") : NULL;
    free(real);
    if (guard.written.count > 0) {
        check_inputs(&guard, &options->paths);
        check_inputs(&guard, &options->logs);
        check_inputs(&guard, &options->names);
    }
    const bool is_safe =
        !guard.clash || error_set(error, "%s is both an input and the output", guard.clash);
    free(guard.clash);
    free(guard.tree);
    part_names_free(&guard.written);
    return is_safe;
}
