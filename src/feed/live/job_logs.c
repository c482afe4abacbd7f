#include "feed/live/job_logs.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "feed/live/log_start.h"
#include "runtime/process/open_files.h"

#define READ_INTERVAL (50 * MILLISECOND)
#define TICK_INTERVAL (500 * MILLISECOND)
#define STARTING_INTERVAL (100 * MILLISECOND)
#define STARTING_TIME (10 * SECOND)
#define SEARCH_INTERVAL SECOND
#define START_ERROR (50 * MILLISECOND) /* a process's start is known to a clock tick */

enum {
    LOG_FILE_LIMIT = 256,
    BACKLOG_LIMIT = 8 << 20, /* some 3,000 runs: enough to know what is usual */
    SLICE_BYTES = 256 << 10,
    SEARCH_REST = 500, /* the pause after a search, as a multiple of its cost */
};

struct job_log {
    struct sink sink;
    int file;
    struct file_identity identity;
    void *decoder;
    off_t offset;
    off_t backlog_end; /* what lies before this did not happen now */
    uint64_t key;      /* of its source, once it has announced one */
    ARRAY(const struct log_search *) writers;
};

static bool is_file(struct file_identity identity, const struct stat *file)
{
    return identity.device == file->st_dev && identity.inode == file->st_ino;
}

void job_logs_leave_alone(struct job_logs *logs, const struct stat *file)
{
    ARRAY_PUSH(&logs->others, (struct file_identity){file->st_dev, file->st_ino});
}

static char *variable(const struct process *process, const char *name_and_sign, const char *suffix)
{
    char *const setting = process_variables(process, name_and_sign);
    const char *const value = setting ? setting + strlen(name_and_sign) : "";
    char *const path = *value ? memory_format("%s%s", value, suffix) : NULL;
    free(setting);
    return path;
}

static int64_t read_inner_pid(const struct process *process)
{
    struct buffer text = {0};
    int64_t pid = process->pid;
    process_read_file(process, "status", &text);
    char *end = NULL;
    for (const char *at = process_status_value(buffer_text(&text), "NSpid"); *at && *at != '\n';
         at = end) {
        const int64_t inner = strtol(at, &end, 10);
        if (end == at)
            break;
        pid = inner;
    }
    buffer_free(&text);
    return pid;
}

struct log_search log_search_new(const struct process *process, const struct process_status *status,
                                 int root, int64_t watched_since)
{
    struct process_status parent;
    const bool has_parent = status->forked && process_status_of(status->parent, &parent);
    char *const chosen = variable(process, "ASCEND_PROCESS_LOG_PATH=", "");
    return (struct log_search){
        .process = process,
        .root = root,
        .inner_pid = read_inner_pid(process),
        .since = process_start_time(has_parent ? &parent : status) - START_ERROR,
        .is_new = process_start_time(status) + START_ERROR > watched_since,
        .driver_logs = chosen ? chosen : variable(process, "HOME=", "/ascend/log")};
}

static bool relay(void *context, const struct feed_event *event, struct error *error)
{
    struct job_log *const log = context;
    struct feed_event dated = *event;
    if (event->kind == EVENT_SOURCE_SEEN)
        log->key = event->source;
    if (log->offset <= log->backlog_end)
        dated.time = UNKNOWN;
    return sink_send(log->sink, &dated, error);
}

/* A shell makes the file a moment before it starts the job. */
static bool is_older(int file, int64_t job_age)
{
    struct statx status;
    return statx(file, "", AT_EMPTY_PATH, STATX_BTIME, &status) == 0 &&
           status.stx_mask & STATX_BTIME &&
           status.stx_btime.tv_sec * SECOND + status.stx_btime.tv_nsec <
               clock_read(CLOCK_REALTIME) - job_age - SECOND;
}

