#include "capture/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/figure.h"
#include "base/text.h"
#include "capture/capture_files.h"
#include "capture/frame.h"

static bool is_standard_output(const struct parts *parts)
{
    return strcmp(parts->path, "-") == 0;
}

/* A device or a FIFO holds nothing that writing could destroy. */
static bool is_stream(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 ||
           (stat(path, &status) == 0 && (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode)));
}

/* Also one that is empty, or was cut inside its first marker. */
static bool starts_as_capture(const char *path)
{
    char start[FRAME_MARKER_BYTES];
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    const ssize_t length = read(fd, start, sizeof start);
    close(fd);
    return length >= 0 && memcmp(start, FRAME_MARKER, (size_t)length) == 0;
}

static enum write_result fail_to_write(const char *path, int cause, struct error *error)
{
    if (strcmp(path, "-") == 0)
        error_format(error, "cannot write to standard output: %s", strerror(cause));
    else
        error_format(error, "cannot write %s: %s", path, strerror(cause));
    return cause == ENOSPC || cause == EDQUOT ? WRITE_DISK_FULL : WRITE_FAILED;
}

static bool open_stream(struct parts *parts, const struct parts_options *options,
                        struct error *error)
{
    if (options->keep)
        return error_set(error, "--keep needs a file to rotate, not a pipe or a device");
    if (is_standard_output(parts) && isatty(STDOUT_FILENO))
        return error_set(error, "a capture is not text: redirect standard output, or use -o FILE");
    parts->is_stream = true;
    parts->fd = is_standard_output(parts) ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                          : open(parts->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (parts->fd < 0)
        fail_to_write(parts->path, errno, error);
    return parts->fd >= 0;
}

/* A recorder holds a lock on the part that it writes. Some file systems have no locks. */
static bool lock(int fd, int kind, const char *path, struct error *error)
{
    return flock(fd, kind | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           error_set(error, "another scopetop is recording to %s", path);
}

/* Twice, since a recorder may go on to its next part while we look. */
static bool check_nobody_writes(const char *path, struct error *error)
{
    bool is_free = true;
    for (int round = 0; is_free && round < 2; round++) {
        part_names names = part_names_beside(path);
        ARRAY_EACH (name, &names) {
            const int fd = is_free ? open(name->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
            if (fd < 0)
                continue;
            is_free = lock(fd, LOCK_SH, name->path, error);
            close(fd);
        }
        part_names_free(&names);
    }
    return is_free;
}

static bool open_file(struct parts *parts, bool may_exist, struct error *error)
{
    parts->fd = open(parts->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    parts->is_new = parts->fd >= 0;
    if (parts->fd < 0 && errno == EEXIST && !may_exist)
        return error_set(error, "%s exists; --append carries it on, and --force replaces it",
                         parts->path);
    if (parts->fd < 0 && errno == EEXIST)
        parts->fd = open(parts->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (parts->fd < 0)
        fail_to_write(parts->path, errno, error);
    return parts->fd >= 0 && lock(parts->fd, LOCK_EX, parts->path, error);
}

static void count_file(struct parts *parts)
{
    struct stat status = {0};
    fstat(parts->fd, &status);
    part_quota_add(&parts->quota, parts->path, &status);
}

/* Parts left by an earlier recording would be in this one's way. */
static bool open_afresh(struct parts *parts, bool force, struct error *error)
{
    parts->replaced = part_names_beside(parts->path);
    for (size_t i = parts->replaced.count; i-- > 0;) {
        const struct part_name name = parts->replaced.items[i];
        if (name.number <= part_number(parts->path) || text_ends_with(name.path, ".gz")) {
            free(name.path);
            ARRAY_REMOVE(&parts->replaced, i, 1);
        } else if (!starts_as_capture(name.path)) {
            return error_set(error, "%s is in the way, and is not a capture", name.path);
        } else if (!force) {
            return error_set(error,
                             "%s is part of an earlier recording; --append carries it on, and "
                             "--force replaces it",
                             name.path);
        }
    }
    if (!open_file(parts, force, error))
        return false;
    parts->must_replace = !parts->is_new || parts->replaced.count > 0;
    if (!parts->must_replace)
        count_file(parts);
    return true;
}

static bool replace_earlier(struct parts *parts, struct error *error)
{
    ARRAY_EACH (name, &parts->replaced)
        if (unlink(name->path) != 0 && errno != ENOENT)
            return error_set(error, "cannot remove %s: %s", name->path, strerror(errno));
    if (ftruncate(parts->fd, 0) != 0)
        return error_set(error, "cannot replace %s: %s", parts->path, strerror(errno));
    parts->must_replace = false;
    count_file(parts);
    return true;
}

/* A part is ours if it is of the same recording, or has no whole frame yet. */
static void adopt_part(struct parts *parts, const char *path, uint64_t recording)
{
    struct stat status;
    struct probe last;
    if (!starts_as_capture(path) || stat(path, &status) != 0)
        return;
    const bool has_frame = probe_last(path, &last);
    if (has_frame && last.stamp.recording != recording)
        return;
    part_quota_add(&parts->quota, path, &status);
    parts->size = has_frame ? last.end : 0;
    if (has_frame) {
        part_quota_note(&parts->quota, &last.stamp, 0);
        parts->is_resumed = true;
        parts->last_frame = last;
    }
}

/* A recorder that was killed may have left half a frame. Anything else there is damage: it stays.
 */
static void drop_torn_frame(struct parts *parts)
{
    uint8_t header[FRAME_HEADER_BYTES];
    struct kept_part *const part = &ARRAY_LAST(&parts->quota.parts);
    const int fd = open(parts->path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = fd < 0 ? -1 : pread(fd, header, sizeof header, parts->size);
    if (fd >= 0)
        close(fd);
    if (length > 0 && frame_is_torn(header, part->size - parts->size) &&
        ftruncate(parts->fd, parts->size) == 0)
        part->size = parts->size;
    parts->size = part->size;
}

static bool open_to_append(struct parts *parts, struct error *error)
{
    if (access(parts->path, F_OK) == 0 && !starts_as_capture(parts->path))
        return error_set(error, "%s is not a capture, so --append can't carry it on", parts->path);
    capture_files files = capture_files_of(parts->path);
    struct probe last = {0};
    if (files.count > 0 && !probe_last(ARRAY_LAST(&files).path, &last))
        last = ARRAY_LAST(&files).first;
    capture_files_free(&files);
    part_names names = part_names_beside(parts->path);
    ARRAY_EACH (name, &names)
        adopt_part(parts, name->path, last.stamp.recording);
    part_names_free(&names);
    if (!parts->quota.parts.count)
        return open_afresh(parts, false, error);

    free(parts->path);
    parts->path = memory_copy_text(ARRAY_LAST(&parts->quota.parts).path);
    if (!open_file(parts, true, error))
        return false;
    drop_torn_frame(parts);
    return true;
}

bool parts_open(struct parts *parts, const struct parts_options *options, struct error *error)
{
    *parts = (struct parts){.path = memory_copy_text(options->path),
                            .fd = -1,
                            .count = 1,
                            .quota = {.limit = options->keep ? options->keep : INT64_MAX}};
    const bool is_open = is_stream(options->path)
                             ? open_stream(parts, options, error)
                             : check_nobody_writes(options->path, error) &&
                                   (options->append ? open_to_append(parts, error)
                                                    : open_afresh(parts, options->force, error));
    if (!is_open)
        parts_close(parts, &(struct error){""});
    return is_open;
}

/* Network file systems report a full disk only here. */
static bool close_part(const struct parts *parts, struct error *error)
{
    if (parts->fd < 0 || close(parts->fd) == 0)
        return true;
    fail_to_write(parts->path, errno, error);
    return false;
}

/* It passes over a name that someone else has taken. */
static enum write_result rotate(struct parts *parts, struct error *error)
{
    char *path = NULL;
    int fd = -1;
    int64_t number = part_number(parts->path);
    do {
        free(path);
        path = part_path(parts->path, ++number);
        fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (fd < 0 && errno == EEXIST);
    if (fd < 0) {
        const enum write_result result = fail_to_write(path, errno, error);
        free(path);
        return result;
    }
    flock(fd, LOCK_EX); /* it waits only while another recorder checks whether we are here */
    const bool is_closed = close_part(parts, error);
    free(parts->path);
    parts->path = path;
    parts->fd = fd;
    parts->size = 0;
    parts->count++;
    count_file(parts);
    return is_closed ? WRITE_DONE : WRITE_FAILED;
}

/* Someone who frees a full disk may remove the very file that is being written. */
static bool needs_new_part(const struct parts *parts, const struct sealed_frame *frame)
{
    struct stat status;
    return (parts->size > 0 && (frame->starts_part || parts->size > parts->quota.limit / 4)) ||
           (fstat(parts->fd, &status) == 0 && status.st_nlink == 0);
}

static enum write_result write_to_file(struct parts *parts, struct sealed_frame *frame,
                                       struct error *error)
{
    if (parts->must_replace && !replace_earlier(parts, error))
        return WRITE_FAILED;
    const enum write_result rotated =
        needs_new_part(parts, frame) ? rotate(parts, error) : WRITE_DONE;
    if (rotated != WRITE_DONE)
        return rotated;
    const size_t length = frame->bytes.length;
    if (!part_quota_make_room(&parts->quota, (int64_t)length, error))
        return WRITE_FAILED;
    lseek(parts->fd, parts->size, SEEK_SET);
    if (descriptor_write_all(parts->fd, frame->bytes.bytes, length) < length) {
        const int cause = errno;
        /* Should this fail too, readers pass over the half frame. */
        (void)!ftruncate(parts->fd, parts->size);
        return fail_to_write(parts->path, cause, error);
    }
    part_quota_note(&parts->quota, &frame->stamp, (int64_t)length);
    return WRITE_DONE;
}

/* O_NONBLOCK would change the stream for others too. A pipe with room takes PIPE_BUF at once. */
static enum write_result write_to_stream(const struct parts *parts, struct sealed_frame *frame,
                                         struct error *error)
{
    while (frame->written < frame->bytes.length) {
        if (poll(&(struct pollfd){.fd = parts->fd, .events = POLLOUT}, 1, 0) <= 0)
            return WRITE_WOULD_BLOCK;
        const size_t left = frame->bytes.length - frame->written;
        const ssize_t written = write(parts->fd, frame->bytes.bytes + frame->written,
                                      left < PIPE_BUF ? left : PIPE_BUF);
        if (written < 0)
            return errno == EAGAIN || errno == EINTR ? WRITE_WOULD_BLOCK
                                                     : fail_to_write(parts->path, errno, error);
        frame->written += (size_t)written;
    }
    return WRITE_DONE;
}

enum write_result parts_write(struct parts *parts, struct sealed_frame *frame, struct error *error)
{
    const enum write_result result = parts->is_stream ? write_to_stream(parts, frame, error)
                                                      : write_to_file(parts, frame, error);
    if (result == WRITE_DONE) {
        parts->size += (int64_t)frame->bytes.length;
        parts->total_size += (int64_t)frame->bytes.length;
    }
    return result;
}

void parts_discard(struct parts *parts)
{
    if (parts->must_replace && parts->is_new)
        unlink(parts->path);
    else if (!parts->is_resumed)
        part_quota_remove_all(&parts->quota);
}

bool parts_close(struct parts *parts, struct error *error)
{
    const bool is_closed = close_part(parts, error);
    free(parts->path);
    part_quota_free(&parts->quota);
    part_names_free(&parts->replaced);
    return is_closed;
}
