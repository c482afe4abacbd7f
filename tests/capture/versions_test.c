/*
 * Each format version's fixture opens whole, and scopetop-capture(5) describes all that it holds.
 * The fixtures are never written again: they stand for the captures that users have.
 */
#include <ctype.h>
#include <string.h>

#include "capture/frame.h"
#include "capture/schema.h"
#include "capture/tape.h"

#define NEWEST "tests/capture/version1.1.capture"

static const char *const FIXTURES[] = {"tests/capture/version1.capture", NEWEST};

typedef void map_visitor(const msgpack_object *map, msgpack_zone *zone, void *context);

static void visit_events(const char *fixture, map_visitor *visit, void *context)
{
    char *const path = source_tree_path(fixture);
    const struct buffer *const file = shell_read(path);
    assert_true(file->length > FRAME_HEADER_BYTES);
    msgpack_zone *const zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    struct frame_scanner scanner = {0};
    struct frame frame;
    struct error error;
    frame_scanner_add(&scanner, file->bytes, file->length);
    while (frame_scanner_next(&scanner, true, &frame, &error) == FRAME_FOUND) {
        for (size_t offset = 0; offset < frame.length;) {
            msgpack_object map;
            assert_true(value_unpack(frame.payload, frame.length, &offset, zone, &map, &error));
            visit(&map, zone, context);
        }
    }
    assert_int_equal(scanner.skipped, 0);
    frame_scanner_free(&scanner);
    msgpack_zone_free(zone);
    free(path);
}

static const char *key_of(const msgpack_object_kv *entry, msgpack_zone *zone)
{
    return value_text(&entry->key, zone);
}

/* A later version may add keys, so `now` need only contain `then`. */
// NOLINTNEXTLINE(misc-no-recursion): the format limits nesting
static void assert_contains(const msgpack_object *now, const msgpack_object *then, const char *key,
                            msgpack_zone *zone)
{
    if (then->type == MSGPACK_OBJECT_MAP) {
        for (const msgpack_object_kv *entry = then->via.map.ptr;
             entry < then->via.map.ptr + then->via.map.size; entry++)
            assert_contains(value_member(now, key_of(entry, zone)), &entry->val,
                            key_of(entry, zone), zone);
    } else if (then->type == MSGPACK_OBJECT_ARRAY) {
        for (size_t i = 0; i < value_count(then); i++)
            assert_contains(value_item(now, i), value_item(then, i), key, zone);
    } else if (!msgpack_object_equal(*now, *then)) {
        fail_msg("a value of \"%s\" is lost in reading", key);
    }
}

static void check_round_trip(const msgpack_object *map, msgpack_zone *zone, void *kinds_seen)
{
    static const char *const FRAMING[] = {"frame", "block", "context", "stop"};
    for (size_t i = 0; i < COUNT_OF(FRAMING); i++)
        if (value_is(value_member(map, "event"), FRAMING[i]))
            return;
    struct unpacked_event unpacked;
    assert_true(schema_unpack(map, zone, &unpacked));
    ((bool *)kinds_seen)[unpacked.event.kind] = true;
    if (unpacked.event.kind == EVENT_RECORDS)
        return;
    struct buffer packed = {0};
    msgpack_object again;
    struct error error;
    schema_pack(&packed, &unpacked.event);
    assert_true(value_unpack(packed.bytes, packed.length, &(size_t){0}, zone, &again, &error));
    assert_contains(&again, map, "event", zone);
    buffer_free(&packed);
}

TEST(every_value_of_every_fixture_is_read)
{
    bool kinds_seen[EVENT_WARNING + 1] = {false};
    for (size_t i = 0; i < COUNT_OF(FIXTURES); i++)
        visit_events(FIXTURES[i], check_round_trip, kinds_seen);
    for (size_t kind = 0; kind < COUNT_OF(kinds_seen); kind++)
        if (!kinds_seen[kind])
            fail_msg("no fixture has event kind %zu: a new event needs a new version and fixture",
                     kind);
}

TEST(the_newest_fixture_is_of_this_version_and_keeps_its_meaning)
{
    char *const path = source_tree_path(NEWEST);
    assert_int_equal(shell_read(path)->bytes[FRAME_MARKER_BYTES + 1], CAPTURE_MINOR);
    const struct session *const session = tape_replay(path);
    free(path);
    assert_false(session->lost_input);
    assert_int_equal(session->command.signal, 11);
    assert_int_equal(ARRAY_LAST(&session->gaps).cause, GAP_RESTART);
    assert_int_equal(ARRAY_LAST(&session->gaps).to - ARRAY_LAST(&session->gaps).from, 5 * SECOND);
    const struct source *const source = session_find_source(session, 1);
    assert_string_equal(source->info.build, "build 0123abcd");
    assert_int_equal(source->info.world_size, 8);
    const struct run *const run = source_find_run(source, 17);
    assert_int_equal(run->records, 200);
    assert_int_equal(run_timed(run)->timing.duration, 1520 * MILLISECOND);
    assert_int_equal(run_timed(run)->timing.program, 0x9f3c61d2);
    assert_string_equal(run->names.files.items[0].kernels.items[0].name, "softmax");
}

/* It must stand in a macro line, as a name does, and not only in the prose. */
static void assert_described(const char *manual, const char *name)
{
    for (const char *at = manual; (at = strstr(at + 1, name));) {
        const char *line = at;
        while (line > manual && line[-1] != '\n')
            line--;
        const char after = at[strlen(name)];
        if (line[0] == '.' && at[-1] == ' ' && (isspace((unsigned char)after) || after == ','))
            return;
    }
    fail_msg("scopetop-capture(5) does not describe \"%s\"", name);
}

// NOLINTNEXTLINE(misc-no-recursion): the format limits nesting
static void check_described(const msgpack_object *value, msgpack_zone *zone, void *manual)
{
    static const char *const CHOICES[] = {"event",   "kind",  "sight", "collector",
                                          "ending",  "state", "unit",  "origin",
                                          "outcome", "stage", "gap"};
    for (size_t i = 0; i < value_count(value); i++)
        check_described(value_item(value, i), zone, manual);
    for (uint32_t i = 0; value->type == MSGPACK_OBJECT_MAP && i < value->via.map.size; i++) {
        assert_described(manual, key_of(&value->via.map.ptr[i], zone));
        check_described(&value->via.map.ptr[i].val, zone, manual);
    }
    for (size_t i = 0; i < COUNT_OF(CHOICES); i++)
        if (value_member(value, CHOICES[i])->type == MSGPACK_OBJECT_STR)
            assert_described(manual, value_text(value_member(value, CHOICES[i]), zone));
}

TEST(the_manual_describes_every_event_key_and_name)
{
    char *const path = source_tree_path("man/scopetop-capture.5");
    char *const manual = scratch_read(path, NULL);
    for (size_t i = 0; i < COUNT_OF(FIXTURES); i++)
        visit_events(FIXTURES[i], check_described, manual);
    for (enum log_kind kind = 0; kind < LOG_KIND_COUNT; kind++)
        assert_described(manual, log_kind_name(kind));
    for (enum log_field field = 0; field < FIELD_COUNT; field++)
        assert_described(manual, log_field_name(field));
    for (enum gap_cause cause = GAP_RESTART; cause < GAP_CAUSE_COUNT; cause++)
        assert_described(manual, gap_cause_key(cause));
    free(manual);
    free(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_value_of_every_fixture_is_read),
        cmocka_unit_test(the_newest_fixture_is_of_this_version_and_keeps_its_meaning),
        cmocka_unit_test(the_manual_describes_every_event_key_and_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
