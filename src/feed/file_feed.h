/* The feed that reads one file or pipe, with whichever decoder knows it. */
#pragma once

#include "feed/feed.h"

enum file_role {
    FILE_NAMED, /* the user named it: not knowing its format is an error */
    FILE_FOUND, /* it lay in a folder: it is passed over unless it holds runs */
    FILE_LOG,   /* any text is read as a log */
};

struct file_request {
    const char *path;
    enum file_role role;
    bool follow;       /* wait at its end for more, and start over if it is replaced */
    uint64_t instance; /* tells two readings of one path apart */
    const bool *ends;  /* with `follow`, or NULL: once it is true, the next end is the last */
    bool was_found;    /* a FILE_LOG that lay in a folder: if it is no log, that is no error */
    bool may_be_other; /* a FILE_LOG that counts only if it has a line of the runtime's */
    bool may_appear;   /* with `ends`: until then, wait for a file that is not there */
};

/* It opens the file in its first step. */
struct feed file_feed_new(const struct file_request *request, struct sink sink);

/* Whether a decoder has taken the file. */
bool file_feed_is_recognised(struct feed feed);
bool file_feed_is_log(struct feed feed);
