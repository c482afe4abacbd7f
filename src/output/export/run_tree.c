#include "output/export/run_tree.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

enum {
    FOLDER_NAME_LIMIT = 100
};

/* A name from a capture must not lead out of the tree, nor hide in it. */
static void add_folder_name(struct buffer *folder, const char *name, size_t length)
{
    for (size_t i = 0; i < length && i < FOLDER_NAME_LIMIT; i++) {
        const unsigned char byte = (unsigned char)name[i];
        const bool plain = (byte < 0x80 && isalnum(byte)) || (i > 0 && strchr(".-", byte));
        buffer_add(folder, plain ? &name[i] : "_", 1);
    }
}

/* The last part of a path that tells runs apart. */
static void add_file_name(struct buffer *folder, const char *path)
{
    static const char *const COMMON_ENDS[] = {".gz", ".jsonl", "/scope_stats", "/scope_stats",
                                              "/dfx_outputs"};
    char *const name = memory_copy_text(path);
    for (size_t i = 0; i < COUNT_OF(COMMON_ENDS); i++)
        if (text_ends_with(name, COMMON_ENDS[i]))
            name[strlen(name) - strlen(COMMON_ENDS[i])] = '\0';
    const char *const last = basename(name);
    if (last[strspn(last, ".-")] && strcmp(last, "scope_stats") != 0)
        add_folder_name(folder, last, strlen(last));
    else
        buffer_add_text(folder, "run");
    free(name);
}

static void add_node(struct buffer *folder, const char *path)
{
    for (const char *node = path; (node = strstr(node, "node")); node++) {
        const size_t length = strlen("node") + strspn(node + strlen("node"), "0123456789");
        if ((node == path || node[-1] == '/') && text_starts_with(node + length, "/rank")) {
            add_folder_name(folder, node, length);
            buffer_add_text(folder, "/");
            return;
        }
    }
}

static char *natural_folder(const struct source_info *info)
{
    struct buffer folder = {0};
    if (info->host && *info->host) {
        add_folder_name(&folder, info->host, strlen(info->host));
        buffer_add_text(&folder, "/");
    }
    if (info->kind != SOURCE_PROCESS)
        add_node(&folder, info->name);

    if (figure_known(info->rank))
        buffer_format(&folder, "rank%" PRId64, info->rank);
    else if (info->kind != SOURCE_PROCESS)
        add_file_name(&folder, info->name);
    else if (figure_known(info->device))
        buffer_format(&folder, "pid%" PRId64 "-dev%" PRId64, info->pid, info->device);
    else
        buffer_format(&folder, "pid%" PRId64, info->pid);
    return buffer_release(&folder);
}

static const char *source_folder(struct run_tree *tree, const struct source *source)
{
    ARRAY_EACH (known, &tree->sources)
        if (known->key == source->key)
            return known->folder;

    char *folder = natural_folder(&source->info);
    ARRAY_EACH (known, &tree->sources) {
        if (strcmp(known->folder, folder) == 0) {
            /* No natural name has a plus in it. */
            free(folder);
            folder = memory_format("source+%zu/%s", tree->sources.count + 1, known->folder);
            break;
        }
    }
    ARRAY_PUSH(&tree->sources, (struct run_tree_source){source->key, folder});
    return folder;
}

char *run_tree_folder(struct run_tree *tree, const struct run *run)
{
    return memory_format("%s/d%" PRId64, source_folder(tree, run->source), run->number - 1);
}

bool run_tree_prepare(struct run_tree *tree, const char *path, struct error *error)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char *const folder = memory_format("%.*s", (int)(slash - path), path);
        if (access(folder, F_OK) == 0) {
            free(folder);
        } else if (mkdir(folder, 0777) == 0) {
            ARRAY_PUSH(&tree->made, folder);
        } else {
            error_format(error, "cannot make the folder %s: %s", folder, strerror(errno));
            free(folder);
            return false;
        }
    }
    if (access(path, F_OK) != 0)
        ARRAY_PUSH(&tree->made, memory_copy_text(path));
    return true;
}

void run_tree_undo(struct run_tree *tree)
{
    for (size_t i = tree->made.count; i-- > 0;)
        remove(tree->made.items[i]);
}

void run_tree_free(struct run_tree *tree)
{
    ARRAY_EACH (source, &tree->sources)
        free(source->folder);
    ARRAY_EACH (path, &tree->made)
        free(*path);
    ARRAY_FREE(&tree->sources);
    ARRAY_FREE(&tree->made);
}
