/* Any bytes as a scope_stats.jsonl, through the model, to both reports. */
#include "fuzz/decode.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct session *const session = session_new(SETTINGS_DEFAULT);
    fuzz_decode(session, &JSONL_DECODER, (const char *)data, size);
    fuzz_query(session);
    session_free(session);
    return 0;
}
