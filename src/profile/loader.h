/* Loads the profiles at some paths, a short step at a time. */
#pragma once

#include "profile/profile.h"

struct profile_loader;

enum loader_state {
    LOADER_BUSY,
    LOADER_WAITING, /* until profile_loader_fd() is readable */
    LOADER_DONE,
};

struct loader_progress {
    const char *path; /* safe to show */
    double percent;   /* negative if unknown */
    int64_t bytes;
};

/* NULL if a path is not there, or is a folder with no profile. */
struct profile_loader *profile_loader_new(const char *const *paths, size_t count,
                                          struct error *error);
void profile_loader_free(struct profile_loader *loader);

enum loader_state profile_loader_step(struct profile_loader *loader);
bool profile_loader_is_done(const struct profile_loader *loader);
int profile_loader_fd(const struct profile_loader *loader);
struct loader_progress profile_loader_progress(const struct profile_loader *loader);

/* The profiles, the longest first, once loading is done. They belong to the loader. */
const profile_list *profile_loader_profiles(const struct profile_loader *loader);

/* For each file that gave nothing, its path and the cause. The other files are still read. */
const string_list *profile_loader_failures(const struct profile_loader *loader);
