/*
 * Any capture can be read, reported and saved again. No fuzzer guesses a checksum, so an input
 * that doesn't start with a marker is a payload, and gets a sound frame around it.
 */
#include <stdio.h>
#include <string.h>

#include "app/save.h"
#include "capture/frame.h"
#include "feed/decoder.h"
#include "fuzz/fuzz.h"
#include "model/intake/intake.h"
#include "output/report/report.h"

static void decode(const struct buffer *capture, struct session *session)
{
    struct error error;
    const size_t half = capture->length / 2;
    void *const decoder =
        CAPTURE_DECODER.open(&(struct decoder_origin){.path = "fuzz"}, session_sink(session));
    if (CAPTURE_DECODER.take(decoder, capture->bytes, half, &error) &&
        CAPTURE_DECODER.take(decoder, capture->bytes + half, capture->length - half, &error))
        CAPTURE_DECODER.finish(decoder, &error);
    CAPTURE_DECODER.close(decoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer capture = {0};
    if (size > 0 && data[0] == (uint8_t)FRAME_MARKER[0] &&
        CAPTURE_DECODER.recognise((const char *)data, size))
        buffer_add(&capture, data, size);
    else
        frame_seal(&capture, size % 2, (const char *)data, size);

    struct session *const session = session_new(SETTINGS_DEFAULT);
    decode(&capture, session);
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
    return 0;
}
