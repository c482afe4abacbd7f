#include "model/diagnosis/kernel_naming.h"

#include <inttypes.h>
#include <string.h>

#include "model/run/source.h"

typedef ARRAY(const struct name_file *) file_list;

static void collect(file_list *files, const struct kernel_names *names, enum name_origin origin)
{
    ARRAY_EACH (file, &names->files) {
        bool is_new = file->origin == origin;
        ARRAY_EACH (earlier, files)
            is_new = is_new && strcmp((*earlier)->path, file->path) != 0;
        if (is_new)
            ARRAY_PUSH(files, file);
    }
}

/* The run's own files come first, then its source's, then those of the logs that mention it. */
static file_list files_of(const struct run *run, enum name_origin origin)
{
    file_list files = {0};
    collect(&files, &run->names, origin);
    collect(&files, &run->source->names, origin);
    ARRAY_EACH (group, &run->log_groups)
        if ((*group)->log)
            collect(&files, &(*group)->log->names, origin);
    return files;
}

static bool is_vector(enum core_unit unit)
{
    return unit != UNIT_AIC;
}

/* A kernel_config.py lists every kernel of its program. A name map may leave some out. */
static bool lists_every_kernel(const struct name_file *file)
{
    return file->origin == NAMES_FOUND && file->kernels.count > 0 && file->kernels.items[0].source;
}

static bool is_name_map(const struct name_file *file)
{
    return file->origin == NAMES_FOUND && file->kernels.count > 0 && !lists_every_kernel(file);
}

/* Each of these returns what shows that the file is another program's, or NULL. */

static char *check_kernel(const struct name_file *file, int64_t id, enum core_unit unit)
{
    const struct kernel_name *const kernel = name_file_find(file, id);
    if (!kernel && lists_every_kernel(file))
        return memory_format("it has no kernel %" PRId64, id);
    if (kernel && kernel->unit != UNIT_UNKNOWN && is_vector(kernel->unit) != is_vector(unit))
        return memory_format("its kernel %" PRId64 " is for another kind of core", id);
    return NULL;
}

static char *check_task(const struct name_file *file, const struct task *task)
{
    char *mismatch = NULL;
    for (enum core_unit unit = 0; unit < UNIT_COUNT && !mismatch; unit++) {
        const int64_t id = task->kernels[unit];
        if (!figure_known(id))
            continue;
        mismatch = check_kernel(file, id, unit);
        ARRAY_EACH (planned, &file->tasks)
            if (!mismatch && planned->id == task->id && planned->kernels[unit] != id)
                mismatch = memory_format("its task %" PRId64 " has another kernel",
                                         task_id_number(task->id));
    }
    return mismatch;
}

static char *check_file(const struct name_file *file, const struct task_state *state,
                        const struct name_file *image)
{
    char *mismatch = NULL;
    ARRAY_EACH (task, &state->tasks)
        mismatch = mismatch ? mismatch : check_task(file, task);
    ARRAY_EACH (kernel, &file->kernels) {
        const struct kernel_name *const loaded = image ? name_file_find(image, kernel->id) : NULL;
        if (!mismatch && loaded && loaded->source && kernel->source &&
            strcmp(loaded->source, kernel->source) != 0)
            mismatch = memory_format("kernel %" PRId64 " was built from %s, not %s", kernel->id,
                                     loaded->source, kernel->source);
    }
    return mismatch;
}

/* Those that the run's process was seen to run, or has loaded. */
static int64_t programs_of(const struct kernel_naming *naming, const struct run *run)
{
    int64_t count = 0;
    ARRAY_EACH (program, &run->source->series.programs)
        count += (*program)->has_program;
    return figure_max(count, naming->image ? naming->image->programs : 0);
}

/*
 * pypto gives each program a folder of its own, so a kernel_config.py by a run's prefix is that
 * run's. Several programs may share a log, or a prefix with one name map in it.
 */
