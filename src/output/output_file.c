#include "output/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/memory.h"
#include "base/text.h"

/* A stream of our own, because stdio forgets why a write failed. */
static ssize_t write_all(void *context, const char *bytes, size_t length)
{
    struct output_file *const output = context;
    if (!output->failure && descriptor_write_all(output->fd, bytes, length) < length)
        output->failure = errno;
    return (ssize_t)length;
}

static char *folder_of(const char *path)
{
    char *const copy = memory_copy_text(path);
    char *const folder = memory_copy_text(dirname(copy));
    free(copy);
    return folder;
}

static char *temporary_name(const char *target)
{
    char *const folder = folder_of(target);
    char *const name = memory_format("%s/.scopetop-%ld-%llx", folder, (long)getpid(),
                                     (unsigned long long)clock_now());
    free(folder);
    return name;
}

/* A file with no name leaves nothing behind if we are killed. NFS has no such files. */
static int open_temporary(struct output_file *output)
{
    char *const folder = folder_of(output->target);
    const bool can_name_later = access("/proc/self/fd", X_OK) == 0;
    const int fd = can_name_later ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
    free(folder);
    if (fd >= 0)
        return fd;
    output->temporary = temporary_name(output->target);
    return open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

/* Renaming over these would cut off whoever holds the descriptor. */
static bool names_a_descriptor(const char *path)
{
    return text_starts_with(path, "/dev/std") || text_starts_with(path, "/dev/fd/") ||
           text_starts_with(path, "/proc/self/fd/");
}

static int open_path(struct output_file *output, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno != ENOENT || !*path)
            return -1;
        output->target = memory_copy_text(path);
        return open_temporary(output);
    }
    if (!S_ISREG(status.st_mode) || names_a_descriptor(path))
        return open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);

    /* An older file keeps its permissions, and a link to it stays a link. */
    output->target = realpath(path, NULL);
    if (!output->target || access(output->target, W_OK) != 0)
        return -1;
    const int fd = open_temporary(output);
    if (fd >= 0)
        fchmod(fd, status.st_mode & 0777);
    return fd;
}

bool output_file_open(struct output_file *output, const char *path, struct error *error)
{
    const bool standard = output_is_standard(path);
    *output = (struct output_file){.name = text_copy_safe(standard ? "standard output" : path)};
    output->fd = standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : open_path(output, path);
    if (output->fd >= 0)
        output->stream = fopencookie(output, "w", (cookie_io_functions_t){.write = write_all});
    if (output->stream)
        return true;
    error_format(error, "cannot write %s: %s", output->name, strerror(errno));
    output_file_discard(output);
    return false;
}

static bool give_temporary_name(struct output_file *output)
{
    char descriptor[32];
    snprintf(descriptor, sizeof descriptor, "/proc/self/fd/%d", output->fd);
    output->temporary = temporary_name(output->target);
    return linkat(AT_FDCWD, descriptor, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
}

static bool put_in_place(struct output_file *output)
{
    /* A full disk or quota may show only now. Some file systems can't sync at all. */
    if (fdatasync(output->fd) != 0 && errno != EINVAL)
        return false;
    if (!output->temporary && !give_temporary_name(output))
        return false;
    if (rename(output->temporary, output->target) != 0)
        return false;
    free(output->temporary);
    output->temporary = NULL;
    return true;
}

bool output_file_commit(struct output_file *output, struct error *error)
{
    fflush(output->stream);
    if (!output->failure && output->target && !put_in_place(output))
        output->failure = errno;
    const bool fine = !output->failure || output->failure == EPIPE;
    if (!fine)
        error_format(error, "cannot write %s: %s", output->name, strerror(output->failure));
    output_file_discard(output);
    return fine;
}

void output_file_discard(struct output_file *output)
{
    if (!output->name)
        return;
    output->failure = ECANCELED; /* drops what is still buffered */
    if (output->stream)
        fclose(output->stream);
    if (output->fd >= 0)
        close(output->fd);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->target);
    free(output->name);
    *output = (struct output_file){0};
}
