#include "model/event/gap.h"

static const struct {
    const char *key;
    const char *text;
} CAUSES[GAP_CAUSE_COUNT] = {
    [GAP_RESTART] = {"restart", "the recorder was not running"},
    [GAP_DISK_FULL] = {"disk_full", "the disk was full"},
    [GAP_SLOW_READER] = {"slow_reader", "the capture's reader was too slow"},
    [GAP_TOO_LARGE] = {"too_large", "a frame was too large for --keep"},
    [GAP_REMOVED] = {"removed", "a part of the capture is absent"},
};

const char *gap_cause_key(enum gap_cause cause)
{
    return CAUSES[cause].key;
}

const char *gap_cause_text(enum gap_cause cause)
{
    return CAUSES[cause].text;
}
