/* Reads the runtime's two JSON files about a program: name_map*.json and deps.json. */
#pragma once

#include "feed/names/program_file.h"

bool name_json_read(const char *text, size_t length, struct program_file *file,
                    struct error *error);
