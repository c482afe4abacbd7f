#include "runtime/process/exit_status.h"

#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From Linux 6.15's <linux/pidfd.h>, which the system that builds this is unlikely to have. */
struct pidfd_exit_info {
    uint64_t mask;
    uint64_t cgroup;
    uint32_t ids[11];
    int32_t exit_code;
};
#define GET_INFO _IOWR(0xFF, 11, struct pidfd_exit_info)
enum {
    INFO_EXIT = 1 << 3,
    PIDFD_OPEN = 434, /* the same on every architecture */
    EXIT_CODE_FIELD = 52
};

int exit_status_watch(const struct process *process)
{
    return (int)syscall(PIDFD_OPEN, process->pid, 0);
}

static int read_zombie(const struct process *process)
{
    struct buffer text = {0};
    const char *at =
        process_read_file(process, "stat", &text) ? strrchr(buffer_text(&text), ')') : NULL;
    const bool is_zombie = at && at[1] == ' ' && at[2] == 'Z';
    for (int field = 2; at && field < EXIT_CODE_FIELD; field++)
        at = strchr(at + 1, ' ');
    const int status = at ? (int)strtol(at, NULL, 10) : -1;
    buffer_free(&text);
    /* While it is still exiting, 0 may only mean that the field is not yet set. */
    return status == 0 && !is_zombie ? -1 : status;
}

int exit_status_of(const struct process *process, int handle)
{
    const int status = read_zombie(process);
    struct pidfd_exit_info info = {.mask = INFO_EXIT};
    if (status >= 0 || handle < 0 || ioctl(handle, GET_INFO, &info) != 0)
        return status;
    return info.mask & INFO_EXIT ? info.exit_code : -1;
}
