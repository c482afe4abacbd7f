#include "capture/capture_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/figure.h"
#include "base/text.h"
#include "capture/part_names.h"

#define CLOCK_MARGIN (10 * SECOND) /* events from other hosts have those hosts' times */

/* Of two files with one number, such as a part and its gzipped copy, the first serves. */
static void add_part(capture_files *files, const struct part_name *name, const struct probe *model)
{
    if (files->count > 0 && ARRAY_LAST(files).number == name->number)
        return;
    struct probe first;
    if (!probe_first(name->path, &first)) {
        /* With a damaged start it must still be read, so that the loss is reported. */
        if (!probe_at(name->path, 0, &first))
            return;
        first.sequence = UNKNOWN;
    }
    if (first.stamp.recording == model->stamp.recording)
        ARRAY_PUSH(files, (struct capture_file){memory_copy_text(name->path), name->number, first});
}

/* Someone may have put a part of another recording among them. The one written last is ours. */
static bool probe_newest(const part_names *names, struct probe *found)
{
    int64_t newest = UNKNOWN;
    ARRAY_EACH (name, names) {
        struct stat status;
        const int64_t written = stat(name->path, &status) == 0 ? status.st_mtim.tv_sec : UNKNOWN;
        if (written >= newest && probe_first(name->path, found))
            newest = written;
    }
    return figure_known(newest);
}

capture_files capture_files_of(const char *path)
{
    capture_files files = {0};
    struct probe model;
    bool has_model = probe_first(path, &model);
    if (!has_model && access(path, F_OK) == 0)
        return files;
    part_names names = part_names_beside(path);
    has_model = has_model || (part_number(path) == 1 && probe_newest(&names, &model));
    for (size_t i = 0; has_model && i < names.count; i++)
        add_part(&files, &names.items[i], &model);
    part_names_free(&names);
    return files;
}

void capture_files_free(capture_files *files)
{
    ARRAY_EACH (file, files)
        free(file->path);
    ARRAY_FREE(files);
}

bool capture_is_left_in_parts(const char *path)
{
    if (access(path, F_OK) == 0)
        return false;
    capture_files files = capture_files_of(path);
    const bool has_parts = files.count > 0;
    capture_files_free(&files);
    return has_parts;
}

static bool is_before_time(const struct probe *probe, int64_t time)
{
    return probe->stamp.time < time;
}

static bool is_up_to_frame(const struct probe *probe, int64_t sequence)
{
    return probe->sequence <= sequence;
}

static bool is_gzipped(const struct capture_file *file)
{
    return text_ends_with(file->path, ".gz");
}

/* Times rise only within one live recording. A file may be several, joined with cat. */
static bool can_be_searched(const capture_files *files)
{
    ARRAY_EACH (file, files)
        if (!figure_known(file->first.stamp.time) || !figure_known(file->first.sequence))
            return false;
    const struct capture_file *const file = &ARRAY_LAST(files);
    struct probe last;
    return !is_gzipped(file) && probe_last(file->path, &last) && figure_known(last.stamp.time) &&
           last.stamp.recording == file->first.stamp.recording;
}

/* The last frame for which the test holds, or else the very first. */
static struct capture_place search(const capture_files *files, probe_test *is_early, int64_t limit,
                                   struct probe *found)
{
    size_t index = 0;
    while (index + 1 < files->count && is_early(&files->items[index + 1].first, limit))
        index++;
    const struct capture_file *const file = &files->items[index];
    *found = file->first;
    if (!is_early(found, limit))
        return (struct capture_place){0};
    if (!is_gzipped(file))
        probe_search(file->path, is_early, limit, found);
    return (struct capture_place){index, found->offset, true};
}

struct capture_place capture_files_find_start(const capture_files *files, int64_t time)
{
    struct probe found;
    if (!figure_known(time) || !can_be_searched(files) ||
        !search(files, is_before_time, time - CLOCK_MARGIN, &found).was_sought)
        return (struct capture_place){0};
    return search(files, is_up_to_frame, found.stamp.start, &found);
}

struct capture_place capture_files_find_end(const capture_files *files, int64_t time)
{
    struct probe found;
    struct probe next;
    if (!figure_known(time) || !can_be_searched(files))
        return (struct capture_place){0};
    const size_t index = search(files, is_before_time, time + CLOCK_MARGIN, &found).file;
    const struct capture_file *const file = &files->items[index];
    if (!is_gzipped(file) && probe_at(file->path, found.end, &next))
        return (struct capture_place){index, next.end, true};
    const bool has_next = index + 1 < files->count && !is_gzipped(file + 1);
    return has_next ? (struct capture_place){index + 1, file[1].first.end, true}
                    : (struct capture_place){0};
}

int64_t capture_files_latest(const capture_files *files)
{
    struct probe last;
    if (!files->count || !probe_last(ARRAY_LAST(files).path, &last))
        return UNKNOWN;
    /* The last frame of version 1.0 may hold nothing but the stop. */
    return figure_max(last.latest, ARRAY_LAST(files).first.latest);
}
