#include "model/run/source.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "model/run/usage.h"

struct source *source_new(uint64_t key)
{
    struct source *const source = memory_new(1, sizeof *source);
    source->key = source->first_key = key;
    source->last_seen = UNKNOWN;
    source->logged = (struct logged_identity){0, UNKNOWN, UNKNOWN, UNKNOWN};
    return source;
}

static void free_info(struct source *source)
{
    free((void *)source->info.name);
    free((void *)source->info.host);
    free((void *)source->info.platform);
    free((void *)source->info.problem);
    free((void *)source->info.build);
    free((void *)source->info.settings);
    free((void *)source->info.job_id);
    free((void *)source->info.job_folder);
}

void source_free(struct source *source)
{
    ARRAY_EACH (group, &source->log_groups)
        log_group_free(*group);
    ARRAY_FREE(&source->runs);
    ARRAY_FREE(&source->log_groups);
    ARRAY_FREE(&source->dispatches);
    run_series_free(&source->series);
    kernel_names_free(&source->names);
    usage_free(source->usage);
    free_info(source);
    free(source->label);
    free(source);
}

int64_t source_run_count(const struct source *source)
{
    return (int64_t)source->runs.count + source->runs_folded;
}

struct run *source_latest_run(const struct source *source)
{
    return source->runs.count ? ARRAY_LAST(&source->runs) : NULL;
}

bool source_is_on_host(const struct source *source, const char *host)
{
    return source->info.host && host ? strcmp(source->info.host, host) == 0
                                     : source->info.host == host;
}

bool source_is_shown(const struct source *source)
{
    if (source->info.kind == SOURCE_HOST)
        return source->info.visibility == VISIBILITY_NONE;
    return source->info.kind != SOURCE_LOG || source->runs.count > 0;
}

static char *make_label(const struct source_info *info)
{
    struct buffer label = {0};
    if (info->kind != SOURCE_PROCESS)
        return memory_copy_text(info->name);
    if (info->host)
        buffer_format(&label, "%s ", info->host);
    buffer_format(&label, "pid %" PRId64, info->pid);
    if (figure_known(info->device))
        buffer_format(&label, " dev %" PRId64, info->device);
    if (info->platform)
        buffer_format(&label, " %s", info->platform);
    return buffer_release(&label);
}

void source_apply_logged(struct source *source)
{
    struct source_info *const info = &source->info;
    info->device = figure_or(info->device, source->logged.device);
    info->rank = figure_or(info->rank, source->logged.rank);
    info->launcher = figure_or(info->launcher, source->logged.parent);
    free(source->label);
    source->label = make_label(info);
}

void source_set_info(struct source *source, const struct source_info *info)
{
    free_info(source);
    source->info = *info;
    source->info.name = text_copy_safe(info->name ? info->name : "");
    source->info.host = text_copy_safe(info->host);
    source->info.platform = text_copy_safe(info->platform);
    source->info.problem = text_copy_safe(info->problem);
    source->info.build = text_copy_safe(info->build);
    source->info.settings = text_copy_safe(info->settings);
    source->info.job_id = text_copy_safe(info->job_id);
    source->info.job_folder = text_copy_safe(info->job_folder);
    source_apply_logged(source);
}
