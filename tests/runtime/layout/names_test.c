/* Each name of the table is renamed in turn: no figure may go wrong, and doctor must name it. */
#include <unistd.h>

#include "feed/doctor/doctor.h"
#include "feed/live/fixture.h"
#include "output/report/doctor.h"
#include "runtime/layout/renaming.h"
#include "support/scratch.h"

struct build {
    const char *library;
    enum library_kind kind;
    const char *options; /* the last takes the renamed library */
};

static const struct build BUILDS[] = {
    {"simulator7.so", LIBRARY_HOST, "--generation 7 --receipts --rank 5 --library"},
    {"hardware7.so", LIBRARY_HOST, "--generation 7 --platform a5 --library"},
    {"hardware6.so", LIBRARY_HOST, "--generation 6 --platform a5 --library"},
    {"simulator4.so", LIBRARY_HOST, "--library"},
    {"simulator2.so", LIBRARY_HOST, "--generation 2 --library"},
    {"hardware1.so", LIBRARY_HOST, "--generation 1 --platform a5 --library"},
    {"device.so", LIBRARY_DEVICE, "--device-library"},
};

struct figures {
    int64_t device;
    bool has_run;
    struct watched_run run;
};

/* The watcher itself holds each record to what the stand-in wrote. */
static struct figures read_stalled_run(const struct build *build, const char *library)
{
    standin_start(&job, "--stall-at 1204 --dep-gen %s %s", build->options, library);
    standin_await(&job, "stalled", 1);
    watch(2000);
    UNTIL(watcher.session->sources.count > 0);
    assert_true(watcher_catch_up(&watcher));
    assert_int_equal(source_number(0)->pid, job.pid);
    assert_int_equal(watcher.session->warning_count, 0);
    return (struct figures){source_number(0)->device, watcher.runs.count > 0, *run_number(0)};
}

static void check_figure(const char *what, int64_t figure, int64_t truth, int64_t unknown)
{
    if (figure != truth && figure != unknown)
        fail_msg("%s is %lld, and not %lld", what, (long long)figure, (long long)truth);
}

#define RIGHT_OR_UNKNOWN(member) check_figure(#member, got->member, truth->member, UNKNOWN)

static void check_counters(const struct counters *got, const struct counters *truth)
{
    if (counters_equal(got, &(struct counters){0}))
        return; /* none were sent */
    RIGHT_OR_UNKNOWN(total);
    RIGHT_OR_UNKNOWN(collected);
    RIGHT_OR_UNKNOWN(dropped);
    RIGHT_OR_UNKNOWN(buffered);
    RIGHT_OR_UNKNOWN(queued);
    assert_false(got->blocking || got->fatal);
}

static void check_reading(const struct reading *got, const struct reading *truth)
{
    for (int i = 0; i < pool_count(RUNTIME_RINGS); i++)
        check_figure("a level", reading_level(got, pool_at(i)), reading_level(truth, pool_at(i)),
                     UNKNOWN);
    RIGHT_OR_UNKNOWN(completed);
    RIGHT_OR_UNKNOWN(code);
    RIGHT_OR_UNKNOWN(scheduler_code);
    RIGHT_OR_UNKNOWN(stall_class);
    RIGHT_OR_UNKNOWN(stuck_task);
}

static void check_figures(const struct figures *got, const struct figures *truth)
{
    RIGHT_OR_UNKNOWN(device);
    if (!got->has_run)
        return;
    assert_int_equal(got->run.epoch, truth->run.epoch);
    assert_false(got->run.ended);
    assert_int_equal(got->run.capacities.heap_wraps, truth->run.capacities.heap_wraps);
    for (int i = 0; i < POOL_LIMIT; i++)
        check_figure("a capacity", got->run.capacities.of[i], truth->run.capacities.of[i], 0);
    check_counters(&got->run.counters[COLLECTOR_SCOPE_STATS],
                   &truth->run.counters[COLLECTOR_SCOPE_STATS]);
    check_counters(&got->run.counters[COLLECTOR_DEP_GEN], &truth->run.counters[COLLECTOR_DEP_GEN]);
    check_reading(&got->run.reading, &truth->run.reading);
    /* Records may be missing only if the user is told why. */
    UNTIL(run_number(0)->records == truth->run.records || source_number(0)->problem);
}

static void check_that_doctor_names(const struct name *name, const char *step)
{
    struct checkup checkup = {0};
    struct error error;
    assert_true(doctor_check_processes(&checkup, job.pid, NULL, &error));
    for (int json = 0; json < 2; json++) {
        char *text = NULL;
        size_t length = 0;
        FILE *out = open_memstream(&text, &length);
        (json ? doctor_json_write : doctor_text_write)(out, &checkup, "");
        fclose(out);
        assert_contains(text, name->key);
        assert_contains(text, step);
        free(text);
    }
    checkup_free(&checkup);
}

static bool is_new(string_list *done, const struct name *name, const char *step)
{
    char *pair = memory_format("%s %s", name->key, step);
    bool known = false;
    ARRAY_EACH (earlier, done)
        known |= strcmp(*earlier, pair) == 0;
    ARRAY_PUSH(done, pair);
    return !known;
}

static void rename_each_name(const struct build *build, string_list *done, bool *found)
{
    char built[PATH_MAX];
    char renamed[] = "/tmp/scopetop-renamed-XXXXXX";
    struct renaming renaming;
    close(mkstemp(renamed));
    standin_built_file(built, build->library);
    renaming_open(&renaming, build->library, build->kind);
    const struct figures truth = read_stalled_run(build, built);
    assert_true(truth.run.records >= 1024);
    clean_up(NULL);

    for (const struct name *name = NAMES; name < NAMES + NAME_COUNT; name++) {
        char step[PATH_LIMIT];
        found[name - NAMES] |= renaming.lookups[name - NAMES].found;
        if (!renaming_own_step(&renaming, name, step) || !is_new(done, name, step))
            continue;
        print_message("%s without %s (%s)\n", build->library, step, name->key);
        renaming_write(&renaming, name, renamed);
        const struct figures got = read_stalled_run(build, renamed);
        check_figures(&got, &truth);
        check_that_doctor_names(name, step);
        clean_up(NULL);
    }
    renaming_close(&renaming);
    unlink(renamed);
}

TEST(after_any_rename_each_figure_is_right_or_unknown)
{
    string_list done = {0};
    bool *found = memory_new(NAME_COUNT, sizeof *found);
    for (size_t i = 0; i < COUNT_OF(BUILDS); i++)
        rename_each_name(&BUILDS[i], &done, found);
    for (size_t i = 0; i < NAME_COUNT; i++)
        if (!found[i])
            fail_msg("no stand-in library has %s, so it can't be tested", NAMES[i].key);
    free(found);
    string_list_free(&done);
}

TEST(keys_are_unique_and_rows_start_from_earlier_ones)
{
    for (const struct name *name = NAMES; name < NAMES + NAME_COUNT; name++) {
        assert_ptr_equal(name_find(name->key, strlen(name->key)), name);
        for (const char *brace = name->paths; (brace = strchr(brace, '{')); brace++) {
            const struct name *base = name_find(brace + 1, strcspn(brace + 1, "}"));
            assert_true(base && base < name &&
                        part_library(base->part) == part_library(name->part));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_unique_and_rows_start_from_earlier_ones),
        LIVE_TEST(after_any_rename_each_figure_is_right_or_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
