#include "capture/timed_tape.h"

#include <sys/stat.h>

#include "model/event/error_code.h"

int64_t tape_now;

static int64_t read_clock(void)
{
    return tape_now;
}

struct capture_writer *tape_open_live(struct capture_options options)
{
    if (!options.append)
        tape_now = TAPE_START;
    options.path = options.path ? options.path : "a.cap";
    options.clock = read_clock;
    struct error error;
    struct capture_writer *const writer = capture_writer_open(&options, &error);
    if (!writer)
        fail_msg("%s", error.text);
    return writer;
}

void tape_record_run(struct capture_writer *writer, struct timed_run_plan plan)
{
    const struct sink sink = capture_writer_sink(writer);
    const int64_t began = tape_now;
    const int64_t total = plan.seconds * plan.records_each;
    struct counters counters = counters_new(COLLECTOR_SCOPE_STATS);
    counters.dropped = 0;
    tape_begin_run(sink, 1, plan.number, tape_now);
    for (int64_t sent = 0; sent < total; sent += plan.records_each) {
        tape_now += SECOND;
        counters.total = counters.collected = sent + plan.records_each;
        tape_send_records(sink,
                          (struct stretch){1, plan.number, sent, counters.total, total, tape_now});
        tape_send(sink, (struct feed_event){EVENT_COUNTERS, 1, plan.number, tape_now,
                                            .counters = &counters});
        if (counters.total < total)
            tape_flush(writer);
    }
    const struct run_end end = {ENDING_SEEN, plan.fails ? CODE_TENSORMAP : 0};
    tape_send(sink,
              (struct feed_event){EVENT_RUN_ENDED, 1, plan.number, tape_now, .run_end = &end});
    if (plan.fails)
        capture_writer_note_failure(writer, began);
    tape_flush(writer);
}

int64_t tape_disk_use(void)
{
    int64_t total = 0;
    part_names names = part_names_beside("a.cap");
    ARRAY_EACH (name, &names) {
        struct stat status;
        assert_return_code(stat(name->path, &status), 0);
        total += (status.st_size + 4095) / 4096 * 4096;
    }
    part_names_free(&names);
    return total;
}
