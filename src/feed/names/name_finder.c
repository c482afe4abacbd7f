#include "feed/names/name_finder.h"

#include <string.h>

#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "feed/names/name_folders.h"
#include "feed/names/program_file.h"

/* A file is read again after this long unused: a job that goes on may have rewritten it. */
static const int64_t CACHE_LIFETIME = SECOND;

enum {
    /* Runs and logs that are remembered until one stalls. Past it, the oldest are forgotten. */
    SUBJECT_LIMIT = 16384,
    /* A folder may bring thousands of runs and logs, and each must not cost a walk over all. */
    RECENT_SUBJECTS = 1024,
};

/* A log or a run, and the folder near which its names lie. */
struct subject {
    uint64_t source;
    uint64_t run;
    enum {
        SUBJECT_LOG,
        SUBJECT_FILE_RUN,
        SUBJECT_LIVE_RUN
    } kind;
    char *folder;        /* NULL if it is on another host, or not known */
    uint64_t served_for; /* the `stalls` at which it last got its names; 0 is never */
    bool has_graph;      /* a deps.json, of which each stall needs other tasks */
};

struct name_finder {
    struct sink sink;
    ARRAY(struct program_file) given;
    string_list folders;
    ARRAY(struct subject) subjects;

    task_ids wanted; /* the latest tasks that logs have named */
    uint64_t stalls; /* rises with each new one of those */
    bool log_stalled;

    ARRAY(struct program_file) cache;
    int64_t cache_used;
};

struct name_finder *name_finder_new(struct sink sink)
{
    struct name_finder *const finder = memory_new(1, sizeof *finder);
    finder->sink = sink;
    finder->stalls = 1;
    return finder;
}

static void clear_cache(struct name_finder *finder)
{
    ARRAY_EACH (file, &finder->cache)
        program_file_free(file);
    ARRAY_FREE(&finder->cache);
}

void name_finder_free(struct name_finder *finder)
{
    clear_cache(finder);
    ARRAY_EACH (file, &finder->given)
        program_file_free(file);
    ARRAY_EACH (subject, &finder->subjects)
        free(subject->folder);
    ARRAY_FREE(&finder->given);
    ARRAY_FREE(&finder->subjects);
    ARRAY_FREE(&finder->wanted);
    string_list_free(&finder->folders);
    free(finder);
}

bool name_finder_add_given(struct name_finder *finder, const char *path, struct error *error)
{
    string_list paths = {0};
    if (path_is_folder(path))
        name_folders_below(path, &paths);
    else
        string_list_add(&paths, "%s", path);
    bool usable = paths.count > 0 ||
                  error_set(error, "--names: %s has no kernel_config.py or name_map*.json", path);
    for (size_t i = 0; i < paths.count && usable; i++) {
        ARRAY_PUSH(&finder->given, program_file_load(paths.items[i], NAMES_GIVEN));
        const char *const problem = ARRAY_LAST(&finder->given).names.problem;
        usable = !problem || error_set(error, "--names: %s: %s", paths.items[i], problem);
    }
    string_list_free(&paths);
    return usable;
}

void name_finder_add_folder(struct name_finder *finder, const char *folder)
{
    string_list_add(&finder->folders, "%s", folder);
}

static const struct program_file *load_found(struct name_finder *finder, const char *path)
{
    ARRAY_EACH (file, &finder->cache)
        if (strcmp(file->names.path, path) == 0)
            return file;
    if (finder->cache.count == NAME_FILE_LIMIT)
        clear_cache(finder);
    ARRAY_PUSH(&finder->cache, program_file_load(path, NAMES_FOUND));
    return &ARRAY_LAST(&finder->cache);
}

/* A named folder is about the logs in it, and about those that were named beside it. */
static bool is_about(const struct name_finder *finder, const char *folder, const char *log_folder)
{
    bool in_another = false;
    ARRAY_EACH (other, &finder->folders)
        in_another |= log_folder && text_starts_with(log_folder, *other);
    return !in_another || text_starts_with(log_folder, folder);
}

static string_list find_files(const struct name_finder *finder, const struct subject *subject)
{
    string_list paths = {0};
    if (subject->kind != SUBJECT_LOG) {
        name_folders_near_prefix(subject->folder, &paths);
        return paths;
    }
    name_folders_in(subject->folder, &paths);
    ARRAY_EACH (folder, &finder->folders)
        if (is_about(finder, *folder, subject->folder))
            name_folders_below(*folder, &paths);
    return paths;
}

static bool send_names(const struct name_finder *finder, const struct subject *subject,
                       struct kernel_names *names, struct error *error)
{
    const struct feed_event event = {subject->kind == SUBJECT_LOG ? EVENT_SOURCE_NAMES
                                                                  : EVENT_RUN_NAMES,
                                     subject->source, subject->run, UNKNOWN, .names = names};
    const bool sent = names->files.count == 0 || sink_send(finder->sink, &event, error);
    kernel_names_free(names);
    return sent;
}

static bool serve(struct name_finder *finder, struct subject *subject, struct error *error)
{
    if (subject->served_for == finder->stalls || (subject->served_for && !subject->has_graph))
        return true;
    subject->served_for = finder->stalls;

    struct kernel_names names = {0};
    ARRAY_EACH (file, &finder->given) {
        program_file_add_to(file, &finder->wanted, &names);
        subject->has_graph |= file->tasks.count > 0;
    }
    if (!send_names(finder, subject, &names, error))
        return false;

    if (clock_now() - finder->cache_used > CACHE_LIFETIME)
        clear_cache(finder);
    string_list paths = subject->folder ? find_files(finder, subject) : (string_list){0};
    ARRAY_EACH (path, &paths) {
        const struct program_file *const file = load_found(finder, *path);
        program_file_add_to(file, &finder->wanted, &names);
        subject->has_graph |= file->tasks.count > 0;
    }
    string_list_free(&paths);
    finder->cache_used = clock_now();
    return send_names(finder, subject, &names, error);
}

