/* Writing to a file descriptor, whether or not it blocks. */
#pragma once

#include <stddef.h>

/* Blocks until all is written. Returns the number of bytes; if it is short, errno says why. */
size_t descriptor_write_all(int fd, const char *bytes, size_t length);
