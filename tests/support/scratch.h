/* A test's own temporary folder, and the files in it. */
#pragma once

#include <stddef.h>

/* A cmocka fixture: the test runs inside a new, empty folder, which is removed afterwards. */
int scratch_enter(void **state);
int scratch_leave(void **state);

#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

/* Makes the folders on the way, too. */
void scratch_write(const char *path, const void *bytes, size_t length);
void scratch_write_text(const char *path, const char *text);

/* A whole file, with a NUL after it. The caller frees it. `length` may be NULL. */
char *scratch_read(const char *path, size_t *length);

/* The text of a file that may be gzipped. The caller frees it. */
char *scratch_unpack(const char *path);

/* Removes a folder with all that it holds, and returns 0 if it could. */
int scratch_remove(const char *path);

/* The absolute path of a file of the source tree, such as "examples/slow-kernel". To be freed. */
char *source_tree_path(const char *path);
