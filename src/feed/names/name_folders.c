#include "feed/names/name_folders.h"

#include <dirent.h>
#include <fnmatch.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"

enum {
    FOLDERS_SEARCHED = 256
};

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, 0) == 0;
}

static int names_kernels(const struct dirent *entry)
{
    return matches("kernel_config.py", entry->d_name) || matches("name_map*.json", entry->d_name) ||
           matches("deps.json", entry->d_name);
}

static int is_output_of_a_run(const struct dirent *entry)
{
    return matches("scope_stats", entry->d_name) || matches("*.log", entry->d_name);
}

static int may_be_folder(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN);
}

static string_list list_folder(const char *folder, int (*wanted)(const struct dirent *entry))
{
    string_list paths = {0};
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, wanted, versionsort);
    for (int i = 0; i < count; i++) {
        ARRAY_PUSH(&paths, strcmp(folder, ".") == 0 ? memory_copy_text(entries[i]->d_name)
                                                    : path_join(folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return paths;
}

void name_folders_in(const char *folder, string_list *paths)
{
    string_list found = list_folder(folder, names_kernels);
    ARRAY_EACH (path, &found) {
        struct stat status;
        bool is_new = stat(*path, &status) == 0 && S_ISREG(status.st_mode);
        ARRAY_EACH (earlier, paths)
            is_new = is_new && !path_is_same_file(*earlier, *path);
        if (is_new)
            string_list_add(paths, "%s", *path);
    }
    string_list_free(&found);
}

char *name_folders_parent(const char *path)
{
    const char *const slash = strrchr(path, '/');
    const char *const name = slash ? slash + 1 : path;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return path_join(path, "..");
    char *const copy = memory_copy_text(path);
    char *const parent = memory_copy_text(dirname(copy));
    free(copy);
    return parent;
}

/* With several devices, a run writes to PREFIX/[nodeN/]rankN/dK. */
static bool is_below_prefix(const char *folder)
{
    const char *const slash = strrchr(folder, '/');
    const char *const name = slash ? slash + 1 : folder;
    return matches("d[0-9]*", name) || matches("rank[0-9]*", name) || matches("node[0-9]*", name);
}

void name_folders_near_prefix(const char *prefix, string_list *paths)
{
    char *folder = memory_copy_text(prefix);
    for (bool goes_up = true; goes_up;) {
        char *const parent = name_folders_parent(folder);
        name_folders_in(folder, paths);
        goes_up = is_below_prefix(folder);
        free(folder);
        folder = parent;
    }
    name_folders_in(folder, paths);
    free(folder);
}

static void add_subfolders(const char *folder, string_list *queue)
{
    string_list subfolders = list_folder(folder, may_be_folder);
    ARRAY_EACH (subfolder, &subfolders)
        if (queue->count < FOLDERS_SEARCHED)
            string_list_add(queue, "%s", *subfolder);
    string_list_free(&subfolders);
}

void name_folders_below(const char *folder, string_list *paths)
{
    name_folders_in(folder, paths);
    ARRAY_EACH (path, paths)
        if (!text_ends_with(*path, "deps.json"))
            return;

    string_list queue = {0};
    add_subfolders(folder, &queue);
    for (size_t i = 0; i < queue.count; i++) {
        string_list outputs = list_folder(queue.items[i], is_output_of_a_run);
        if (outputs.count == 0) {
            name_folders_in(queue.items[i], paths);
            add_subfolders(queue.items[i], &queue);
        }
        string_list_free(&outputs);
    }
    string_list_free(&queue);
}
