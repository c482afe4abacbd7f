#include "runtime/process/launch.h"

#include <string.h>

#include "base/figure.h"
#include "base/format.h"
#include "base/text.h"

enum {
    WRAPPER_LIMIT = 16 /* processes between a launcher and its rank */
};

/* What a launcher sets. The innermost kind comes first: torchrun is often started by srun. */
static const struct launcher_variables {
    const char *rank;
    const char *world_size;
    const char *id[2]; /* together they name the job */
} LAUNCHERS[] = {
    {"RANK", "WORLD_SIZE", {"MASTER_ADDR", "MASTER_PORT"}},
    {"RANK_ID", "RANK_SIZE", {"JOB_ID"}},
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", {"PMIX_NAMESPACE"}},
    {"PMI_RANK", "PMI_SIZE", {"PMI_KVSNAME"}},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", {"SLURM_JOB_ID", "SLURM_STEP_ID"}},
};

/* `words` is a file of /proc whose entries end in NUL. Gives what follows `prefix` in one. */
static const char *find_word(const struct buffer *words, const char *prefix)
{
    for (size_t at = 0; at < words->length; at += strlen(words->bytes + at) + 1)
        if (text_starts_with(words->bytes + at, prefix))
            return words->bytes + at + strlen(prefix);
    return NULL;
}

static const char *variable(const struct buffer *environment, const char *name)
{
    return find_word(environment, label_of("%s=", name).text);
}

static int64_t number_variable(const struct buffer *environment, const char *name)
{
    const char *const value = variable(environment, name);
    int64_t number = 0;
    return value && parse_count(value, &number) ? number : UNKNOWN;
}

static char *job_id_of(const struct buffer *environment, const struct launcher_variables *names)
{
    struct buffer id = {0};
    for (size_t i = 0; i < COUNT_OF(names->id) && names->id[i]; i++) {
        const char *const value = variable(environment, names->id[i]);
        if (!value) {
            buffer_free(&id);
            return NULL;
        }
        buffer_format(&id, "%s%s", i > 0 ? ":" : "", value);
    }
    return buffer_release(&id);
}

static void read_file_of(pid_t pid, const char *name, struct buffer *text)
{
    struct process process;
    buffer_clear(text);
    if (process_open(&process, pid))
        process_read_file(&process, name, text);
    process_close(&process);
}

/* A shell or `timeout` may stand between the two, and then has the rank's variable too. */
static pid_t find_launcher(pid_t parent, const char *name, int64_t rank)
{
    struct buffer environment = {0};
    struct process_status status;
    for (int depth = 0; depth < WRAPPER_LIMIT; depth++) {
        read_file_of(parent, "environ", &environment);
        if (number_variable(&environment, name) != rank || !process_status_of(parent, &status))
            break;
        parent = status.parent;
    }
    buffer_free(&environment);
    return parent;
}

/* The runtime forks a child for each device. Python's multiprocessing may start a new program. */
static bool is_worker_of_parent(const struct process *process, const struct process_status *status)
{
    struct buffer own = {0};
    struct buffer parents = {0};
    process_read_file(process, "cmdline", &own);
    if (status->forked)
        read_file_of(status->parent, "cmdline", &parents);
    const bool is_copy = own.length > 0 && own.length == parents.length &&
                         memcmp(own.bytes, parents.bytes, own.length) == 0;
    const bool is_worker = is_copy || find_word(&own, "--multiprocessing-fork");
    buffer_free(&own);
    buffer_free(&parents);
    return is_worker;
}

static bool names_this_host(const char *job_id)
{
    return text_starts_with(job_id, "localhost:") || text_starts_with(job_id, "127.");
}

struct launch launch_of(const struct process *process, const struct process_status *status)
{
    struct launch launch = {UNKNOWN, UNKNOWN, UNKNOWN, NULL};
    struct buffer environment = {0};
    process_read_file(process, "environ", &environment);
    for (const struct launcher_variables *names = LAUNCHERS;
         names < LAUNCHERS + COUNT_OF(LAUNCHERS) && !figure_known(launch.rank); names++) {
        const int64_t rank = number_variable(&environment, names->rank);
        const int64_t size = number_variable(&environment, names->world_size);
        /* Everything in a batch script has SLURM_PROCID=0, whether it is a rank or not. */
        if (!figure_known(rank) || size == 1 ||
            (!figure_known(size) && text_starts_with(names->rank, "SLURM")))
            continue;
        launch = (struct launch){find_launcher(status->parent, names->rank, rank), rank, size,
                                 job_id_of(&environment, names)};
    }
    buffer_free(&environment);
    if (!is_worker_of_parent(process, status))
        return launch;

    /* The variables are the parent's. They give its workers no rank, but may still name the job. */
    if (launch.job_id && names_this_host(launch.job_id)) {
        free(launch.job_id);
        launch.job_id = NULL;
    }
    return (struct launch){status->parent, UNKNOWN, UNKNOWN, launch.job_id};
}
