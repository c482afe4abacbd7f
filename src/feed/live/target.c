#include "feed/live/target.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "runtime/process/permission.h"

#define DEVICE_RETRY (10 * SECOND)

enum {
    READER_LIMIT = 64,
};

void target_commons_free(struct target_commons *commons)
{
    job_logs_free(&commons->logs);
    brief_ranks_free(&commons->brief_ranks);
    library_cache_free(&commons->libraries);
    prefixes_free(&commons->prefixes);
}

struct target *target_new(struct target_commons *commons, struct process process,
                          const struct process_status *status)
{
    struct target *target = memory_new(1, sizeof *target);
    target->commons = commons;
    target->process = process;
    target->status = *status;
    /* Kept open, because a run's file is wanted most when its process has gone. */
    target->root = openat(process.directory, "root", O_PATH | O_DIRECTORY | O_CLOEXEC);
    target->identity =
        hash_number(hash_number(commons->host_identity, (uint64_t)process.pid), status->started);
    target->name = process_describe(&process, status);
    target->settings = process_variables(&process, "PTO2_RING_");
    target->launch = launch_of(&process, status);
    const bool seen_from_its_start =
        !status->forked && process_start_time(status) > commons->opened;
    target->memory_log.sender = &commons->sender;
    target->runs = run_count_new(seen_from_its_start);
    target->clock_host = run_clock_host_open(&target->process, status);
    target->log_search = log_search_new(&target->process, status, target->root, commons->opened);
    job_logs_search(&commons->logs, &target->log_search, false); /* it may soon be gone */
    return target;
}

void target_free(struct target *target)
{
    if (!target)
        return;
    ARRAY_EACH (reader, &target->readers)
        reader_free(*reader);
    ARRAY_EACH (runtime, &target->runtimes)
        runtime_free(*runtime);
    ARRAY_FREE(&target->readers);
    ARRAY_FREE(&target->runtimes);
    job_logs_forget(&target->commons->logs, &target->log_search);
    memory_log_free(&target->memory_log);
    run_clock_host_close(&target->clock_host);
    process_close(&target->process);
    if (target->root >= 0)
        close(target->root);
    output_files_free(target->files);
    free(target->name);
    free(target->settings);
    free(target->launch.job_id);
    free(target->refusal);
    free(target);
}

/* `runtime` may be NULL. */
static struct source_info describe(const struct target *target, const struct runtime *runtime)
{
    struct source_info info = source_info_new(SOURCE_PROCESS, target->name);
    info.pid = target->process.pid;
    info.platform = runtime ? runtime->platform : NULL;
    info.build = runtime && runtime->library ? runtime->library->description : NULL;
    info.settings = target->settings;
    info.inner_pid =
        target->log_search.inner_pid != info.pid ? target->log_search.inner_pid : UNKNOWN;
    info.first_run = figure_known(target->runs.first) ? target->runs.first + 1 : UNKNOWN;
    info.launcher = target->launch.launcher;
    info.rank = target->launch.rank;
    info.world_size = target->launch.world_size;
    info.job_id = target->launch.job_id;
    return info;
}

/* Shows the process itself as a source, since none of its runners can be. */
static void list_as_unreadable(struct target *target, const struct error *cause)
{
    if (target->refusal || !process_exists(&target->process))
        return;
    target->refusal = memory_copy_text(cause->text);
    struct source_info info =
        describe(target, target->runtimes.count ? ARRAY_LAST(&target->runtimes) : NULL);
    info.visibility = VISIBILITY_NONE;
    info.problem = target->refusal;
    event_sender_send(&target->commons->sender, (struct feed_event){.kind = EVENT_SOURCE_SEEN,
                                                                    .source = target->identity,
                                                                    .source_info = &info});
}

void target_refuse(struct target *target, const struct error *cause)
{
    target->is_denied |= !target->refusal;
    list_as_unreadable(target, cause);
}

