#include "runtime/process/open_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/format.h"
#include "base/text.h"

open_file_list open_files_of(const struct process *process)
{
    static const char DELETED[] = " (deleted)";
    open_file_list files = {0};
    const int folder = openat(process->directory, "fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *const entries = folder >= 0 ? fdopendir(folder) : NULL;
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        char path[PATH_MAX];
        const ssize_t length = readlinkat(folder, entry->d_name, path, sizeof path - 1);
        if (length <= 0 || *path != '/')
            continue;
        path[length] = '\0';
        if (text_ends_with(path, DELETED))
            path[(size_t)length - strlen(DELETED)] = '\0';
        ARRAY_PUSH(&files, (struct open_file){(int)strtol(entry->d_name, NULL, 10),
                                              memory_copy_text(path)});
    }
    if (entries)
        closedir(entries);
    return files;
}

void open_files_free(open_file_list *files)
{
    ARRAY_EACH (file, files)
        free(file->path);
    ARRAY_FREE(files);
}

int open_regular_file(int directory, const char *path)
{
    /* Merely opening a pipe or a device has effects, so first get a handle that opens nothing. */
    const int handle = openat(directory, path, O_PATH | O_CLOEXEC);
    if (handle < 0)
        return -1;
    struct stat status;
    const int file = fstat(handle, &status) == 0 && S_ISREG(status.st_mode)
                         ? open(label_of("/proc/self/fd/%d", handle).text, O_RDONLY | O_CLOEXEC)
                         : -1;
    close(handle);
    return file;
}

int open_files_open(const struct process *process, int descriptor)
{
    return open_regular_file(process->directory, label_of("fd/%d", descriptor).text);
}
