/* Any bytes as a log. What follows a NUL is a JSONL file, so that failures meet records too. */
#include <string.h>

#include "fuzz/decode.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *const bytes = (const char *)data;
    const size_t log_length = strnlen(bytes, size);
    struct session *const session = session_new(SETTINGS_DEFAULT);
    fuzz_decode(session, &LOG_DECODER, bytes, log_length);
    if (log_length < size)
        fuzz_decode(session, &JSONL_DECODER, bytes + log_length + 1, size - log_length - 1);
    fuzz_query(session);
    session_free(session);
    return 0;
}