static void follow_output_files(struct target *target)
{
    const int64_t age = clock_now() - process_start_time(&target->status);
    target->commons->brief_ranks.is_done = true; /* this finds the same files */
    if (!target->files)
        target->files = output_files_new(&target->process, clock_read(CLOCK_REALTIME) - age,
                                         target->commons->sender.sink);
}

static bool read_memory(void *context, uint64_t address, void *out, size_t length)
{
    struct target *target = context;
    return !target->gone && process_read(&target->process, address, out, length);
}

static bool read_hidden(void *context, uint64_t address, void *out, size_t length)
{
    const struct target *target = context;
    const struct live_options *options = &target->commons->options;
    return !target->gone &&
           options->read_hidden(options->hidden_context, target->process.pid, address, out, length);
}

static const struct mapping *device_mapping(const struct mappings *mappings, const char *path)
{
    const char *name = strrchr(path, '/');
    const struct mapping *found = NULL;
    ARRAY_EACH (mapping, &mappings->list) {
        if (!mapping_starts_library(mapping, name ? name + 1 : DEVICE_LIBRARY))
            continue;
        if (found && found->inode != mapping->inode)
            return NULL;
        if (!found)
            found = mapping;
    }
    return found;
}

static struct device find_device(void *context, const char *path)
{
    struct target *target = context;
    struct device device = {0};
    struct mappings mappings = {0};
    if (clock_now() < target->device_due)
        return device;
    process_read_mappings(&target->process, &mappings);
    const struct mapping *mapping = device_mapping(&mappings, path);
    struct error unimportant; /* a build without these names loses only the direct readings */
    const struct library *library =
        mapping ? library_load(&target->commons->libraries, LIBRARY_DEVICE, &target->process,
                               mapping, &device.bias, &unimportant)
                : NULL;
    mappings_free(&mappings);
    if (library && library->layout.can[CAN_DIRECT_READINGS])
        device.layout = &library->layout.device;
    else
        target->device_due = clock_now() + DEVICE_RETRY;
    return device;
}

static void resolve(void *context, char path[PATH_MAX])
{
    const struct target *target = context;
    char directory[PATH_MAX] = "";
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        path[--length] = '\0';
    if (*path == '/')
        return;
    const bool known = readlinkat(target->process.directory, "cwd", directory, PATH_MAX - 1) > 0;
    char *whole = memory_format("%s%s%s", directory, *path ? "/" : "", path);
    snprintf(path, PATH_MAX, "%s", known ? whole : "");
    free(whole);
}

static bool is_shared(void *context, uint64_t source, const char *prefix, int64_t since)
{
    const struct target *target = context;
    return prefixes_is_shared(&target->commons->prefixes, source, prefix, since);
}

static bool is_alive(void *context)
{
    const struct target *target = context;
    struct process_status status;
    return !target->gone && process_status_of(target->process.pid, &status) && status.size > 0;
}

/* A forked child has its parent's runners at the same addresses. */
static bool is_inherited(const struct target *target, const struct runner *runner)
{
    struct process parent;
    uint64_t word = 0;
    if (!target->status.forked || !process_open(&parent, target->status.parent))
        return false;
    const bool same = process_read(&parent, runner->address, &word, sizeof word) &&
                      word == runner_first_word(runner);
    process_close(&parent);
    return same;
}

static bool meet_runner(void *context, const struct runtime *runtime, struct runner runner)
{
    struct target *target = context;
    ARRAY_EACH (known, &target->readers)
        if ((*known)->runner.address == runner.address)
            return (*known)->announced || !figure_known((*known)->inherited_at);
    if (target->readers.count == READER_LIMIT)
        return true;
    run_count_meet(&target->runs, runner_runs_begun(&runner));
    const struct reader_host host = {find_device, resolve, is_shared,
                                     is_alive,    target,  target->root};
    const struct source_info info = describe(target, runtime);
    struct reader *reader =
        reader_new(runner, host, &target->commons->sender, target->identity, &info);
    reader->is_forked = target->status.forked;
    reader->clock_host = &target->clock_host;
    reader->build_problem = runtime->library->problem;
    if (is_inherited(target, &runner))
        reader->inherited_at = process_start_time(&target->status);
    ARRAY_PUSH(&target->readers, reader);
    return !figure_known(reader->inherited_at);
}