static bool is_tied_to_run(const struct name_file *file, const struct run *run)
{
    bool is_by_prefix = false;
    ARRAY_EACH (own, &run->names.files)
        is_by_prefix |= own == file;
    return file->origin == NAMES_GIVEN || (is_by_prefix && lists_every_kernel(file));
}

static void admit(struct kernel_naming *naming, const struct name_file *file, const struct run *run,
                  const struct task_state *state)
{
    char *const mismatch = check_file(file, state, naming->image);
    if (file->problem)
        string_list_add(&naming->doubts, "%s is not used: %s", file->path, file->problem);
    else if (mismatch)
        string_list_add(&naming->doubts, "%s is another program's: %s", file->path, mismatch);
    else if (programs_of(naming, run) > 1 && !is_tied_to_run(file, run))
        string_list_add(&naming->doubts,
                        "%s is not used: the process has %" PRId64
                        " programs, and it may be of any of them",
                        file->path, programs_of(naming, run));
    else
        ARRAY_PUSH(&naming->files, file);
    free(mismatch);
}

static void compare(struct kernel_naming *naming, const struct name_file *a,
                    const struct name_file *b)
{
    naming->several_programs |= is_name_map(a) && is_name_map(b);
    ARRAY_EACH (kernel, &a->kernels) {
        const struct kernel_name *const other = name_file_find(b, kernel->id);
        if (naming->disagree || !other || strcmp(other->name, kernel->name) == 0)
            continue;
        naming->disagree = naming->several_programs = true;
        string_list_add(&naming->doubts,
                        "%s and %s disagree: kernel %" PRId64
                        " is %s in one and %s in the other. Choose with --names",
                        a->path, b->path, kernel->id, kernel->name, other->name);
    }
}

void kernel_naming_of(struct kernel_naming *naming, const struct snapshot *snapshot,
                      const struct task_state *state)
{
    *naming = (struct kernel_naming){0};
    file_list images = files_of(snapshot->run, NAMES_IMAGE);
    file_list given = files_of(snapshot->run, NAMES_GIVEN);
    file_list found = files_of(snapshot->run, NAMES_FOUND);
    naming->image = images.count ? images.items[0] : NULL;

    bool names_given = false;
    ARRAY_EACH (file, &given) {
        admit(naming, *file, snapshot->run, state);
        names_given |= (*file)->kernels.count > 0;
    }
    ARRAY_EACH (file, &found)
        if (!names_given || (*file)->tasks.count > 0)
            admit(naming, *file, snapshot->run, state);
    ARRAY_EACH (file, &naming->files)
        for (const struct name_file **earlier = naming->files.items; earlier < file; earlier++)
            compare(naming, *earlier, *file);
    ARRAY_FREE(&images);
    ARRAY_FREE(&given);
    ARRAY_FREE(&found);
}

void kernel_naming_free(struct kernel_naming *naming)
{
    ARRAY_FREE(&naming->files);
    string_list_free(&naming->doubts);
}

/* If the files may be of several programs, a name must be in all of them. */
static const char *name_in_files(const struct kernel_naming *naming, int64_t id)
{
    const char *name = NULL;
    ARRAY_EACH (file, &naming->files) {
        const struct kernel_name *const kernel = name_file_find(*file, id);
        if (kernel ? name && strcmp(name, kernel->name) != 0
                   : naming->several_programs && (*file)->kernels.count > 0)
            return NULL;
        name = kernel ? kernel->name : name;
    }
    return name;
}

struct kernel kernel_naming_find(const struct kernel_naming *naming, int64_t id)
{
    const char *const name = name_in_files(naming, id);
    const struct kernel_name *const loaded =
        naming->image ? name_file_find(naming->image, id) : NULL;
    return (struct kernel){id, name ? name : loaded ? loaded->name : NULL};
}

const struct task *kernel_naming_find_task(const struct kernel_naming *naming, int64_t id)
{
    ARRAY_EACH (file, &naming->files)
        ARRAY_EACH (task, &(*file)->tasks)
            if (task->id == id)
                return task;
    return NULL;
}
