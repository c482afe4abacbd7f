/* Operator profiles as text and as JSON. docs/profiles.md lists the fields. */
#pragma once

#include <stdio.h>

#include "profile/profile.h"

void profile_report_text(FILE *out, const profile_list *profiles);
void profile_report_json(FILE *out, const profile_list *profiles);
