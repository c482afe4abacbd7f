#include "support/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "support/testing.h"

/* Not in cmocka's state, which stays free for the test. */
static char *start_folder;
static char *folder;

int scratch_enter(void **state)
{
    (void)state;
    const char *const parent = getenv("TMPDIR");
    start_folder = get_current_dir_name();
    folder = memory_format("%s/scopetop-test-XXXXXX", parent && *parent ? parent : "/tmp");
    return start_folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int scratch_remove(const char *path)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

int scratch_leave(void **state)
{
    (void)state;
    const int result = chdir(start_folder) == 0 ? scratch_remove(folder) : -1;
    free(start_folder);
    free(folder);
    start_folder = folder = NULL;
    return result;
}

static void make_parents(const char *path)
{
    char *const parent = memory_copy_text(path);
    for (char *slash = strchr(parent + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        assert_true(mkdir(parent, 0777) == 0 || errno == EEXIST);
        *slash = '/';
    }
    free(parent);
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *const file = fopen(path, mode);
    if (!file)
        fail_msg("%s: %s", path, strerror(errno));
    return file;
}

void scratch_write(const char *path, const void *bytes, size_t length)
{
    make_parents(path);
    FILE *const file = open_file(path, "wb");
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
}

void scratch_write_text(const char *path, const char *text)
{
    scratch_write(path, text, strlen(text));
}

char *scratch_read(const char *path, size_t *length)
{
    FILE *const file = open_file(path, "rb");
    struct buffer whole = {0};
    char chunk[BUFSIZ];
    for (size_t count; (count = fread(chunk, 1, sizeof chunk, file)) > 0;)
        buffer_add(&whole, chunk, count);
    fclose(file);
    if (length)
        *length = whole.length;
    return buffer_release(&whole);
}

char *scratch_unpack(const char *path)
{
    gzFile file = gzopen(path, "rb");
    assert_non_null(file);
    struct buffer text = {0};
    char chunk[BUFSIZ];
    for (int length; (length = gzread(file, chunk, sizeof chunk)) > 0;)
        buffer_add(&text, chunk, (size_t)length);
    gzclose(file);
    return buffer_release(&text);
}

/* `make check` sets srcdir. A test run by hand is taken to start in build/. */
char *source_tree_path(const char *path)
{
    const char *const given = getenv("srcdir");
    const char *const tree = given ? given : "..";
    char *const relative = memory_format(
        "%s/%s/%s", *tree == '/' ? "" : (start_folder ? start_folder : "."), tree, path);
    char *const absolute = realpath(relative, NULL);
    if (!absolute)
        fail_msg("%s: %s", relative, strerror(errno));
    free(relative);
    return absolute;
}
