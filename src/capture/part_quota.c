#include "capture/part_quota.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/figure.h"

enum {
    DISK_BLOCK = 4096
};

void part_quota_add(struct part_quota *quota, const char *path, const struct stat *status)
{
    ARRAY_PUSH(&quota->parts, (struct kept_part){memory_copy_text(path), status->st_ino,
                                                 status->st_size, UNKNOWN, PART_ORDINARY});
}

void part_quota_note(struct part_quota *quota, const struct stamp *stamp, int64_t length)
{
    struct kept_part *const last = &ARRAY_LAST(&quota->parts);
    last->size += length;
    last->time = stamp->time;
    if (!figure_known(stamp->failure))
        return;
    last->value = PART_WITH_FAILURE;
    for (size_t i = quota->parts.count; i-- > 0 && quota->parts.items[i].time >= stamp->failure;)
        if (quota->parts.items[i].value == PART_ORDINARY)
            quota->parts.items[i].value = PART_BEFORE_FAILURE;
}

static int64_t on_disk(int64_t size)
{
    return (size + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK;
}

static bool has_room(const struct part_quota *quota, int64_t length)
{
    int64_t total = 0;
    ARRAY_EACH (part, &quota->parts)
        total += on_disk(part->size + (part == &ARRAY_LAST(&quota->parts) ? length : 0));
    return total <= quota->limit;
}

static bool is_still_ours(const struct kept_part *part)
{
    struct stat status;
    return lstat(part->path, &status) == 0 && status.st_ino == part->inode &&
           status.st_size == part->size;
}

static void forget(struct part_quota *quota, size_t index)
{
    free(quota->parts.items[index].path);
    ARRAY_REMOVE(&quota->parts, index, 1);
}

static size_t least_missed(const struct part_quota *quota)
{
    size_t least = 0;
    for (size_t i = 1; i + 1 < quota->parts.count; i++)
        if (quota->parts.items[i].value < quota->parts.items[least].value)
            least = i;
    return least;
}

bool part_quota_make_room(struct part_quota *quota, int64_t length, struct error *error)
{
    if (quota->limit == INT64_MAX || has_room(quota, length))
        return true;
    for (size_t i = quota->parts.count - 1; i-- > 0;)
        if (!is_still_ours(&quota->parts.items[i]))
            forget(quota, i);
    while (quota->parts.count > 1 && !has_room(quota, length)) {
        const size_t index = least_missed(quota);
        const char *const path = quota->parts.items[index].path;
        if (unlink(path) != 0 && errno != ENOENT)
            return error_set(error, "cannot remove %s to stay within --keep: %s", path,
                             strerror(errno));
        forget(quota, index);
    }
    return true;
}

bool part_quota_remove_one(struct part_quota *quota)
{
    if (quota->limit == INT64_MAX || quota->parts.count < 2)
        return false;
    const size_t index = least_missed(quota);
    const struct kept_part *const part = &quota->parts.items[index];
    if (part->value != PART_ORDINARY || (is_still_ours(part) && unlink(part->path) != 0))
        return false;
    forget(quota, index);
    return true;
}

void part_quota_remove_all(struct part_quota *quota)
{
    ARRAY_EACH (part, &quota->parts)
        if (is_still_ours(part))
            unlink(part->path);
}

void part_quota_free(struct part_quota *quota)
{
    ARRAY_EACH (part, &quota->parts)
        free(part->path);
    ARRAY_FREE(&quota->parts);
}
