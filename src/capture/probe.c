#include "capture/probe.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/figure.h"
#include "base/input.h"
#include "base/memory.h"
#include "capture/frame.h"

enum {
    FIRST_LOOK_BACK = 512
};

static int64_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : UNKNOWN;
}

static void find_times(const struct frame *frame, struct probe *probe)
{
    msgpack_zone *const zone = memory_check(msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE));
    msgpack_object event;
    struct error ignored;
    for (size_t at = 0; at < frame->length &&
                        value_unpack(frame->payload, frame->length, &at, zone, &event, &ignored);
         msgpack_zone_clear(zone)) {
        const int64_t time = value_figure(value_member(&event, "time"));
        probe->latest = figure_max(probe->latest, time);
        if (figure_known(time))
            probe->earliest = figure_min(figure_or(probe->earliest, time), time);
    }
    msgpack_zone_free(zone);
    probe->latest = figure_or(probe->stamp.time, probe->latest);
}

static bool scan(struct input *input, struct frame_scanner *scanner, bool needs_marker,
                 struct frame *frame)
{
    struct error ignored;
    enum frame_result result = FRAME_NEEDS_MORE;
    for (bool is_over = false; result == FRAME_NEEDS_MORE && !is_over;) {
        struct chunk chunk = {0};
        is_over = input_read(input, &chunk, &ignored) != INPUT_DATA;
        if (!is_over && chunk.length > 0) {
            if (needs_marker && (chunk.length < FRAME_MARKER_BYTES ||
                                 memcmp(chunk.bytes, FRAME_MARKER, FRAME_MARKER_BYTES) != 0))
                return false;
            needs_marker = false;
            frame_scanner_add(scanner, chunk.bytes, chunk.length);
        }
        result = frame_scanner_next(scanner, is_over, frame, &ignored);
    }
    return result == FRAME_FOUND;
}

static bool find_frame(const char *path, int64_t offset, bool needs_marker, struct probe *found)
{
    struct error ignored;
    struct input *const input = size_of(path) > offset ? input_open(path, &ignored) : NULL;
    if (!input)
        return false;
    if (!needs_marker)
        input_seek(input, offset);
    struct frame_scanner scanner = {.offset = offset};
    struct frame frame;
    const bool is_found = scan(input, &scanner, needs_marker, &frame);
    if (is_found) {
        const struct stamp stamp = stamp_of_payload(frame.payload, frame.length);
        *found =
            (struct probe){frame.offset, scanner.offset, frame.sequence, stamp, UNKNOWN, UNKNOWN};
        find_times(&frame, found);
    }
    frame_scanner_free(&scanner);
    input_close(input);
    return is_found;
}

bool probe_first(const char *path, struct probe *found)
{
    return find_frame(path, 0, true, found);
}

bool probe_at(const char *path, int64_t offset, struct probe *found)
{
    return find_frame(path, offset, false, found);
}

bool probe_last(const char *path, struct probe *found)
{
    int64_t from = size_of(path);
    bool is_found = false;
    for (int64_t back = FIRST_LOOK_BACK; !is_found && from > 0 && back <= FRAME_SEARCH_LIMIT;
         back *= 2) {
        from = figure_max(from - back, 0);
        is_found = probe_at(path, from, found);
    }
    for (struct probe next; is_found && probe_at(path, found->end, &next); *found = next)
        next.latest = figure_max(next.latest, found->latest);
    return is_found;
}

void probe_search(const char *path, probe_test *is_early, int64_t limit, struct probe *found)
{
    for (int64_t high = size_of(path); found->end < high;) {
        const int64_t middle = found->end + (high - found->end) / 2;
        struct probe probe;
        if (probe_at(path, middle, &probe) && is_early(&probe, limit))
            *found = probe;
        else
            high = middle;
    }
}
