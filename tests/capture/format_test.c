/* The capture format: what goes in comes out, and damage costs no more than it must. */
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include "capture/frame.h"
#include "capture/tape.h"
#include "feed/decoder.h"

enum {
    FRAMES = 6,
    RECORDS_PER_FRAME = 20
};

#define BYTES(literal) literal, sizeof(literal) - 1

/* cmocka would show only the start of both texts. */
static void assert_same_lines(const char *actual, const char *expected)
{
    while (*actual || *expected) {
        const size_t length = strcspn(expected, "\n");
        if (strncmp(actual, expected, length + 1) != 0)
            fail_msg("read    %.*s\nand not %.*s", (int)strcspn(actual, "\n"), actual, (int)length,
                     expected);
        actual += length + 1;
        expected += length + 1;
    }
}

static void assert_holds_everything(const char *path)
{
    struct buffer told = {0};
    tape_tell_everything(tape_transcriber(&told));
    const struct buffer *const file = shell_read(path);
    assert_true(CAPTURE_DECODER.recognise(buffer_text(file), file->length));
    for (size_t step = 1; step < 2 * file->length; step *= 7) {
        struct buffer heard = {0};
        struct error error;
        assert_true(tape_decode(file->bytes, file->length, step, tape_transcriber(&heard), &error));
        assert_same_lines(buffer_text(&heard), told.bytes);
        buffer_free(&heard);
    }
    buffer_free(&told);
}

TEST(every_event_comes_back_in_any_split)
{
    struct capture_writer *const writer = tape_open("a.cap", 0);
    tape_tell_everything(capture_writer_sink(writer));
    tape_close(writer);
    assert_holds_everything("a.cap");
}

TEST(the_version_1_fixture_opens_whole)
{
    char *const path = source_tree_path("tests/capture/version1.capture");
    assert_holds_everything(path);
    free(path);
}

/* One run over several frames. Gives where each frame ends. */
static struct buffer write_frames(size_t ends[FRAMES])
{
    struct capture_writer *const writer = tape_open("a.cap", 0);
    const struct sink sink = capture_writer_sink(writer);
    tape_begin_run(sink, 1, 1, 0);
    for (int64_t i = 0; i < FRAMES; i++) {
        tape_send_records(sink,
                          (struct stretch){1, 1, i * RECORDS_PER_FRAME, (i + 1) * RECORDS_PER_FRAME,
                                           (int64_t)FRAMES * RECORDS_PER_FRAME, i});
        if (i < FRAMES - 1) {
            tape_flush(writer);
        } else {
            tape_end_run(sink, 1, 1, i);
            tape_close(writer);
        }
        ends[i] = shell_read("a.cap")->length;
    }
    struct buffer capture = {0};
    buffer_add(&capture, shell_read("a.cap")->bytes, ends[FRAMES - 1]);
    return capture;
}

static const struct session *replay_bytes(const char *bytes, size_t length)
{
    scratch_write("b.cap", bytes, length);
    return tape_replay("b.cap");
}

TEST(a_cut_at_any_byte_keeps_every_whole_frame)
{
    size_t ends[FRAMES];
    struct buffer capture = write_frames(ends);
    for (size_t length = 1, whole = 0; length < capture.length; length++) {
        whole += length == ends[whole];
        assert_true(CAPTURE_DECODER.recognise(capture.bytes, length));
        const struct session *const session = replay_bytes(capture.bytes, length);
        assert_int_equal(tape_count_records(session), whole * RECORDS_PER_FRAME);
        assert_true(tape_has_warning(session, "cut short"));
    }
    assert_int_equal(replay_bytes(capture.bytes, capture.length)->warning_count, 0);
    buffer_free(&capture);
}

TEST(a_flipped_byte_costs_its_own_frame_only)
{
    size_t ends[FRAMES];
    struct buffer capture = write_frames(ends);
    for (size_t at = 0; at < capture.length; at++) {
        const char sound = capture.bytes[at];
        capture.bytes[at] = (char)(sound ^ (1 << at % 7));
        const struct session *const session = replay_bytes(capture.bytes, capture.length);
        const struct run *const run = tape_run(session, 0);
        assert_int_equal(run->records, (FRAMES - 1) * RECORDS_PER_FRAME);
        assert_int_equal(run->skipped, at < ends[FRAMES - 2] ? RECORDS_PER_FRAME : 0);
        assert_int_equal(capacity_of(&run->capacities, (struct pool){RESOURCE_TASK_WINDOW, 3}),
                         128);
        assert_true(tape_has_warning(session, "damaged at byte"));
        capture.bytes[at] = sound;
    }
    buffer_free(&capture);
}

TEST(bytes_that_went_missing_cost_their_frames_only)
{
    size_t ends[FRAMES];
    struct buffer capture = write_frames(ends);
    array_remove(capture.bytes, &capture.length, ends[2], ends[3] - ends[2], 1);
    array_remove(capture.bytes, &capture.length, ends[0] + 50, 40, 1);
    const struct session *const session = replay_bytes(capture.bytes, capture.length);
    assert_int_equal(tape_count_records(session), (FRAMES - 2) * RECORDS_PER_FRAME);
    assert_true(tape_has_warning(session, "unreadable, 1 frame lost"));
    assert_int_equal(session->warning_count, 2);
    buffer_free(&capture);
}

