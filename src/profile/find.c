#include "profile/find.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "base/format.h"
#include "base/input.h"
#include "base/path.h"
#include "base/text.h"
#include "profile/read/parser.h"

#define ROOT_PREFIX "OPPROF_"
#define BLOCKS_NAME "visualize_data.bin"
#define TRACE_NAME "trace.json"

enum {
    DEPTH_LIMIT = 6, /* OPPROF_x/device0/kernel/0/simulator/core0.veccore0 */
    PROFILE_LIMIT = 65536,
    SURVEY_LIMIT = 4096, /* entries that profile_recognise() looks at */
};

/* The files of one launch, in the order of reading. Each may also end in .gz. */
static const struct launch_file {
    const char *pattern;
    enum profile_section repeats; /* the section of visualize_data.bin that has the same figures */
} LAUNCH_FILES[] = {
    {BLOCKS_NAME, SECTION_COUNT},
    {TRACE_NAME, SECTION_TIMELINE},
    {"memory_info*.json", SECTION_COUNT},
    {"OpBasicInfo*.csv", SECTION_BASIC},
    {"PipeUtilization*.csv", SECTION_COMPUTE},
    {"ArithmeticUtilization*.csv", SECTION_COMPUTE},
    {"ResourceConflictRatio*.csv", SECTION_COMPUTE},
    {"Memory*.csv", SECTION_MEMORY},
    {"L2Cache*.csv", SECTION_MEMORY},
    {"*_instr_exe*.csv", SECTION_HOT_SPOTS},
    {"*_code_exe*.csv", SECTION_HOT_SPOTS},
};

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, 0) == 0;
}

/* core0.veccore1, or just core0 on a chip with one kind of core. */
static bool is_core_name(const char *name)
{
    int64_t number = 0;
    return matches("core[0-9]*.*core*", name) ||
           (text_starts_with(name, "core") && parse_count(name + strlen("core"), &number));
}

/* Cuts the last name off a path, and returns it. */
static const char *pop_name(char *path)
{
    char *const slash = strrchr(path, '/');
    if (!slash)
        return "";
    *slash = '\0';
    return slash + 1;
}

/* Reads [deviceN/][KERNEL/LAUNCH/][simulator/][coreN.typeM] from the end of a folder's path. */
static struct profile_origin origin_of(const char *path, bool is_folder)
{
    struct profile_origin origin = {
        .path = text_copy_safe(path), .device = UNKNOWN, .launch = UNKNOWN};
    char *const real_path = realpath(path, NULL);
    if (!real_path)
        return origin;
    const bool has_profiler_layout = is_folder || strstr(real_path, "/" ROOT_PREFIX);
    if (!is_folder)
        pop_name(real_path);
    const char *name = pop_name(real_path);
    if (is_core_name(name)) {
        origin.core = text_copy_safe(name);
        name = pop_name(real_path);
    }
    if (strcmp(name, "simulator") == 0)
        name = pop_name(real_path);
    int64_t number = 0;
    if (has_profiler_layout && parse_count(name, &number)) {
        origin.launch = number;
        origin.kernel = text_copy_safe(pop_name(real_path));
        name = pop_name(real_path);
    }
    if (has_profiler_layout && text_starts_with(name, "device") &&
        parse_count(name + strlen("device"), &number))
        origin.device = number;
    free(real_path);
    return origin;
}

static int is_searched(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "dump") != 0;
}

