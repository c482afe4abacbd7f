#include "base/path.h"

#include <sys/stat.h>

#include "base/memory.h"
#include "base/text.h"

char *path_join(const char *folder, const char *name)
{
    return memory_format("%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_same_file(const char *path, const char *other)
{
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
