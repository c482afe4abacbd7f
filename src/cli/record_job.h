/* scopetop record -- COMMAND: starts a job, records it, and gives the verdict if a run failed. */
#pragma once

#include "cli/commands.h"

command_function record_job;
