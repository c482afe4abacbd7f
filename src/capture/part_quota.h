/* Keeps a recording's parts within --keep, by removing those that will be missed least. */
#pragma once

#include <sys/stat.h>

#include "base/array.h"
#include "capture/stamp.h"

enum part_value {
    PART_ORDINARY,
    PART_BEFORE_FAILURE, /* it has earlier records of a run that then failed */
    PART_WITH_FAILURE,
};

struct kept_part {
    char *path;
    ino_t inode; /* so that a file which has since taken its name is left alone */
    int64_t size;
    int64_t time; /* of its last frame */
    enum part_value value;
};

struct part_quota {
    int64_t limit;
    ARRAY(struct kept_part) parts; /* oldest first; the last is being written */
};

void part_quota_add(struct part_quota *quota, const char *path, const struct stat *status);

/* Notes a frame that the last part has got. */
void part_quota_note(struct part_quota *quota, const struct stamp *stamp, int64_t length);

/* Removes parts until the last can grow by `length`. */
bool part_quota_make_room(struct part_quota *quota, int64_t length, struct error *error);

/* With --keep, removes the oldest ordinary part. False if there is none. */
bool part_quota_remove_one(struct part_quota *quota);

void part_quota_remove_all(struct part_quota *quota);
void part_quota_free(struct part_quota *quota);
