/* Reads one of the profiler's CSV files as its bytes arrive. Its headings say which one it is. */
#pragma once

#include "profile/read/read_csv.h"

/* Ready for use once `profile` is set, with the rest zeroed. */
struct csv_stream {
    struct profile *profile;
    const struct csv_reader *reader; /* NULL until the headings are read */
    bool is_foreign;                 /* the first line is not the headings of any of them */
    char separator;
    struct csv_record record;
    struct buffer pending; /* the line so far */
    int64_t length;        /* of the file so far */
};

/* Both fail only past a limit. */
bool csv_stream_add(struct csv_stream *stream, const char *bytes, size_t length,
                    struct error *error);
bool csv_stream_end(struct csv_stream *stream, struct error *error);
void csv_stream_close(struct csv_stream *stream);

/* Whether a file that starts like this is one of them. */
bool csv_stream_recognise(const char *bytes, size_t length);
