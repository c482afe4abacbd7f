#include "fuzz/decode.h"

#include "model/diagnosis/verdict_rules.h"
#include "model/intake/intake.h"
#include "model/run/seek.h"
#include "output/report/report.h"

void fuzz_decode(struct session *session, const struct decoder_ops *ops, const char *bytes,
                 size_t length)
{
    struct error error;
    void *const decoder = ops->open(&(struct decoder_origin){.path = "input", .rank = UNKNOWN},
                                    session_sink(session));
    const size_t split = length / 3;
    if (ops->take(decoder, bytes, split, &error) &&
        ops->take(decoder, bytes + split, length - split, &error))
        ops->finish(decoder, &error);
    ops->close(decoder);
}

static void check_moment(const struct run *run, int64_t records)
{
    struct snapshot snapshot;
    struct verdict verdict;
    struct gauge gauges[POOL_LIMIT];
    snapshot_at_record(&snapshot, run, records);
    verdict_of(&verdict, &snapshot);
    if (verdict.kind == VERDICT_FINISHED && snapshot.totals.open_count > 0)
        abort();
    for (size_t i = snapshot_gauges(&snapshot, gauges); i-- > 0;)
        if (gauges[i].level < 0 || gauges[i].peak > figure_or(gauges[i].capacity, INT64_MAX))
            abort();
    verdict_free(&verdict);
}

void fuzz_query(struct session *session)
{
    session_match_logs(session);
    ARRAY_EACH (source, &session->sources) {
        ARRAY_EACH (run, &(*source)->runs) {
            check_moment(*run, (*run)->records / 2);
            check_moment(*run, (*run)->records);
        }
    }
    char *text = NULL;
    size_t length = 0;
    FILE *const out = open_memstream(&text, &length);
    report_text_write(out, session, 50);
    report_json_write(out, session, 50);
    fclose(out);
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ' && text[i] != '\n')
            abort();
    free(text);
}
