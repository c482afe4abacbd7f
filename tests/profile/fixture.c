#include "profile/fixture.h"

#include <stdio.h>
#include <zlib.h>

#include "output/profile/profile_report.h"
#include "support/preview.h"

static json_object *last_report;

int fixture_leave(void **state)
{
    json_object_put(last_report);
    return scratch_leave(state);
}

const char *fixture_write(const char *path, struct buffer *content)
{
    remove(path); /* writing over a file makes ext4 flush it */
    scratch_write(path, buffer_text(content), content->length);
    buffer_free(content);
    return path;
}

const char *fixture_write_json(const char *path, const char *json)
{
    struct buffer file = {0};
    sample_add_json(&file, json);
    return fixture_write(path, &file);
}

const char *fixture_write_block(const char *path, uint8_t type, const char *json)
{
    struct buffer file = {0};
    sample_add_block(&file, type, json);
    return fixture_write(path, &file);
}

const char *fixture_write_sample(const char *path, void (*add)(struct buffer *file))
{
    struct buffer file = {0};
    add(&file);
    return fixture_write(path, &file);
}

void fixture_gzip(struct buffer *packed, const char *bytes, size_t length)
{
    z_stream zip = {.next_in = (Bytef *)bytes, .avail_in = (uInt)length};
    assert_int_equal(deflateInit2(&zip, 6, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY),
                     Z_OK);
    zip.avail_out = (uInt)deflateBound(&zip, length);
    Bytef *const out = zip.next_out = memory_new(zip.avail_out, 1);
    assert_int_equal(deflate(&zip, Z_FINISH), Z_STREAM_END);
    buffer_add(packed, out, zip.total_out);
    deflateEnd(&zip);
    free(out);
}

struct profile_loader *fixture_load(const char *path)
{
    struct error error;
    struct profile_loader *const loader = profile_loader_new(&path, 1, &error);
    if (!loader)
        fail_msg("%s", error.text);
    while (profile_loader_step(loader) != LOADER_DONE)
        continue;
    return loader;
}

json_object *fixture_report(const char *path)
{
    struct profile_loader *const loader = fixture_load(path);
    ARRAY_EACH (failure, profile_loader_failures(loader))
        fail_msg("%s", *failure);
    char *text = NULL;
    size_t length = 0;
    FILE *const stream = open_memstream(&text, &length);
    profile_report_json(stream, profile_loader_profiles(loader));
    fclose(stream);
    json_object_put(last_report);
    last_report = json_tokener_parse(text);
    free(text);
    profile_loader_free(loader);
    assert_json(last_report, "/schema", "1");
    return json_object_object_get(last_report, "profiles");
}

void check_json(json_object *json, const char *pointer, const char *expected, const char *file,
                int line)
{
    /* The last step is taken here, to distinguish a null from a key that is not there. */
    char *const path = memory_copy_text(pointer);
    char *const key = strrchr(path, '/');
    json_object *value = NULL;
    *key = '\0';
    /* Without its parent, a key would be "(absent)" even if the whole section were lost. */
    const bool has_parent = json_pointer_get(json, path, &value) == 0 && value;
    const bool found = has_parent && (json_object_is_type(value, json_type_array)
                                          ? json_pointer_get(json, pointer, &value) == 0
                                          : json_object_object_get_ex(value, key + 1, &value));
    const char *const missing = has_parent ? "(absent)" : "(its parent is absent)";
    struct buffer wanted = {0};
    sample_add_json(&wanted, expected);
    _assert_string_equal(
        found ? json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE) : missing,
        buffer_text(&wanted), file, line);
    buffer_free(&wanted);
    free(path);
}

void assert_profile_refused(const char *path, const char *pattern)
{
    struct profile_loader *const loader = fixture_load(path);
    assert_int_equal(profile_loader_profiles(loader)->count, 0);
    assert_int_equal(profile_loader_failures(loader)->count, 1);
    assert_shows(profile_loader_failures(loader)->items[0], pattern);
    profile_loader_free(loader);
}
