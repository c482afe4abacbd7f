/*
 * Any capture can be read, reported and saved again. No fuzzer guesses a checksum, so an input
 * that doesn't start with a marker is a payload, and gets a sound frame around it. Its length
 * decides whether that is repeated as a later part, and read through --since or --run.
 */
#include <stdio.h>
#include <string.h>

#include "app/run_filter.h"
#include "app/save.h"
#include "app/time_filter.h"
#include "capture/frame.h"
#include "feed/capture_decoder.h"
#include "feed/decoder.h"
#include "fuzz/fuzz.h"
#include "model/intake/intake.h"
#include "output/report/report.h"

static void decode(const struct buffer *capture, const struct buffer *later_part, struct sink sink)
{
    struct error error;
    const size_t half = capture->length / 2;
    void *const decoder = CAPTURE_DECODER.open(&(struct decoder_origin){.path = "fuzz"}, sink);
    if (CAPTURE_DECODER.take(decoder, capture->bytes, half, &error) &&
        CAPTURE_DECODER.take(decoder, capture->bytes + half, capture->length - half, &error) &&
        (!later_part->length ||
         (capture_decoder_begin_part(decoder, "later",
                                     later_part->length % 2 ? "one is absent" : NULL, &error) &&
          CAPTURE_DECODER.take(decoder, later_part->bytes, later_part->length, &error))))
        CAPTURE_DECODER.finish(decoder, &error);
    CAPTURE_DECODER.close(decoder);
}

static void select_from(const struct buffer *capture, const struct buffer *later_part, size_t size,
                        struct session *session)
{
    static const int64_t SEEDS_START = INT64_C(1767225600) * SECOND;
    struct run_filter runs =
        run_filter_new((struct number_range){2, 17}, SETTINGS_DEFAULT, session_sink(session));
    const struct sink sink = size % 7 == 0 ? run_filter_sink(&runs) : session_sink(session);
    struct time_filter times =
        time_filter_new(SEEDS_START + SECOND, SEEDS_START + 3 * SECOND, sink);
    decode(capture, later_part, size % 5 == 0 ? time_filter_sink(&times) : sink);
    run_filter_finish(&runs, &(struct error){""});
    time_filter_free(&times);
    run_filter_free(&runs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer capture = {0};
    struct buffer later_part = {0};
    if (size > 0 && data[0] == (uint8_t)FRAME_MARKER[0] &&
        CAPTURE_DECODER.recognise((const char *)data, size))
        buffer_add(&capture, data, size);
    else
        frame_seal(&capture, size % 2, (const char *)data, size);
    if (size % 3 == 0)
        frame_seal(&later_part, 5, (const char *)data, size);

    struct session *const session = session_new(SETTINGS_DEFAULT);
    select_from(&capture, &later_part, size, session);
    session_match_logs(session);
    FILE *const nowhere = fopen("/dev/null", "w");
    struct error error;
    if (!nowhere || !capture_save_session(session, "/dev/null", &error))
        abort();
    report_text_write(nowhere, session, -1);
    report_json_write(nowhere, session, -1);
    fclose(nowhere);
    session_free(session);
    buffer_free(&capture);
    buffer_free(&later_part);
    return 0;
}