static void add_runtime(struct target *target, const struct mapping *mapping)
{
    struct runtime *runtime = memory_new(1, sizeof *runtime);
    *runtime = (struct runtime){.start = mapping->start,
                                .inode = mapping->inode,
                                .path = memory_copy_text(mapping->path),
                                .platform = runtime_platform(mapping->path),
                                .meet = meet_runner,
                                .context = target};
    ARRAY_PUSH(&target->runtimes, runtime);

    struct error cause;
    char first = 0;
    const struct remote remote = {
        read_memory, target->commons->options.read_hidden ? read_hidden : NULL, target};
    if (process_read(&target->process, mapping->start, &first, 1)) {
        const bool loaded = runtime_load(runtime, &target->commons->libraries, &target->process,
                                         mapping, remote, &cause);
        if (!loaded && target->commons->options.own_job && !is_alive(target))
            return; /* it exited meanwhile, and its file is read when the job is over */
        if (!loaded)
            list_as_unreadable(target, &cause);
        if (!runtime->model.layout || !runtime->model.layout->can[CAN_RUNS])
            follow_output_files(target);
    } else if (errno == EPERM || errno == EACCES) {
        const struct permission_facts permissions = permission_gather(&target->process);
        permission_explain(&permissions, &cause);
        target_refuse(target, &cause);
    } else {
        runtime_free(
            target->runtimes.items[--target->runtimes.count]); /* it was unmapped meanwhile */
    }
}

static bool is_mapping_of(const struct mapping *mapping, const struct runtime *runtime)
{
    return mapping->start == runtime->start && mapping->inode == runtime->inode;
}

static void drop_unmapped_runtimes(struct target *target, const struct mappings *mappings)
{
    for (size_t i = target->runtimes.count; i-- > 0;) {
        struct runtime *runtime = target->runtimes.items[i];
        bool mapped = false;
        ARRAY_EACH (mapping, &mappings->list)
            mapped |= is_mapping_of(mapping, runtime);
        if (mapped)
            continue;
        runtime_free(runtime);
        ARRAY_REMOVE(&target->runtimes, i, 1);
    }
}

/* In a small library, several segments can start in the file's first page. */
static bool is_repeat(const struct mappings *mappings, const struct mapping *mapping)
{
    return mapping > mappings->list.items && mapping[-1].inode == mapping->inode;
}

/* The loader first maps the whole file at once, and then its segments over that. */
static bool is_loaded_runtime(const struct mappings *mappings, const struct mapping *mapping)
{
    if (!mapping_starts_library(mapping, RUNTIME_LIBRARY) || is_repeat(mappings, mapping))
        return false;
    ARRAY_EACH (other, &mappings->list)
        if (other > mapping && other->inode == mapping->inode && other->private_data)
            return true;
    return false;
}

static void search_soon(struct target *target)
{
    ARRAY_EACH (runtime, &target->runtimes)
        runtime_search_soon(*runtime);
}

void target_take_mappings(struct target *target, const struct mappings *mappings)
{
    size_t devices = 0;
    drop_unmapped_runtimes(target, mappings);
    ARRAY_EACH (mapping, &mappings->list) {
        devices += mapping_starts_library(mapping, DEVICE_LIBRARY) && !is_repeat(mappings, mapping);
        bool known = false;
        ARRAY_EACH (runtime, &target->runtimes)
            known |= is_mapping_of(mapping, *runtime);
        if (!known && is_loaded_runtime(mappings, mapping))
            add_runtime(target, mapping);
    }
    /* On a simulator, each runner loads a device library of its own. */
    if (target->readers.count == 0 || devices > target->readers.count)
        search_soon(target);
}

bool target_search(struct target *target, int64_t deadline)
{
    bool searching = false;
    ARRAY_EACH (runtime, &target->runtimes)
        searching |= !target->gone && runtime_search(*runtime, &target->process, deadline);
    return searching;
}

