/*
 * The runtime's own scope_stats.jsonl, a file for each run. Line 1 has counts that are known only
 * at a run's end, and the layout depends on how many runs there are, so the records wait in a
 * spool.
 */
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "output/export/fields.h"
#include "output/export/format.h"
#include "output/export/run_tree.h"
#include "output/export/spool.h"

#define RUN_FILE "scope_stats/scope_stats.jsonl"

struct jsonl_file {
    char *folder;
    char *header;
    struct spool_stream records;
};

struct jsonl {
    const struct export_request *request;
    struct spool spool;
    struct run_tree tree;
    struct buffer lines;
    ARRAY(struct jsonl_file) files;
};

/* What line 1 needs. It is copied, since the session may evict the run first. */
struct jsonl_run {
    size_t file;
    struct capacities capacities;
    struct counters counters;
    bool has_epoch; /* its records name their run and buffer, as the latest generation does */
    int64_t records;
    bool has_holes; /* lines or frames were damaged */
    bool has_dep_pool;
    bool cut_short; /* we stopped looking before its last record */
};

static bool names_folder(const char *path)
{
    return text_ends_with(path, "/") || path_is_folder(path);
}

/* Beside the result if that is a file: /tmp is often small, or held in memory. */
static char *spool_folder(const char *path)
{
    struct stat status;
    if (!output_is_standard(path)) {
        char *const copy = memory_copy_text(path);
        char *folder = copy;
        while (stat(folder, &status) != 0 || S_ISREG(status.st_mode))
            folder = dirname(folder);
        char *const found = memory_copy_text(folder);
        free(copy);
        if (S_ISDIR(status.st_mode) && access(found, W_OK) == 0 && !text_starts_with(found, "/dev"))
            return found;
        free(found);
    }
    const char *const chosen = getenv("TMPDIR");
    return memory_copy_text(chosen && *chosen ? chosen : "/tmp");
}

static void jsonl_close(void *self)
{
    struct jsonl *const jsonl = self;
    ARRAY_EACH (file, &jsonl->files) {
        free(file->folder);
        free(file->header);
    }
    ARRAY_FREE(&jsonl->files);
    spool_close(&jsonl->spool);
    run_tree_free(&jsonl->tree);
    buffer_free(&jsonl->lines);
    free(jsonl);
}

static void *jsonl_open(const struct export_request *request, const struct session *session,
                        struct error *error)
{
    (void)session;
    struct jsonl *const jsonl = memory_new(1, sizeof *jsonl);
    char *const folder = spool_folder(request->path);
    const bool opened = spool_open(&jsonl->spool, folder, error);
    free(folder);
    jsonl->request = request;
    if (opened)
        return jsonl;
    jsonl_close(jsonl);
    return NULL;
}

static void *jsonl_begin(void *self, const struct run *run)
{
    struct jsonl *const jsonl = self;
    struct jsonl_run *const state = memory_new(1, sizeof *state);
    state->file = jsonl->files.count;
    state->has_epoch = run->source->info.kind == SOURCE_FILE && figure_known(run->info.epoch);
    ARRAY_PUSH(&jsonl->files, (struct jsonl_file){.folder = run_tree_folder(&jsonl->tree, run)});
    return state;
}

static void add_record(struct buffer *line, const struct record *record, const char *site)
{
    static const char *const SPAN_KEYS[RING_RESOURCES][2] = {
        {", \"task_window_start\": ", ", \"task_window_end\": "},
        {", \"heap_start\": ", ", \"heap_end\": "},
        {", \"dep_pool_start\": ", ", \"dep_pool_end\": "},
    };
    buffer_add_text(line, "{\"site\": ");
    field_add_json_text(line, site);
    buffer_add_text(line,
                    record->flags & RECORD_END ? ", \"phase\": \"end\"" : ", \"phase\": \"begin\"");
    field_add_number(line, ", \"depth\": ", record->depth);
    field_add_number(line, ", \"ring\": ", record->ring);
    for (enum resource resource = 0; resource < RESOURCE_TENSORMAP; resource++) {
        if (record_has(record, resource)) {
            field_add_number(line, SPAN_KEYS[resource][0], record->spans[resource].tail);
            field_add_number(line, SPAN_KEYS[resource][1], record->spans[resource].head);
        }
    }
    field_add_number(line, ", \"tensormap\": ", record->tensormap);
}