/* Only a source's latest live run can stall, so it takes the place of the one before. */
static size_t first_recent(const struct name_finder *finder)
{
    return finder->subjects.count > RECENT_SUBJECTS ? finder->subjects.count - RECENT_SUBJECTS : 0;
}

static struct subject *find_subject(const struct name_finder *finder, uint64_t source)
{
    for (size_t i = finder->subjects.count; i-- > first_recent(finder);)
        if (finder->subjects.items[i].source == source)
            return &finder->subjects.items[i];
    return NULL;
}

static struct subject *remember(struct name_finder *finder, struct subject subject)
{
    struct subject *earlier =
        subject.kind == SUBJECT_FILE_RUN ? NULL : find_subject(finder, subject.source);
    if (!earlier && finder->subjects.count == SUBJECT_LIMIT) {
        for (size_t i = 0; i < RECENT_SUBJECTS; i++)
            free(finder->subjects.items[i].folder);
        ARRAY_REMOVE(&finder->subjects, 0, RECENT_SUBJECTS);
    }
    if (earlier) {
        free(earlier->folder);
        ARRAY_REMOVE(&finder->subjects, (size_t)(earlier - finder->subjects.items), 1);
    }
    ARRAY_PUSH(&finder->subjects, subject);
    return &ARRAY_LAST(&finder->subjects);
}

static void remember_log(struct name_finder *finder, const struct feed_event *event)
{
    const char *const path = event->source_info->name;
    const bool is_here = !event->is_replayed && path_is_same_file(path, path);
    remember(finder, (struct subject){event->source, 0, SUBJECT_LOG,
                                      is_here ? name_folders_parent(path) : NULL, 0, false});
}

static bool remember_run(struct name_finder *finder, const struct feed_event *event,
                         struct error *error)
{
    const char *const path = event->is_replayed ? NULL : event->run_info->path;
    struct subject subject = {event->source, event->run, SUBJECT_LIVE_RUN, NULL, 0, false};
    if (!path) {
        remember(finder, subject);
        return true;
    }
    char *const folder = name_folders_parent(path);
    subject.kind = SUBJECT_FILE_RUN;
    subject.folder =
        strcmp(basename(folder), "scope_stats") == 0 ? name_folders_parent(folder) : NULL;
    free(folder);
    struct subject *const kept = remember(finder, subject);
    return !finder->log_stalled || serve(finder, kept, error);
}

/* A live run's prefix is not known as it begins, but is by the time that its capacities are. */
static void remember_prefix(const struct name_finder *finder, const struct feed_event *event)
{
    struct subject *const subject = find_subject(finder, event->source);
    if (subject && subject->run == event->run && !subject->folder)
        subject->folder = memory_copy_text(event->prefix);
}

static void want_task(struct name_finder *finder, int64_t id)
{
    ARRAY_EACH (wanted, &finder->wanted)
        if (*wanted == id)
            return;
    if (finder->wanted.count == TASK_LIMIT)
        ARRAY_REMOVE(&finder->wanted, 0, 1);
    ARRAY_PUSH(&finder->wanted, id);
    finder->stalls++;
}

static bool names_a_task(const struct log_entry *entry)
{
    return entry->kind == LOG_STALL_DUMP || entry->kind == LOG_SCHEDULER_STALL ||
           entry->kind == LOG_PRODUCER_TIMEOUT;
}

/* Which run the log is about is worked out later, so every run that is known gets its names. */
static bool take_log_stall(struct name_finder *finder, const struct feed_event *event,
                           struct error *error)
{
    const struct log_entry *const entry = event->entry;
    const uint64_t stalls_before = finder->stalls;
    if (entry->tasks)
        ARRAY_EACH (task, &entry->tasks->tasks)
            want_task(finder, task->id);
    else if (entry->fields[FIELD_RING] < RING_LIMIT)
        want_task(finder, task_id_of((int)entry->fields[FIELD_RING], entry->fields[FIELD_TASK]));
    const bool is_news = !finder->log_stalled || finder->stalls != stalls_before;
    finder->log_stalled = true;
    for (size_t i = is_news ? 0 : first_recent(finder); i < finder->subjects.count; i++) {
        struct subject *const subject = &finder->subjects.items[i];
        if ((subject->kind != SUBJECT_LOG || subject->source == event->source) &&
            !serve(finder, subject, error))
            return false;
    }
    return true;
}

bool name_finder_take(struct name_finder *finder, const struct feed_event *event,
                      struct error *error)
{
    if (event->kind == EVENT_SOURCE_SEEN && event->source_info->kind == SOURCE_LOG)
        remember_log(finder, event);
    if (event->kind == EVENT_RUN_BEGAN)
        return remember_run(finder, event, error);
    if (event->kind == EVENT_CAPACITIES && event->prefix)
        remember_prefix(finder, event);
    if (event->kind == EVENT_LOG_ENTRY && names_a_task(event->entry))
        return take_log_stall(finder, event, error);
    struct subject *const stalled = event->kind == EVENT_TASKS && !task_state_is_empty(event->tasks)
                                        ? find_subject(finder, event->source)
                                        : NULL;
    return !stalled || serve(finder, stalled, error);
}