static void send_missed(struct target *target, const struct reader *reader)
{
    event_sender_send(
        &target->commons->sender,
        (struct feed_event){EVENT_RUNS_MISSED, reader->source, .runs_missed = target->runs.missed});
    search_soon(target); /* the gap may be a runner that we have not met */
}

static bool is_idle(const struct target *target)
{
    ARRAY_EACH (reader, &target->readers)
        if ((*reader)->run || !(*reader)->announced)
            return false;
    return true;
}

static enum reader_state poll_reader(struct target *target, struct reader *reader)
{
    struct target_commons *commons = target->commons;
    const int64_t number = reader->number;
    const bool was_sampled = reader->run && reader->run->sampled;
    commons->sender.now = clock_now();
    reader->stopped = target->status.stopped;
    /* Once a source has gone, nothing more can be said of it. */
    if (target->gone && target->readers.count == 1 && is_idle(target) &&
        run_count_close(&target->runs))
        send_missed(target, reader);
    const enum reader_state state = reader_poll(reader);
    if (reader->number != number
            ? run_count_see(&target->runs, reader->number)
            : state == READER_WAITING && is_idle(target) &&
                  run_count_idle(&target->runs, runner_runs_begun(&reader->runner),
                                 commons->sender.now))
        send_missed(target, reader);
    if (*reader->prefix)
        prefixes_note(&commons->prefixes, reader->source, reader->prefix, commons->sender.now);
    if (commons->options.own_job && !was_sampled && reader->run && reader->run->sampled)
        brief_ranks_note(&commons->brief_ranks, reader->prefix);
    return state;
}

static bool poll_output_files(struct target *target)
{
    struct event_sender *sender = &target->commons->sender;
    if (!target->files || sender->failed)
        return false;
    ARRAY_EACH (reader, &target->readers) {
        char prefix[PATH_MAX];
        if (!runner_prefix(&(*reader)->runner, 0, prefix) || !*prefix)
            continue;
        resolve(target, prefix);
        output_files_add_folder(target->files, &target->process, prefix);
    }
    if (target->gone && !target->files_are_final)
        output_files_hurry(target->files);
    target->files_are_final = target->gone;
    const enum feed_state state = output_files_step(target->files, &sender->error);
    sender->failed = state == FEED_FAILED;
    if (state != FEED_BUSY && target->gone) {
        output_files_free(target->files);
        target->files = NULL;
    }
    return state == FEED_BUSY;
}

/* The logger is one for the process, whichever of its libraries leads to it. */
static bool poll_memory_log(struct target *target)
{
    if (target->gone)
        memory_log_finish(&target->memory_log);
    ARRAY_EACH (runtime, &target->runtimes)
        if (!target->gone && (*runtime)->model.layout)
            return memory_log_poll(&target->memory_log, &(*runtime)->model, &target->log_search,
                                   target->commons->options.own_job);
    return false;
}

bool target_poll(struct target *target)
{
    /* Reads go by process id, so make sure that it still means this process. */
    target->gone = target->gone || !process_exists(&target->process);
    job_logs_search(&target->commons->logs, &target->log_search, target->gone);
    bool busy = poll_output_files(target);
    busy |= poll_memory_log(target);
    for (size_t i = 0; i < target->readers.count; i++) {
        const enum reader_state state = poll_reader(target, target->readers.items[i]);
        busy |= state == READER_BUSY;
        if (state != READER_DONE)
            continue;
        reader_free(target->readers.items[i]);
        ARRAY_REMOVE(&target->readers, i--, 1);
        ARRAY_EACH (runtime, &target->runtimes)
            runtime_search_afresh(*runtime);
    }
    if (target->gone && target->refusal) {
        event_sender_send(
            &target->commons->sender,
            (struct feed_event){.kind = EVENT_SOURCE_GONE, .source = target->identity});
        free(target->refusal);
        target->refusal = NULL;
    }
    return busy;
}

bool target_is_over(const struct target *target)
{
    return target->gone && target->readers.count == 0 && !target->refusal && !target->files;
}
