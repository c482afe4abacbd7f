/* scopetop doctor: says what can be read here, what can't, and the fix. */
#include <sys/utsname.h>

#include "cli/commands.h"
#include "config.h"
#include "feed/doctor/doctor.h"
#include "output/output_file.h"
#include "output/report/doctor.h"

static bool write_checkup(const struct checkup *checkup, bool json, struct error *error)
{
    struct output_file output;
    struct utsname system;
    if (!output_file_open(&output, NULL, error))
        return false;
    uname(&system);
    char *about = memory_format(PACKAGE_STRING " on %s %s, %s", system.sysname, system.release,
                                system.machine);
    (json ? doctor_json_write : doctor_text_write)(output.stream, checkup, about);
    free(about);
    return output_file_commit(&output, error);
}

int cmd_doctor(const struct options *options, struct error *error)
{
    static const enum status STATUSES[] = {[CHECKUP_ALL_READABLE] = STATUS_FINE,
                                           [CHECKUP_PART_READABLE] = STATUS_FOUND_PROBLEM,
                                           [CHECKUP_NOTHING_READABLE] = STATUS_ERROR};
    struct checkup checkup = {0};
    bool checked = options->paths.count > 0 ||
                   doctor_check_processes(&checkup, (pid_t)options->pid, &options->layout, error);
    ARRAY_EACH (path, &options->paths)
        checked = checked && doctor_check_library(&checkup, *path, &options->layout, error);
    const enum status status = checked && write_checkup(&checkup, options->json, error)
                                   ? STATUSES[checkup_result(&checkup)]
                                   : STATUS_ERROR;
    checkup_free(&checkup);
    return (int)status;
}