static off_t find_start(int file, const struct stat *status, const struct log_search *search)
{
    const int64_t now = clock_now();
    const int64_t age = now - search->since;
    if (clock_from_timespec(status->st_mtim) < clock_read(CLOCK_REALTIME) - age)
        return status->st_size;
    const off_t first = status->st_size > BACKLOG_LIMIT ? status->st_size - BACKLOG_LIMIT : 0;
    char *const text = memory_new((size_t)(status->st_size - first) + 1, 1);
    const size_t length =
        (size_t)figure_max(pread(file, text, (size_t)(status->st_size - first), first), 0);
    const int64_t monotonic = clock_read(CLOCK_MONOTONIC);
    const size_t start =
        log_start_find(text, length, monotonic - age, monotonic, is_older(file, age));
    free(text);
    return first + (off_t)start;
}

static struct job_log *open_log(struct job_logs *logs, int file, const struct stat *status,
                                const char *path, const struct log_search *search)
{
    struct job_log *const log = memory_new(1, sizeof *log);
    *log = (struct job_log){.sink = logs->sink,
                            .file = file,
                            .identity = {status->st_dev, status->st_ino},
                            .offset = find_start(file, status, search),
                            .backlog_end = search->is_new ? -1 : status->st_size};
    char *const name = text_copy_safe(path);
    const struct decoder_origin origin = {
        .path = name, .rank = UNKNOWN, .instance = status->st_ino, .growing = true};
    log->decoder = LOG_DECODER.open(&origin, (struct sink){relay, log});
    free(name);
    ARRAY_PUSH(&logs->logs, log);
    logs->read_due = 0;
    return log;
}

/* Takes `file` over. True if it is being read, here or by another feed. */
static bool follow(struct job_logs *logs, int file, const char *path,
                   const struct log_search *search)
{
    struct stat status;
    if (file < 0)
        return false;
    bool is_others = fstat(file, &status) != 0;
    struct job_log *log = NULL;
    ARRAY_EACH (other, &logs->others)
        is_others = is_others || is_file(*other, &status);
    ARRAY_EACH (known, &logs->logs)
        log = !is_others && is_file((*known)->identity, &status) ? *known : log;
    if (log || is_others || logs->logs.count == LOG_FILE_LIMIT)
        close(file);
    else
        log = open_log(logs, file, &status, path, search);
    if (!log)
        return is_others;
    ARRAY_EACH (writer, &log->writers)
        if (*writer == search)
            return true;
    ARRAY_PUSH(&log->writers, search);
    return true;
}

static bool has_name(const char *path, const char *stem, int64_t pid, const char *rest)
{
    return fnmatch(label_of("*/%s%lld%s", stem, (long long)pid, rest).text, path, 0) == 0;
}

static void search_open_files(struct job_logs *logs, struct log_search *search)
{
    open_file_list files = open_files_of(search->process);
    ARRAY_EACH (file, &files) {
        const bool is_host_log = file->descriptor == STDERR_FILENO ||
                                 has_name(file->path, "host.", search->inner_pid, ".log");
        if (is_host_log || file->descriptor == STDOUT_FILENO ||
            has_name(file->path, "plog-", search->inner_pid, "_*.log"))
            search->has_host_log |= follow(logs, open_files_open(search->process, file->descriptor),
                                           file->path, search) &&
                                    is_host_log;
    }
    open_files_free(&files);
}

/* Another process writes these, so the job does not have them open. Pids recur, so dates count. */
static void search_driver_logs(struct job_logs *logs, const struct log_search *search)
{
    if (!search->driver_logs || *search->driver_logs != '/' || search->root < 0)
        return;
    struct buffer pattern = {0};
    buffer_format(&pattern, "/proc/self/fd/%d", search->root);
    const size_t root_length = pattern.length;
    for (const char *at = search->driver_logs; *at; at++)
        buffer_format(&pattern, "%s%c", strchr("*?[]{},\\", *at) ? "\\" : "", *at);
    buffer_format(&pattern, "/{,debug/,run/}{device-*/device,plog/plog}-%lld_*.log",
                  (long long)search->inner_pid);
    const int64_t since = clock_read(CLOCK_REALTIME) - (clock_now() - search->since);
    glob_t found = {0};
    glob(buffer_text(&pattern), GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat file;
        const char *const path = found.gl_pathv[i];
        if (stat(path, &file) == 0 && clock_from_timespec(file.st_mtim) >= since)
            follow(logs, open_regular_file(AT_FDCWD, path), path + root_length, search);
    }
    globfree(&found);
    buffer_free(&pattern);
}

