#include "feed/doctor/doctor.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "feed/doctor/check_build.h"
#include "feed/doctor/check_settings.h"
#include "feed/live/discovery.h"

/* Our messages give the cause and then, after the first semicolon, the fix. */
static void add_problem(findings *list, const char *topic, const char *message)
{
    const char *fix = strstr(message, "; ");
    findings_add(list, FINDING_PROBLEM, topic, fix ? fix + 2 : NULL, "%.*s",
                 (int)(fix ? (size_t)(fix - message) : strlen(message)), message);
}

/* The simulator loads a temporary copy of this file, and only once it has opened a device. */
static const struct library *device_library_beside(struct library_cache *cache, const char *path)
{
    struct error unimportant;
    char *sibling = memory_format("%.*slibaicpu_kernel.so", (int)(basename(path) - path), path);
    const struct library *library = library_load_file(cache, LIBRARY_DEVICE, sibling, &unimportant);
    free(sibling);
    return library;
}

bool doctor_check_library(struct checkup *checkup, const char *path, const extra_names *names,
                          struct error *error)
{
    char *whole = realpath(path, NULL);
    if (!whole)
        return error_set(error, "cannot open %s: %s", path, strerror(errno));
    struct library_cache cache = {.extra = names};
    struct subject subject = {.pid = UNKNOWN,
                              .name = text_copy_safe(path),
                              .library = text_copy_safe(whole),
                              .platform = runtime_platform(whole)};
    struct error cause;
    const struct library *host = library_load_file(&cache, LIBRARY_HOST, whole, &cause);
    if (host)
        check_build(&subject, host, device_library_beside(&cache, whole));
    else
        add_problem(&subject.findings, "library", cause.text);
    ARRAY_PUSH(&checkup->subjects, subject);
    library_cache_free(&cache);
    free(whole);
    return true;
}

static const struct library *device_library_of(struct target *target, const char *host_path)
{
    struct library_cache *cache = &target->commons->libraries;
    struct mappings mappings = {0};
    const struct library *library = NULL;
    struct error unimportant;
    uint64_t bias = 0;
    process_read_mappings(&target->process, &mappings);
    ARRAY_EACH (mapping, &mappings.list)
        if (!library && mapping_starts_library(mapping, DEVICE_LIBRARY))
            library =
                library_load(cache, LIBRARY_DEVICE, &target->process, mapping, &bias, &unimportant);
    mappings_free(&mappings);
    char *path = memory_format("/proc/%d/root%s", (int)target->process.pid, host_path);
    library = library ? library : device_library_beside(cache, path);
    free(path);
    return library;
}

static void check_runners(struct subject *subject, const struct target *target,
                          const struct runtime *runtime)
{
    bool stats_are_off = false;
    ARRAY_EACH (each, &target->readers) {
        const struct reader *reader = *each;
        if (!reader->announced || reader->runner.bias != runtime->model.bias)
            continue;
        ARRAY_PUSH(&subject->devices, reader->info.device);
        stats_are_off |= reader->info.visibility == VISIBILITY_STATS_OFF;
    }
    if (subject->devices.count == 0)
        findings_add(&subject->findings, FINDING_NOTE, "device",
                     "if it should have one, check again once the job is running",
                     "it has no device open");
    if (stats_are_off)
        findings_add(&subject->findings, FINDING_NOTE, "scope_stats",
                     "to see which scope fills a ring, run it with --enable-scope-stats or "
                     "CallConfig.enable_scope_stats",
                     "scope stats are off, so its runs have times and outcomes but no records");
}

/* `runtime` is NULL for a process whose mappings are closed to us. */
static struct subject check_process(struct target *target, const struct runtime *runtime)
{
    struct subject subject = {.pid = target->process.pid, .name = text_copy_safe(target->name)};
    if (runtime) {
        subject.library = text_copy_safe(runtime->path);
        subject.platform = runtime->platform;
    }
    if (runtime && runtime->library)
        check_build(&subject, runtime->library, device_library_of(target, runtime->path));
    else if (target->refusal)
        add_problem(&subject.findings, target->is_denied ? "permission" : "library",
                    target->refusal);
    if (runtime && runtime->model.layout)
        check_runners(&subject, target, runtime);
    if (!target->is_denied) {
        subject.is_readable = true; /* its files and logs, if nothing else */
        check_environment(&subject.findings, &target->process);
        check_output(&subject.findings, &target->process);
    }
    return subject;
}

static void check_target(struct checkup *checkup, struct target *target)
{
    while (target_search(target, INT64_MAX))
        continue;
    target_poll(target);
    ARRAY_EACH (runtime, &target->runtimes)
        ARRAY_PUSH(&checkup->subjects, check_process(target, *runtime));
    if (target->runtimes.count == 0 && target->refusal)
        ARRAY_PUSH(&checkup->subjects, check_process(target, NULL));
}

static void check_host(struct checkup *checkup, const struct discovery *discovery)
{
    const size_t count = discovery->targets.count;
    check_right_to_read(&checkup->host);
    if (count > 0)
        findings_add(&checkup->host, FINDING_FINE, "processes", NULL,
                     "%zu process%s loaded the runtime", count, count == 1 ? " has" : "es have");
    else
        findings_add(&checkup->host, FINDING_PROBLEM, "processes",
                     "start the job, or name its " RUNTIME_LIBRARY " to check that file",
                     "no process %shas loaded the runtime",
                     discovery->unreadable > 0 ? "that this user may read " : "");

    /* A job that is started from this shell will have these too. */
    struct process self;
    process_open(&self, getpid());
    check_environment(&checkup->host, &self);
    process_close(&self);
}

static bool ignore_event(void *context, const struct feed_event *event, struct error *error)
{
    (void)context, (void)event, (void)error;
    return true;
}

bool doctor_check_processes(struct checkup *checkup, pid_t pid, const extra_names *names,
                            struct error *error)
{
    struct target_commons commons = {.options = {.pid = pid},
                                     .sender = {.sink = {ignore_event, NULL}},
                                     .libraries = {.extra = names},
                                     .opened = clock_now()};
    struct discovery discovery;
    bool fine = discovery_open(&discovery, &commons, error);
    while (fine && discovery_step(&discovery, INT64_MAX))
        continue;
    ARRAY_EACH (target, &discovery.targets)
        check_target(checkup, *target);
    if (fine && pid == 0)
        check_host(checkup, &discovery);
    else if (fine && checkup->subjects.count == 0)
        fine = error_set(
            error,
            "process %d is not the runtime: neither it nor a descendant has loaded " RUNTIME_LIBRARY
            "; run scopetop doctor without -p to find one that has",
            (int)pid);
    discovery_close(&discovery);
    target_commons_free(&commons);
    return fine;
}
