/* Whatever JSONL comes in, the trace is JSON, and no tag gets into the page or past its limit. */
#include <json.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "feed/decoder.h"
#include "fuzz/fuzz.h"
#include "model/intake/intake.h"
#include "output/export/export.h"
#include "output/html/report_html.h"

static const char *const FORMATS[] = {"trace", "csv", "jsonl"};

struct outputs {
    struct session *session;
    struct exporter *exporters[COUNT_OF(FORMATS)];
};

static bool take_event(void *context, const struct feed_event *event, struct error *error)
{
    const struct outputs *const outputs = context;
    bool taken = session_take(outputs->session, event, error);
    for (size_t i = 0; taken && i < COUNT_OF(FORMATS); i++)
        taken = sink_send(export_sink(outputs->exporters[i]), event, error);
    return taken;
}

static bool decode(struct outputs *outputs, const uint8_t *data, size_t size)
{
    struct error error;
    const struct decoder_origin origin = {.path = "input", .rank = UNKNOWN};
    void *const decoder = JSONL_DECODER.open(&origin, (struct sink){take_event, outputs});
    const bool decoded = JSONL_DECODER.take(decoder, (const char *)data, size, &error) &&
                         JSONL_DECODER.finish(decoder, &error);
    JSONL_DECODER.close(decoder);
    return decoded;
}

static void check_page(const struct session *session)
{
    char *page = NULL;
    size_t length = 0;
    FILE *const out = open_memstream(&page, &length);
    report_html_write(out, session, 90);
    fclose(out);
    if (length >= REPORT_HTML_LIMIT || memmem(page, length, "<img", strlen("<img")))
        abort();
    free(page);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct outputs outputs = {.session = session_new(SETTINGS_DEFAULT)};
    const int trace = memfd_create("trace", MFD_CLOEXEC);
    const struct label trace_path = label_of("/proc/self/fd/%d", trace);
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        const struct export_request request = {FORMATS[i], i ? "/dev/null" : trace_path.text,
                                               false};
        outputs.exporters[i] = export_open(&request, outputs.session, &error);
    }

    const bool decoded = decode(&outputs, data, size);
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (decoded && export_finish(outputs.exporters[i], &error) && i == 0 &&
            !json_object_put(json_object_from_fd(trace)))
            abort();
        export_close(outputs.exporters[i]);
    }
    check_page(outputs.session);
    close(trace);
    session_free(outputs.session);
    return 0;
}
