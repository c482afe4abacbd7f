/* Reads the bytes of any profile file into a profile. The first bytes show which kind it is. */
#pragma once

#include "profile/profile.h"

struct profile_parser;

/* `size` may be UNKNOWN. If it is known, a block that would end beyond it is not read. */
struct profile_parser *profile_parser_new(struct profile *profile, int64_t size);
void profile_parser_free(struct profile_parser *parser);

bool profile_parser_add(struct profile_parser *parser, const char *bytes, size_t length,
                        struct error *error);

/* False once further bytes would change nothing. */
bool profile_parser_wants_more(const struct profile_parser *parser);
bool profile_parser_end(struct profile_parser *parser, struct error *error);

/* After the end, call this until it is false. */
bool profile_parser_finish_step(struct profile_parser *parser);

/* After a profile's last file: works out the figures that come from several blocks or files. */
void profile_parser_summarise(struct profile *profile);

/* Whether a file that starts like this is a profile. */
bool profile_parser_recognise(const char *bytes, size_t length);
