/* Tells what a file is from its first bytes. */
#pragma once

#include "feed/decoder.h"

/* NULL if no decoder knows it. */
const struct decoder_ops *sniff_decoder(const char *bytes, size_t length);

/* A capture or JSONL, and not a log. */
bool sniff_has_records(const char *bytes, size_t length);

bool sniff_is_text(const char *bytes, size_t length);

/* Text, or bytes of no format that we know: a log may open with a stretch of anything. */
bool sniff_may_be_log(const char *bytes, size_t length);

/* Text that is not JSON, CSV or HTML. */
bool sniff_is_plain_text(const char *bytes, size_t length);

/* For a file that no decoder knows: "a PNG picture", "CSV". */
const char *sniff_describe(const char *bytes, size_t length);