TEST(a_run_that_was_lost_whole_still_fails_the_report)
{
    struct capture_writer *const writer = tape_open("a.cap", 0);
    for (uint64_t run = 1; run <= 2; run++) {
        tape_begin_run(capture_writer_sink(writer), 1, run, 0);
        tape_send_records(capture_writer_sink(writer), (struct stretch){1, run, 0, 20, 20, 0});
        tape_end_run(capture_writer_sink(writer), 1, run, 0);
        tape_flush(writer);
    }
    tape_close(writer);
    assert_int_equal(shell_run("$SCOPETOP report a.cap >out"), 0);
    assert_int_equal(shell_run("printf xx | dd of=a.cap bs=1 seek=99 conv=notrunc 2>err"), 0);
    assert_int_equal(shell_run("$SCOPETOP report a.cap >out 2>err"), 1);
    assert_int_equal(shell_run("$SCOPETOP record -o - a.cap 2>err | $SCOPETOP report - >out 2>err"),
                     1);
    assert_file_has("err", "a.cap: damaged at byte 0");
}

static void set_header_field(struct buffer *frame, size_t offset, uint32_t value)
{
    uint8_t *const header = (uint8_t *)frame->bytes;
    for (size_t i = 0; i < 4; i++)
        header[offset + i] = (uint8_t)(value >> (24 - 8 * i));
    const uLong checksum = crc32(0, header, 28);
    for (size_t i = 0; i < 4; i++)
        header[28 + i] = (uint8_t)(checksum >> (24 - 8 * i));
}

/* Frees the capture. */
static void assert_refused(struct buffer *capture, const char *cause)
{
    struct buffer heard = {0};
    struct error error = {""};
    assert_false(
        tape_decode(capture->bytes, capture->length, 1 << 16, tape_transcriber(&heard), &error));
    if (!strstr(error.text, cause))
        fail_msg("\"%s\" lacks \"%s\"", error.text, cause);
    buffer_free(&heard);
    buffer_free(capture);
}

TEST(a_newer_major_version_is_refused_by_name)
{
    struct buffer capture = {0};
    frame_seal(&capture, 0, BYTES(""));
    set_header_field(&capture, 8, 2 << 24);
    assert_refused(&capture, "version 2 is newer");

    frame_seal(&capture, 0, BYTES(""));
    capture.bytes[8] = 3; /* with a header that this version can't even check */
    assert_refused(&capture, "version 3 is newer");
}

/* The example in scopetop-capture(5), packed by hand, with what a later version might add. */
// clang-format off
#define EXAMPLE_BLOCK(ring)                                                                        \
    "\x8e" "\xa5" "event" "\xa5" "block" "\xa5" "sites" "\x91\xab" "(unknown):0"                   \
    "\xa4" "site" "\xc4\2\0\0" "\xa5" "flags" "\xc4\2\x40\1" "\xa5" "depth" "\xc4\2\0\0"           \
    "\xa4" "ring" "\xc4\2" ring "\xa9" "task_tail" "\xc4\2\0\0" "\xa9" "task_head" "\xc4\2\0\6"    \
    "\xa9" "heap_tail" "\xc4\2\0\0" "\xa9" "heap_head" "\xc4\3\0\x80\x10"                          \
    "\xa8" "dep_tail" "\xc4\2\2\0" "\xa8" "dep_head" "\xc4\2\2\0" "\xa9" "tensormap" "\xc4\2\0\0"  \
    "\xa5" "novel" "\xc4\2\7\7"
#define EXAMPLE_EVENTS(count)                                                                      \
    "\x85" "\xa5" "event" "\xa6" "source" "\xa6" "source" "\7" "\xa4" "kind" "\xa4" "file"         \
        "\xa4" "name" "\xa7" "a.jsonl" "\xa5" "novel" "\x92\xcb" "12345678" "\xd4\1\1"             \
    "\x82" "\xa5" "event" "\xa5" "novel" "\xa6" "source" "\7" "\x93\1\2\3"                         \
    "\x83" "\xa5" "event" "\xa4" "fact" "\xa6" "source" "\7" "\xa4" "kind" "\xa5" "novel"          \
    "\x83" "\xa5" "event" "\xa3" "run" "\xa6" "source" "\7" "\xa3" "run" "\1"                      \
    "\x86" "\xa5" "event" "\xa7" "records" "\xa6" "source" "\7" "\xa3" "run" "\1"                  \
        "\xa5" "block" "\0" "\xa5" "first" "\0" "\xa5" "count" count                               \
    "\x84" "\xa5" "event" "\xa3" "end" "\xa6" "source" "\7" "\xa3" "run" "\1"                      \
        "\xa6" "ending" "\xa4" "seen"                                                              \
    "\x81" "\xa5" "event" "\xa4" "stop"