/* A buffer's number follows from the record's, as long as none has gone missing. */
static void add_origin(struct buffer *line, const struct run *run, int64_t record)
{
    struct run_totals room;
    field_add_figure(line, ", \"run_epoch\": ", run->info.epoch, "null");
    if (run_current_totals(run, &room)->gaps == 0)
        field_add_figure(line, ", \"buf_seq\": ", record / BUFFER_RECORDS, "null");
}

static void jsonl_take(void *self, void *own, const struct run *run, const struct feed_event *event)
{
    struct jsonl *const jsonl = self;
    struct jsonl_run *const state = own;
    state->capacities = run->capacities;
    state->counters = run->observed.scope_stats;
    state->records = run->records;
    state->has_holes = state->counters.damaged > 0 || run->skipped > 0;
    struct run_totals room;
    state->cut_short = !run_current_totals(run, &room)->root_closed &&
                       (!run->ended || run->end.ending == ENDING_NOT_SEEN);
    if (event->kind != EVENT_RECORDS)
        return;

    const struct batch *const batch = event->batch;
    for (size_t i = 0; i < batch->count; i++) {
        const struct record *const record = &batch->records[i];
        add_record(&jsonl->lines, record, sites_name(batch->sites, record->site));
        if (state->has_epoch)
            add_origin(&jsonl->lines, run, batch->first + (int64_t)i);
        buffer_add_text(&jsonl->lines, "}\n");
        state->has_dep_pool |= record_has(record, RESOURCE_DEP_POOL);
    }
    spool_add(&jsonl->spool, &jsonl->files.items[state->file].records, &jsonl->lines);
    buffer_clear(&jsonl->lines);
}

static int rings_with_capacity(const struct capacities *capacities, enum resource resource)
{
    int rings = RING_LIMIT;
    while (rings > 0 && !figure_known(capacity_of(capacities, (struct pool){resource, rings - 1})))
        rings--;
    return rings;
}

static void add_capacities(struct buffer *line, const struct capacities *capacities,
                           enum resource resource)
{
    const int rings = rings_with_capacity(capacities, resource);
    buffer_format(line, ", \"%s_max\": ", resource_key(resource));
    for (int ring = 0; ring < rings; ring++)
        field_add_figure(line, ring ? ", " : "[",
                         capacity_of(capacities, (struct pool){resource, ring}), "0");
    buffer_add_text(line, rings ? "]" : "null");
}

/*
 * Only the newest format, which has no version, has fields for a loss that the counts don't show.
 */
static int64_t version_of(const struct jsonl_run *run, bool counts_tell)
{
    if (!run->capacities.heap_wraps)
        return counts_tell && !run->has_epoch ? 6 : UNKNOWN;
    /* A simulator shows its dep pool's size even in a build whose records have no dep pool. */
    const bool has_size = rings_with_capacity(&run->capacities, RESOURCE_DEP_POOL) > 0;
    return run->has_dep_pool || (run->records == 0 && has_size) ? 5 : 4;
}

