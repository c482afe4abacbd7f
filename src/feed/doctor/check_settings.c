#include "feed/doctor/check_settings.h"

#include <limits.h>
#include <linux/capability.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/process/permission.h"

enum {
    CANN_LEVEL_ERROR = 3
};

void check_right_to_read(findings *list)
{
    struct process self;
    process_open(&self, getpid());
    const struct permission_facts facts = permission_gather(&self);
    process_close(&self);
    const bool may_trace = facts.ours.capabilities >> CAP_SYS_PTRACE & 1;
    if (facts.yama >= 3 || (facts.yama > 0 && !may_trace)) {
        struct error cause;
        permission_explain(&facts, &cause);
        findings_add(list, FINDING_PROBLEM, "permission", cause.text,
                     "jobs that are already running can't be read");
    } else if (may_trace) {
        findings_add(list, FINDING_FINE, "permission", NULL, "every user's processes may be read");
    } else {
        findings_add(list, FINDING_NOTE, "permission",
                     facts.ours.users[0] == 0
                         ? "for the others, start this container with --cap-add SYS_PTRACE"
                         : "for another user's job, run scopetop as that user",
                     "only the processes of this user (uid %d) may be read", (int)getuid());
    }
}

/* NULL if the variable is not set. The caller frees it. */
static char *value_of(const struct process *process, const char *name)
{
    char *prefix = memory_format("%s=", name);
    char *setting = process_variables(process, prefix);
    char *value = setting ? memory_copy_text(setting + strlen(prefix)) : NULL;
    free(setting);
    free(prefix);
    return value;
}

static bool is_folder_of(const struct process *process, const char *path)
{
    char *inside = memory_format("%s/%s", *path == '/' ? "root" : "cwd", path);
    struct stat status;
    const bool is_folder =
        fstatat(process->directory, inside, &status, 0) == 0 && S_ISDIR(status.st_mode);
    free(inside);
    return is_folder;
}

void check_environment(findings *list, const struct process *process)
{
    char *level = value_of(process, "ASCEND_GLOBAL_LOG_LEVEL");
    char *folder = value_of(process, "ASCEND_PROCESS_LOG_PATH");
    char *device_times = value_of(process, "SIMPLER_DEVICE_STRACE_ENABLE");
    if (level && strtol(level, NULL, 10) >= CANN_LEVEL_ERROR)
        findings_add(list, FINDING_PROBLEM, "log_level",
                     "set it to 2, or unset it; builds from 29 July to 19 September 2026 need 1",
                     "ASCEND_GLOBAL_LOG_LEVEL=%s hides the stall dump, which names a stuck kernel",
                     level);
    if (folder && !is_folder_of(process, folder))
        findings_add(
            list, FINDING_PROBLEM, "log_folder", "make that folder before the job starts",
            "ASCEND_PROCESS_LOG_PATH=%s is no folder, so device logs are not written there",
            folder);
    if (device_times && strcmp(device_times, "0") == 0)
        findings_add(list, FINDING_PROBLEM, "device_times", "unset it",
                     "SIMPLER_DEVICE_STRACE_ENABLE=0 leaves each run's time on the device, which "
                     "shows that it ended well, out of the log");
    free(level);
    free(folder);
    free(device_times);
}

void check_output(findings *list, const struct process *process)
{
    char path[PATH_MAX] = "";
    struct stat status;
    if (readlinkat(process->directory, "fd/2", path, sizeof path - 1) <= 0 ||
        fstatat(process->directory, "fd/2", &status, 0) != 0)
        return;
    if (S_ISREG(status.st_mode))
        findings_add(list, FINDING_FINE, "output", NULL, "its standard error goes to %s", path);
    else
        findings_add(list, FINDING_NOTE, "output",
                     "send it to a file (2>job.log), or start the job under scopetop record",
                     "its standard error goes to %s, where scopetop does not read it", path);
}
