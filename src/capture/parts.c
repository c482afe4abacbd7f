#include "capture/parts.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/figure.h"
#include "base/format.h"
#include "base/memory.h"
#include "capture/frame.h"

#define PART_SUFFIX ".part"

/* Also gives the length of the name before its part number. */
static int64_t part_number(const char *path, size_t *stem_length)
{
    const char *const dot = strrchr(path, '.');
    int64_t number = 0;
    const bool is_numbered = dot && strncmp(dot, PART_SUFFIX, strlen(PART_SUFFIX)) == 0 &&
                             parse_count(dot + strlen(PART_SUFFIX), &number) && number < INT32_MAX;
    *stem_length = is_numbered ? (size_t)(dot - path) : strlen(path);
    return is_numbered ? number : 1;
}

char *parts_next_path(const char *path)
{
    size_t stem_length = 0;
    const int64_t number = part_number(path, &stem_length);
    return memory_format("%.*s" PART_SUFFIX "%04d", (int)stem_length, path, (int)number + 1);
}

static bool is_later_part(const char *name, const char *first)
{
    size_t length = 0;
    size_t first_length = 0;
    return part_number(name, &length) > part_number(first, &first_length) &&
           length == first_length && memcmp(name, first, length) == 0;
}

static bool is_capture(int folder, const char *name)
{
    char start[FRAME_MARKER_BYTES];
    const int fd = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    const ssize_t length = read(fd, start, sizeof start);
    close(fd);
    return length >= 0 && memcmp(start, FRAME_MARKER, (size_t)length) == 0;
}

/* Parts left by an earlier recording would be in this one's way, and read as its sequel. */
static bool clear_later_parts(const char *path, bool force, struct error *error)
{
    const char *const slash = strrchr(path, '/');
    const char *const first = slash ? slash + 1 : path;
    char *const folder_path = memory_format("%.*s.", (int)(first - path), path);
    DIR *const folder = opendir(folder_path);
    free(folder_path);
    if (!folder)
        return true;

    bool ok = true;
    for (const struct dirent *entry = NULL; ok && (entry = readdir(folder));) {
        const char *const name = entry->d_name;
        if (!is_later_part(name, first))
            continue;
        if (!force)
            ok = error_set(error, "%s is part of an earlier recording; --force replaces it", name);
        else if (!is_capture(dirfd(folder), name))
            ok = error_set(error, "%s is in the way, and is not a capture", name);
        else if (unlinkat(dirfd(folder), name, 0) != 0)
            ok = error_set(error, "cannot remove %s: %s", name, strerror(errno));
    }
    closedir(folder);
    return ok;
}

/* A device or a FIFO holds nothing that writing could destroy. */
static bool is_stream(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode));
}

static int create(const char *path, bool force, struct error *error)
{
    const int mode = force || is_stream(path) ? O_TRUNC : O_EXCL;
    const int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | mode, 0666);
    if (fd < 0 && errno == EEXIST)
        error_format(error, "%s exists; --force replaces it", path);
    else if (fd < 0)
        error_format(error, "cannot write %s: %s", path, strerror(errno));
    return fd;
}

static int open_standard_output(struct error *error)
{
    if (isatty(STDOUT_FILENO)) {
        error_format(error, "a capture is not text: redirect standard output, or use -o FILE");
        return -1;
    }
    const int fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (fd < 0)
        error_format(error, "cannot write to standard output: %s", strerror(errno));
    return fd;
}

bool parts_open(struct parts *parts, const char *path, bool force, struct error *error)
{
    *parts = (struct parts){.fd = -1, .count = 1};
    if (strcmp(path, "-") == 0)
        parts->fd = open_standard_output(error);
    else if (is_stream(path) || clear_later_parts(path, force, error))
        parts->fd = create(path, force, error);
    if (parts->fd < 0)
        return false;
    parts->path = memory_copy_text(path);
    return true;
}

static bool fail_to_write(const struct parts *parts, int cause, struct error *error)
{
    if (strcmp(parts->path, "-") == 0)
        return error_set(error, "cannot write to standard output: %s", strerror(cause));
    return error_set(error, "cannot write %s: %s; what was recorded until then can be read",
                     parts->path, strerror(cause));
}

bool parts_write(struct parts *parts, const char *bytes, size_t length, struct error *error)
{
    for (size_t done = 0; done < length;) {
        const ssize_t written = write(parts->fd, bytes + done, length - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = parts->fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            const int cause = errno;
            const off_t end = lseek(parts->fd, 0, SEEK_CUR);
            /* Should this fail too, readers pass over the half frame. */
            (void)!ftruncate(parts->fd, end - (off_t)done);
            return fail_to_write(parts, cause, error);
        }
    }
    parts->size += (int64_t)length;
    parts->total_size += (int64_t)length;
    return true;
}

/* Network file systems report a full disk only here. */
static bool close_part(const struct parts *parts, struct error *error)
{
    return close(parts->fd) == 0 || fail_to_write(parts, errno, error);
}

bool parts_rotate(struct parts *parts, struct error *error)
{
    char *const path = parts_next_path(parts->path);
    const int fd = create(path, false, error);
    if (fd < 0) {
        free(path);
        return false;
    }
    const bool ok = close_part(parts, error);
    free(parts->path);
    *parts = (struct parts){path, fd, 0, parts->total_size, parts->count + 1};
    return ok;
}

bool parts_close(struct parts *parts, struct error *error)
{
    const bool ok = close_part(parts, error);
    free(parts->path);
    return ok;
}
