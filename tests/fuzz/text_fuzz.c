/* Whatever bytes come from outside, the text that we show is valid UTF-8 with no control byte. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer safe = {0};
    text_add_safe(&safe, (const char *)data, size);
    for (size_t at = 0; at < safe.length;) {
        uint32_t character;
        const size_t length = text_decode(safe.bytes + at, safe.length - at, &character);
        const bool control = character < 0x20 || (character >= 0x7f && character < 0xa0);
        const bool broken = character == TEXT_REPLACEMENT && length != strlen("\xef\xbf\xbd");
        if (control || broken)
            abort();
        at += length;
    }
    buffer_free(&safe);
    return 0;
}
