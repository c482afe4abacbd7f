/* One function for each command. With STATUS_ERROR, it has filled in the cause. */
#pragma once

#include "app/options.h"

enum status {
    STATUS_FINE = 0,
    STATUS_FOUND_PROBLEM = 1,
    STATUS_ERROR = 2,
};

/* `record -- COMMAND` returns the command's own status, so an empty cause prints nothing. */
typedef int command_function(const struct options *options, struct error *error);

command_function cmd_watch;
command_function cmd_record;
command_function cmd_report;
command_function cmd_diff;
command_function cmd_export;
command_function cmd_serve;
command_function cmd_profile;
command_function cmd_doctor;