void job_logs_search(struct job_logs *logs, struct log_search *search, bool gone)
{
    const int64_t now = clock_now();
    if (search->is_over || (now < search->due && !gone))
        return;
    const int64_t before = clock_read(CLOCK_THREAD_CPUTIME_ID);
    const size_t known = logs->logs.count;
    search_open_files(logs, search);
    search_driver_logs(logs, search);
    const int64_t cost =
        logs->logs.count > known ? 0 : clock_read(CLOCK_THREAD_CPUTIME_ID) - before;
    const bool is_starting = now - search->since < STARTING_TIME && !search->has_host_log;
    search->due =
        now + (is_starting ? STARTING_INTERVAL : figure_max(SEARCH_INTERVAL, SEARCH_REST * cost));
    search->is_over = gone;
}

void job_logs_forget(struct job_logs *logs, struct log_search *search)
{
    ARRAY_EACH (log, &logs->logs)
        for (size_t i = (*log)->writers.count; i-- > 0;)
            if ((*log)->writers.items[i] == search)
                ARRAY_REMOVE(&(*log)->writers, i, 1);
    logs->read_due = 0;
    free(search->driver_logs);
}

static void close_log(struct job_log *log)
{
    LOG_DECODER.close(log->decoder);
    close(log->file);
    ARRAY_FREE(&log->writers);
    free(log);
}

static enum feed_state read_slice(struct job_log *log, struct error *error)
{
    static char bytes[SLICE_BYTES + 1];
    const off_t backlog = log->backlog_end - log->offset;
    const size_t wanted = backlog > 0 && backlog < SLICE_BYTES ? (size_t)backlog : SLICE_BYTES;
    const ssize_t length = pread(log->file, bytes, wanted, log->offset);
    struct stat status;
    if (length <= 0 && fstat(log->file, &status) == 0 && status.st_size < log->offset) {
        log->offset = 0; /* it was emptied in place, as logrotate's copytruncate does */
        log->backlog_end = -1;
    }
    if (length <= 0)
        return FEED_WAITING;
    bytes[length] = '\0';
    log->offset += length;
    if (!LOG_DECODER.take(log->decoder, bytes, (size_t)length, error))
        return FEED_FAILED;
    return (size_t)length == wanted ? FEED_BUSY : FEED_WAITING;
}

enum feed_state job_logs_step(struct job_logs *logs, struct error *error)
{
    const int64_t now = clock_now();
    const bool ticks = now >= logs->tick_due;
    bool busy = false;
    for (size_t i = 0; now >= logs->read_due && i < logs->logs.count; i++) {
        struct job_log *const log = logs->logs.items[i];
        const enum feed_state state = read_slice(log, error);
        if (state == FEED_FAILED ||
            (ticks && log->key && state == FEED_WAITING &&
             !sink_send(logs->sink, &(struct feed_event){EVENT_TICK, log->key, .time = now},
                        error)))
            return FEED_FAILED;
        busy |= state == FEED_BUSY;
        if (state == FEED_BUSY || log->writers.count > 0)
            continue;
        const bool finished = !log->key || LOG_DECODER.finish(log->decoder, error);
        close_log(log);
        ARRAY_REMOVE(&logs->logs, i--, 1);
        if (!finished)
            return FEED_FAILED;
    }
    if (now >= logs->read_due && !busy) {
        logs->read_due = now + READ_INTERVAL;
        logs->tick_due = ticks ? now + TICK_INTERVAL : logs->tick_due;
    }
    return busy ? FEED_BUSY : logs->logs.count > 0 ? FEED_WAITING : FEED_DONE;
}

void job_logs_free(struct job_logs *logs)
{
    ARRAY_EACH (log, &logs->logs)
        close_log(*log);
    ARRAY_FREE(&logs->logs);
    ARRAY_FREE(&logs->others);
}
