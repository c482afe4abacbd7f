#include "feed/job/helper.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/format.h"

static void close_other_files(const int *kept, size_t count)
{
    DIR *const folder = opendir("/proc/self/fd");
    if (!folder)
        return;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));) {
        int64_t fd = 0;
        bool needed = !parse_count(entry->d_name, &fd) || fd == dirfd(folder);
        for (size_t i = 0; i < count; i++)
            needed |= fd == kept[i];
        if (!needed)
            close((int)fd);
    }
    closedir(folder);
}

static void take_name(const char *name)
{
    prctl(PR_SET_NAME, name);
    char line[4096];
    const int fd = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    const ssize_t length = fd < 0 ? 0 : read(fd, line, sizeof line);
    if (fd >= 0)
        close(fd);
    if (length > (ssize_t)strlen(name) + 1 && strcmp(line, program_invocation_name) == 0)
        strncpy(program_invocation_name, name, (size_t)length);
}

void helper_detach(const char *name, const int *kept, size_t count)
{
    close_other_files(kept, count);
    take_name(name);
}

void close_once(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}
