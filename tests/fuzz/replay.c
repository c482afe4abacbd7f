/*
 * The main() of a fuzz target that is not linked to libFuzzer. It gives the target each file in
 * tests/fuzz/inputs/NAME/, or the files named as arguments.
 */
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "fuzz/fuzz.h"
#include "support/testing.h"

/* The block has the file's exact size, so that ASan sees a read past its end. */
static void replay_file(void **state)
{
    FILE *file = fopen(*state, "rb");
    assert_non_null(file);
    struct stat status;
    assert_int_equal(fstat(fileno(file), &status), 0);
    const size_t size = (size_t)status.st_size;
    uint8_t *data = memory_new(size, 1);
    assert_int_equal(fread(data, 1, size, file), size);
    fclose(file);

    assert_int_equal(LLVMFuzzerTestOneInput(data, size), 0);
    free(data);
}

static int replay_files(char **paths, size_t count)
{
    struct CMUnitTest *tests = memory_new(count, sizeof *tests);
    for (size_t i = 0; i < count; i++) {
        tests[i] = (struct CMUnitTest){
            .name = paths[i], .test_func = replay_file, .initial_state = paths[i]};
    }
    const int failures =
        _cmocka_run_group_tests(program_invocation_short_name, tests, count, NULL, NULL);
    free(tests);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return replay_files(argv + 1, (size_t)argc - 1);

    const char *source = getenv("srcdir");
    const char *name = program_invocation_short_name;
    char *pattern = memory_format("%s/tests/fuzz/inputs/%.*s/*", source ? source : "..",
                                  (int)(strlen(name) - strlen("_fuzz")), name);
    glob_t found = {0};
    int status = EXIT_FAILURE;
    if (glob(pattern, 0, NULL, &found) == 0)
        status = replay_files(found.gl_pathv, found.gl_pathc);
    else
        fprintf(stderr, "no inputs to replay: %s\n", pattern);
    globfree(&found);
    free(pattern);
    return status;
}