// clang-format on

TEST(a_newer_minor_version_is_read_without_what_it_adds)
{
    struct buffer capture = {0};
    frame_seal(&capture, 0, BYTES(EXAMPLE_BLOCK("\0\0") EXAMPLE_EVENTS("\2")));
    set_header_field(&capture, 8, 0x0109abcd);
    const struct session *const session = replay_bytes(capture.bytes, capture.length);
    const struct run *const run = tape_run(session, 0);
    assert_string_equal(run->source->label, "a.jsonl");
    struct run_totals room;
    const struct run_totals *const totals = run_current_totals(run, &room);
    assert_true(run->ended && totals->root_closed);
    assert_int_equal(totals->last.spans[RESOURCE_TASK_WINDOW].head, 3);
    assert_int_equal(totals->last.spans[RESOURCE_HEAP].head, 1024);
    assert_int_equal(totals->last.spans[RESOURCE_DEP_POOL].tail, 1);
    assert_int_equal(session->warning_count, 0);
    buffer_free(&capture);
}

TEST(a_whole_frame_that_breaks_the_rules_is_refused)
{
    static const struct {
        const char *payload;
        size_t length;
        const char *cause;
    } CASES[] = {
        {BYTES(EXAMPLE_BLOCK("\0\x10") EXAMPLE_EVENTS("\2")), "limit of 16 rings"},
        {BYTES(EXAMPLE_BLOCK("\0\0") EXAMPLE_EVENTS("\3")), "too short"},
        {BYTES(EXAMPLE_EVENTS("\2")), "a block that the frame doesn't have"},
        {BYTES("\xdd\xff\xff\xff\xff"), "limit of 262,144 values"},
        {BYTES("\x81\xa5"), "not valid MessagePack"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct buffer capture = {0};
        frame_seal(&capture, 0, CASES[i].payload, CASES[i].length);
        assert_refused(&capture, CASES[i].cause);
    }
}

/* A frame of about a megabyte that unpacks to a gigabyte of zeros, whatever it declares. */
static void write_bomb(const char *path, uint32_t declared)
{
    static const uint8_t ZEROS[1 << 20];
    uint8_t piece[4096];
    z_stream stream = {.next_in = ZEROS, .avail_in = sizeof ZEROS};
    stream.next_out = piece;
    stream.avail_out = sizeof piece;
    deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    assert_int_equal(deflate(&stream, Z_FULL_FLUSH), Z_OK);
    deflateEnd(&stream);

    struct buffer frame = {0};
    frame_seal(&frame, 0, BYTES(""));
    frame.length = FRAME_HEADER_BYTES;
    for (int i = 0; i < 1024; i++)
        buffer_add(&frame, piece, stream.total_out);
    const uInt packed = (uInt)frame.length - FRAME_HEADER_BYTES;
    set_header_field(&frame, 16, packed);
    set_header_field(&frame, 20, declared);
    set_header_field(&frame, 24,
                     (uint32_t)crc32(0, (Bytef *)frame.bytes + FRAME_HEADER_BYTES, packed));
    scratch_write(path, frame.bytes, frame.length);
    buffer_free(&frame);
}

TEST(endless_input_is_refused_within_a_cap_on_memory)
{
    /* A sanitizer's shadow memory fits under no such cap. */
    const bool can_cap = shell_run("exec 2>err >out; ulimit -v 98304; $SCOPETOP --version") == 0;
    const char *const cap = can_cap ? "ulimit -v 98304; ulimit -t 20;" : "";

    write_bomb("a.cap", FRAME_LIMIT + 1);
    assert_int_equal(shell_run("%s $SCOPETOP report a.cap 2>err", cap), 2);
    assert_file_has("err", "past the limit of 16 MiB");

    write_bomb("a.cap", FRAME_LIMIT);
    assert_int_equal(shell_run("%s $SCOPETOP report a.cap 2>err", cap), 2);
    assert_file_has("err", "expands past the 16,777,216 bytes that it declares");

    tape_close(tape_open("a.cap", 0));
    assert_int_equal(shell_run("%s cat a.cap /dev/zero | $SCOPETOP report - 2>err", cap), 2);
    assert_file_has("err", "no capture frame within the limit of 64 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(every_event_comes_back_in_any_split),
        cmocka_unit_test(the_version_1_fixture_opens_whole),
        SHELL_TEST(a_cut_at_any_byte_keeps_every_whole_frame),
        SHELL_TEST(a_flipped_byte_costs_its_own_frame_only),
        SHELL_TEST(bytes_that_went_missing_cost_their_frames_only),
        SHELL_TEST(a_run_that_was_lost_whole_still_fails_the_report),
        cmocka_unit_test(a_newer_major_version_is_refused_by_name),
        SHELL_TEST(a_newer_minor_version_is_read_without_what_it_adds),
        cmocka_unit_test(a_whole_frame_that_breaks_the_rules_is_refused),
        SHELL_TEST(endless_input_is_refused_within_a_cap_on_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
