/* Each $SCOPETOP_SHARED/profiles/NAME.bin gives every figure in NAME.expected.json. */
#include <glob.h>

#include "profile/fixture.h"
#include "profile/read/fields.h"

// NOLINTNEXTLINE(misc-no-recursion): as deep as the expected file
static void compare(json_object *expected, json_object *actual, const char *key)
{
    const double number = number_from_json(expected);
    if (json_object_is_type(expected, json_type_object)) {
        json_object_iter member;
        json_object_object_foreachC (expected, member) {
            const bool renamed = strcmp(key, "basic") == 0 && strcmp(member.key, "duration") == 0;
            json_object *value = NULL;
            if (!json_object_object_get_ex(actual, renamed ? "duration_us" : member.key, &value))
                fail_msg("%s has no %s", key, member.key);
            compare(member.val, value, member.key);
        }
    } else if (json_object_is_type(expected, json_type_array)) {
        assert_true(json_object_is_type(actual, json_type_array));
        assert_int_equal(list_length(actual), list_length(expected));
        for (size_t i = 0; i < list_length(expected); i++)
            compare(list_item(expected, i), list_item(actual, i), key);
    } else if (number == -1) { /* how early files say that a figure does not apply */
        assert_null(actual);
    } else if (isnan(number) ? !json_object_equal(expected, actual)
                             : !(fabs(number_from_json(actual) - number) <= 1e-12 * number)) {
        fail_msg("%s is %s, not %s", key, json_object_to_json_string(actual),
                 json_object_to_json_string(expected));
    }
}

TEST(test_real_samples)
{
    const char *const shared = getenv("SCOPETOP_SHARED");
    if (!shared)
        skip();
    glob_t found;
    char *const pattern = memory_format("%s/profiles/*.expected.json", shared);
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *const name = found.gl_pathv[i];
        char *const path =
            memory_format("%.*s.bin", (int)(strlen(name) - strlen(".expected.json")), name);
        json_object *const expected = json_object_from_file(name);
        json_object *const profile = list_item(fixture_report(path), 0);
        print_message("%s\n", path);
        assert_non_null(field_of(expected, "basic"));
        compare(expected, profile, "");
        assert_json(profile, "/notes", "[]");
        json_object_put(expected);
        free(path);
    }
    globfree(&found);
    free(pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_real_samples)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
