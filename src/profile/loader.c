#include "profile/loader.h"

#include <string.h>

#include "base/input.h"
#include "base/text.h"
#include "profile/find.h"
#include "profile/read/parser.h"

struct profile_loader {
    found_profiles found;
    size_t found_index;
    size_t file_index;
    int64_t total_bytes;
    int64_t bytes_done; /* of the files before this one */

    struct profile *profile; /* these three are NULL until they are needed */
    struct input *input;
    struct profile_parser *parser;
    bool finishing; /* the file is read, and its events are being sorted */
    bool had_failure;

    profile_list profiles;
    string_list failures;
};

struct profile_loader *profile_loader_new(const char *const *paths, size_t count,
                                          struct error *error)
{
    struct profile_loader *const loader = memory_new(1, sizeof *loader);
    for (size_t i = 0; i < count; i++) {
        if (!profile_find(paths[i], &loader->found, error)) {
            profile_loader_free(loader);
            return NULL;
        }
    }
    ARRAY_EACH (found, &loader->found) {
        ARRAY_EACH (file, &found->files)
            loader->total_bytes = figure_sum(loader->total_bytes, file->size);
    }
    return loader;
}

void profile_loader_free(struct profile_loader *loader)
{
    if (!loader)
        return;
    profile_parser_free(loader->parser);
    input_close(loader->input);
    profile_free(loader->profile);
    profile_list_free(&loader->profiles);
    found_profiles_free(&loader->found);
    string_list_free(&loader->failures);
    free(loader);
}

static const struct profile_file *current_file(const struct profile_loader *loader)
{
    return &loader->found.items[loader->found_index].files.items[loader->file_index];
}

static void add_failure(struct profile_loader *loader, const char *path, const char *cause)
{
    char *const failure = memory_format("%s: %s", path, cause);
    ARRAY_PUSH(&loader->failures, text_copy_safe(failure));
    free(failure);
}

static int compare_profiles(const void *left, const void *right)
{
    const struct profile *const a = *(struct profile *const *)left;
    const struct profile *const b = *(struct profile *const *)right;
    const int order = measurement_compare_falling(profile_duration(a), profile_duration(b));
    return order ? order : strverscmp(a->origin.path, b->origin.path);
}

static void end_profile(struct profile_loader *loader)
{
    struct profile *const profile = loader->profile;
    profile_parser_summarise(profile);
    if (!profile_is_empty(profile)) {
        ARRAY_PUSH(&loader->profiles, profile);
    } else {
        const string_list *const notes = &profile->notes;
        char *const cause = memory_format("nothing to show: %s",
                                          notes->count ? notes->items[0] : "it holds no figures");
        if (!loader->had_failure)
            add_failure(loader, profile->origin.path, cause);
        free(cause);
        profile_free(profile);
    }
    loader->profile = NULL;
    loader->had_failure = false;
    loader->file_index = 0;
    if (++loader->found_index == loader->found.count && loader->profiles.count > 0)
        qsort(loader->profiles.items, loader->profiles.count, sizeof(struct profile *),
              compare_profiles);
}

static void end_file(struct profile_loader *loader)
{
    profile_parser_free(loader->parser);
    input_close(loader->input);
    loader->parser = NULL;
    loader->input = NULL;
    loader->finishing = false;
    loader->bytes_done = figure_sum(loader->bytes_done, current_file(loader)->size);
    if (++loader->file_index == loader->found.items[loader->found_index].files.count)
        end_profile(loader);
}

/* A refused visualize_data.bin leaves a section half read, so start anew. It is always first. */
static void fail_file(struct profile_loader *loader, const struct error *cause)
{
    add_failure(loader, current_file(loader)->path, cause->text);
    loader->had_failure = true;
    if (loader->file_index == 0) {
        const struct profile_origin origin = loader->profile->origin;
        loader->profile->origin = (struct profile_origin){0};
        profile_free(loader->profile);
        loader->profile = profile_new(origin);
    }
    end_file(loader);
}

static void begin_file(struct profile_loader *loader)
{
    struct found_profile *const found = &loader->found.items[loader->found_index];
    if (!loader->profile) {
        loader->profile = profile_new(found->origin);
        found->origin = (struct profile_origin){0};
    }
    if (profile_has(loader->profile, current_file(loader)->repeats)) {
        end_file(loader);
        return;
    }
    struct error error;
    loader->input = input_open(current_file(loader)->path, &error);
    if (!loader->input)
        fail_file(loader, &error);
}

static bool parse_chunk(struct profile_loader *loader, struct chunk chunk, struct error *error)
{
    if (chunk.length == 0)
        return true;
    if (!loader->parser)
        loader->parser = profile_parser_new(loader->profile, input_length(loader->input));
    return profile_parser_add(loader->parser, chunk.bytes, chunk.length, error);
}

/* `flaw` may be NULL. */
static bool end_input(struct profile_loader *loader, const char *flaw, struct error *error)
{
    if (!loader->parser)
        return error_set(error, "%s", flaw ? flaw : "the file is empty");
    if (flaw)
        profile_note(loader->profile, "%s", flaw);
    loader->finishing = true;
    return profile_parser_end(loader->parser, error);
}

static enum loader_state read_file(struct profile_loader *loader)
{
    struct error error;
    struct chunk chunk = {0};
    const bool skips_rest = loader->parser && !profile_parser_wants_more(loader->parser);
    const enum input_state state =
        skips_rest ? INPUT_END : input_read(loader->input, &chunk, &error);
    if (state == INPUT_WAIT)
        return LOADER_WAITING;
    if (state == INPUT_FAILED || (state == INPUT_DATA && !parse_chunk(loader, chunk, &error)) ||
        (state == INPUT_END &&
         !end_input(loader, skips_rest ? NULL : input_flaw(loader->input), &error)))
        fail_file(loader, &error);
    return LOADER_BUSY;
}

enum loader_state profile_loader_step(struct profile_loader *loader)
{
    if (profile_loader_is_done(loader))
        return LOADER_DONE;
    if (!loader->input)
        begin_file(loader);
    else if (!loader->finishing)
        return read_file(loader);
    else if (!profile_parser_finish_step(loader->parser))
        end_file(loader);
    return LOADER_BUSY;
}

bool profile_loader_is_done(const struct profile_loader *loader)
{
    return loader->found_index == loader->found.count;
}

int profile_loader_fd(const struct profile_loader *loader)
{
    return loader->input ? input_fd(loader->input) : -1;
}

struct loader_progress profile_loader_progress(const struct profile_loader *loader)
{
    const int64_t done =
        figure_sum(loader->bytes_done, loader->input ? input_offset(loader->input) : 0);
    return (struct loader_progress){
        .path = loader->profile ? loader->profile->origin.path : "",
        .percent = fmin(figure_percent(done, loader->total_bytes), 99), /* sorting comes last */
        .bytes = done,
    };
}

const profile_list *profile_loader_profiles(const struct profile_loader *loader)
{
    return &loader->profiles;
}

const string_list *profile_loader_failures(const struct profile_loader *loader)
{
    return &loader->failures;
}
