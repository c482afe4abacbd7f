/* Writing to a file descriptor, whether or not it blocks. */
#pragma once

#include <stddef.h>

/* Waits for room as long as it takes. Returns the bytes written: if too few, errno says why. */
size_t descriptor_write_all(int fd, const char *bytes, size_t length);
