/* Finds profiles: in a file of any name, or in the folders that `msprof op` writes. */
#pragma once

#include "profile/profile.h"
#include "profile/recognise.h"

struct profile_file {
    char *path;
    int64_t size;
    /* The file is skipped if an earlier one gave this section. SECTION_COUNT if it never is. */
    enum profile_section repeats;
};

/* The files of one launch. */
struct found_profile {
    struct profile_origin origin;
    ARRAY(struct profile_file) files;
};

typedef ARRAY(struct found_profile) found_profiles;

/* Adds what is at `path`. A file is added unchecked; a folder with no profile is an error. */
bool profile_find(const char *path, found_profiles *found, struct error *error);
void found_profiles_free(found_profiles *found);