static char *make_header(const struct jsonl_run *run)
{
    const struct counters *const counters = &run->counters;
    const int64_t total = run->cut_short ? UNKNOWN : counters->total;
    const bool counts_unknown = !figure_known(total) || !figure_known(counters->dropped);
    const bool partial = counters->partial || run->cut_short || run->has_holes;
    const bool counts_tell = !counts_unknown && (!partial || total > run->records);
    const int64_t version = version_of(run, counts_tell);

    struct buffer line = {0};
    if (figure_known(version))
        field_add_number(&line, "{\"version\": ", (uint64_t)version);
    buffer_format(&line, "%s\"fatal\": %s", line.length ? ", " : "{",
                  counters->fatal  ? "true"
                  : counts_unknown ? "null"
                                   : "false");
    field_add_figure(&line, ", \"dropped\": ", counters->dropped, "null");
    field_add_figure(&line, ", \"total\": ", total, "null");
    for (enum resource resource = 0; resource < RESOURCE_TENSORMAP; resource++)
        if (resource != RESOURCE_DEP_POOL || version != 4)
            add_capacities(&line, &run->capacities, resource);
    field_add_figure(&line, ", \"tensormap_max\": ", capacity_of(&run->capacities, TENSORMAP_POOL),
                     "null");
    if (!counts_tell || !figure_known(version))
        buffer_format(&line, ", \"collection_verdict\": \"%s\", \"counts_unknown\": %s",
                      !partial         ? "published"
                      : counts_unknown ? "partial_cut_unknown"
                                       : "partial_safe",
                      counts_unknown ? "true" : "false");
    buffer_add_text(&line, "}\n");
    return buffer_release(&line);
}

static void jsonl_release(void *self, void *own)
{
    struct jsonl *const jsonl = self;
    struct jsonl_run *const state = own;
    jsonl->files.items[state->file].header = make_header(state);
    free(state);
}

static bool write_file(struct jsonl *jsonl, const struct jsonl_file *file, const char *path,
                       struct error *error)
{
    struct output_file output;
    if (!output_file_open(&output, path, error))
        return false;
    fputs(file->header, output.stream);
    spool_copy(&jsonl->spool, file->records, &output);
    if (spool_check(&jsonl->spool, error))
        return output_file_commit(&output, error);
    output_file_discard(&output);
    return false;
}

static char *path_in_tree(const struct jsonl *jsonl, const struct jsonl_file *file)
{
    const char *const root = jsonl->request->path;
    const char *const slash = text_ends_with(root, "/") ? "" : "/";
    return jsonl->files.count == 1 ? memory_format("%s%s" RUN_FILE, root, slash)
                                   : memory_format("%s%s%s/" RUN_FILE, root, slash, file->folder);
}

/* The runtime's own files have these very names, and may be the only copy. */
static bool check_tree(const struct jsonl *jsonl, struct error *error)
{
    const char *const root = jsonl->request->path;
    if (output_is_standard(root) || (access(root, F_OK) == 0 && !names_folder(root)))
        return error_set(error, "the input has %s runs, and a JSONL file holds one: give -o FOLDER",
                         format_exact((int64_t)jsonl->files.count).text);
    bool clear = true;
    for (size_t i = 0; clear && !jsonl->request->force && i < jsonl->files.count; i++) {
        char *const path = path_in_tree(jsonl, &jsonl->files.items[i]);
        clear = access(path, F_OK) != 0 || error_set(error, "%s exists: --force replaces it", path);
        free(path);
    }
    return clear;
}

static bool write_tree(struct jsonl *jsonl, struct error *error)
{
    bool written = check_tree(jsonl, error);
    for (size_t i = 0; written && i < jsonl->files.count; i++) {
        char *const path = path_in_tree(jsonl, &jsonl->files.items[i]);
        written = run_tree_prepare(&jsonl->tree, path, error) &&
                  write_file(jsonl, &jsonl->files.items[i], path, error);
        free(path);
    }
    if (!written)
        run_tree_undo(&jsonl->tree);
    return written;
}

static bool jsonl_finish(void *self, struct error *error)
{
    struct jsonl *const jsonl = self;
    const char *const path = jsonl->request->path;
    if (!spool_check(&jsonl->spool, error))
        return false;
    if (jsonl->files.count == 1 && (output_is_standard(path) || !names_folder(path)))
        return write_file(jsonl, jsonl->files.items, path, error);
    return write_tree(jsonl, error);
}

static bool jsonl_has_stopped(const void *self)
{
    return ((const struct jsonl *)self)->spool.failure != 0;
}

const struct export_format JSONL_EXPORT = {
    .name = "jsonl",
    .open = jsonl_open,
    .runs = {jsonl_begin, jsonl_take, jsonl_release},
    .has_stopped = jsonl_has_stopped,
    .finish = jsonl_finish,
    .close = jsonl_close,
};
