/* The files that another process has open. */
#pragma once

#include "runtime/process/process.h"

struct open_file {
    int descriptor; /* the process's own */
    char *path;     /* as the process sees it, even if it has been deleted */
};

typedef ARRAY(struct open_file) open_file_list;

/* Only those that have a path: no pipes or sockets. */
open_file_list open_files_of(const struct process *process);
void open_files_free(open_file_list *files);

/*
 * Opens for reading what the process has open as `descriptor`, with a position of our own. Gives
 * -1 for anything but a regular file: reading a pipe or a terminal would take the job's bytes.
 */
int open_files_open(const struct process *process, int descriptor);

/* The same, for a path relative to `directory`. */
int open_regular_file(int directory, const char *path);