static bool list_folder(const char *folder, string_list *names)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_searched, versionsort);
    for (int i = 0; i < count; i++) {
        ARRAY_PUSH(names, memory_copy_text(entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

/* Takes ownership of the path. */
static void add_file(struct found_profile *profile, char *path, enum profile_section repeats)
{
    struct stat status;
    const int64_t size = stat(path, &status) == 0 ? status.st_size : 0;
    ARRAY_PUSH(&profile->files, (struct profile_file){path, size, repeats});
}

/* Links to folders are not followed, so that no launch is listed twice. */
static bool is_real_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* The caller frees it. */
static char *without_gz(const char *name)
{
    const size_t suffix = text_ends_with(name, ".gz") ? strlen(".gz") : 0;
    return memory_format("%.*s", (int)(strlen(name) - suffix), name);
}

static const struct launch_file *launch_file_named(const char *name)
{
    char *const plain = without_gz(name);
    const struct launch_file *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(LAUNCH_FILES); i++) {
        if (matches(LAUNCH_FILES[i].pattern, plain))
            found = &LAUNCH_FILES[i];
    }
    free(plain);
    return found;
}

static bool holds_timeline(const string_list *names)
{
    return string_list_has(names, BLOCKS_NAME) || string_list_has(names, BLOCKS_NAME ".gz") ||
           string_list_has(names, TRACE_NAME) || string_list_has(names, TRACE_NAME ".gz");
}

/* Adds the files of one kind, but not x.gz if x is there. */
static void add_files_of_kind(struct found_profile *profile, const char *folder,
                              const string_list *names, const struct launch_file *kind)
{
    ARRAY_EACH (name, names) {
        char *const plain = without_gz(*name);
        if (matches(kind->pattern, plain) &&
            (strcmp(plain, *name) == 0 || !string_list_has(names, plain)))
            add_file(profile, path_join(folder, *name), kind->repeats);
        free(plain);
    }
}

/*
 * Adds a core's lists of costs to the profile of the folder above it. False, with nothing added,
 * if the core is a profile of its own: it has a trace, and there is no timeline of all cores.
 */
static bool add_core_files(struct found_profile *profile, const char *core, bool has_timeline)
{
    string_list names = {0};
    const bool is_listed = list_folder(core, &names);
    const bool joins = has_timeline || (is_listed && !holds_timeline(&names));
    for (size_t i = 0; joins && i < COUNT_OF(LAUNCH_FILES); i++) {
        if (LAUNCH_FILES[i].repeats == SECTION_HOT_SPOTS)
            add_files_of_kind(profile, core, &names, &LAUNCH_FILES[i]);
    }
    string_list_free(&names);
    return joins;
}

/* Adds the profile that the folder's own files make. Returns the names that it has not used. */
static string_list add_launch(const char *folder, const string_list *names, found_profiles *found)
{
    struct found_profile profile = {0};
    for (size_t i = 0; i < COUNT_OF(LAUNCH_FILES); i++)
        add_files_of_kind(&profile, folder, names, &LAUNCH_FILES[i]);
    const bool has_timeline = holds_timeline(names);
    string_list unused = {0};
    ARRAY_EACH (name, names) {
        char *const path = path_join(folder, *name);
        const bool is_core = is_core_name(*name) && is_real_folder(path);
        if (is_core ? !add_core_files(&profile, path, has_timeline) : !launch_file_named(*name))
            ARRAY_PUSH(&unused, memory_copy_text(*name));
        free(path);
    }
    if (profile.files.count > 0) {
        profile.origin = origin_of(folder, true);
        ARRAY_PUSH(found, profile);
    }
    return unused;
}

static bool file_passes(const char *path, file_test *test)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    struct error ignored;
    struct chunk start = {"", 0};
    struct input *const input = input_open(path, &ignored);
    if (input)
        input_read(input, &start, &ignored);
    const bool passes = test(start.bytes, start.length);
    input_close(input);
    return passes;
}

/* Takes ownership of the path. */
static void add_lone_file(found_profiles *found, char *path)
{
    struct found_profile profile = {.origin = origin_of(path, false)};
    add_file(&profile, path, SECTION_COUNT);
    ARRAY_PUSH(found, profile);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEPTH_LIMIT
static void search(const char *folder, int depth, found_profiles *found)
{
    string_list names = {0};
    if (!list_folder(folder, &names)) {
        /* Opening it as a file fails the same way, and is reported like any file that fails. */
        struct found_profile unreadable = {.origin = origin_of(folder, true)};
        add_file(&unreadable, memory_copy_text(folder), SECTION_COUNT);
        ARRAY_PUSH(found, unreadable);
        return;
    }
    string_list unused = add_launch(folder, &names, found);
    ARRAY_EACH (name, &unused) {
        char *const path = path_join(folder, *name);
        if (depth < DEPTH_LIMIT && found->count <= PROFILE_LIMIT && is_real_folder(path))
            search(path, depth + 1, found);
        else if (file_passes(path, profile_parser_recognise)) /* a profile under another name */
            add_lone_file(found, memory_copy_text(path));
        free(path);
    }
    string_list_free(&unused);
    string_list_free(&names);
}

bool profile_find(const char *path, found_profiles *found, struct error *error)
{
    struct stat status = {0};
    if (strcmp(path, "-") != 0 && stat(path, &status) != 0)
        return error_set(error, "%s: %s", path, strerror(errno));
    if (!S_ISDIR(status.st_mode)) {
        add_lone_file(found, memory_copy_text(path));
        return true;
    }
    const size_t before = found->count;
    search(path, 0, found);
    if (found->count > PROFILE_LIMIT)
        return error_set(error, "%s: over the limit of 65,536 profiles", path);
    if (found->count == before)
        return error_set(error,
                         "%s: no visualize_data.bin, trace.json, memory_info.json or CSV file of "
                         "msprof op's in this "
                         "folder, or up to %d levels below it",
                         path, DEPTH_LIMIT);
    return true;
}

void found_profiles_free(found_profiles *found)
{
    ARRAY_EACH (profile, found) {
        profile_origin_free(&profile->origin);
        ARRAY_EACH (file, &profile->files)
            free(file->path);
        ARRAY_FREE(&profile->files);
    }
    ARRAY_FREE(found);
}

struct survey {
    file_test *is_run;
    int entries_seen;
    bool saw_profile;
    bool saw_run;
};

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEPTH_LIMIT
static void survey_folder(const char *folder, int depth, struct survey *survey)
{
    string_list names = {0};
    list_folder(folder, &names);
    ARRAY_EACH (name, &names) {
        if (survey->saw_run || ++survey->entries_seen > SURVEY_LIMIT)
            break;
        char *const path = path_join(folder, *name);
        if (text_starts_with(*name, BLOCKS_NAME) || text_starts_with(*name, ROOT_PREFIX) ||
            file_passes(path, profile_parser_recognise))
            survey->saw_profile = true;
        else if (text_starts_with(*name, "scope_stats") || file_passes(path, survey->is_run))
            survey->saw_run = true;
        else if (depth < DEPTH_LIMIT && is_real_folder(path))
            survey_folder(path, depth + 1, survey);
        free(path);
    }
    string_list_free(&names);
}

static bool recognise_folder(const char *path, file_test *is_run)
{
    struct survey survey = {.is_run = is_run};
    char *const real_path = realpath(path, NULL);
    survey.saw_profile = real_path && strstr(real_path, "/" ROOT_PREFIX);
    free(real_path);
    survey_folder(path, 0, &survey);
    return survey.saw_profile && !survey.saw_run;
}

bool profile_recognise(const char *path, file_test *is_run)
{
    if (strcmp(path, "-") == 0)
        return false;
    return path_is_folder(path) ? recognise_folder(path, is_run)
                                : file_passes(path, profile_parser_recognise);
}
